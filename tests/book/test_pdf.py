from concurrent.futures import ThreadPoolExecutor

import pypdf
import pytest

from teachal_lib.publish import printing


@pytest.mark.usefixtures("browser")
def test_the_pdf_has_bookmarks_page_numbers_and_the_widget(site, tmp_path):
    pages = ["notebooks/index", "book/notation"]
    with ThreadPoolExecutor() as pool:  # the fixture's Playwright has this thread
        pool.submit(printing.to_pdf, site, pages, tmp_path / "book.pdf").result()
    pdf = pypdf.PdfReader(tmp_path / "book.pdf")
    assert len(pdf.outline) == 2
    contents, *body = (page.extract_text() for page in pdf.pages)
    number = pdf.get_destination_page_number(pdf.outline[1])
    assert f"Notation {number}" in contents
    assert str(number) in body[number - 1].split()
    assert "IWAL has asked for" in "".join(body[: number - 1])  # the widget's caption
    assert "\\" not in "".join(body)  # no raw TeX
    assert b"file://" not in (tmp_path / "book.pdf").read_bytes()
