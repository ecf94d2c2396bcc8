"""Print the site to one PDF with Chromium, which typesets the maths and draws the widgets."""

import html
import io
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

lazy from playwright.sync_api import Error, Page, sync_playwright
lazy from pypdf import PdfWriter

from teachal_lib.files import replacing
from teachal_lib.publish.ownership import install
from teachal_lib.publish.site import WORK

PDF = "teachal.pdf"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PAPER = """
@page {{ size: A4; margin: 18mm 16mm; @bottom-center {{ content: counter(page); }} }}
@page :first {{ counter-set: page {first}; }}
"""
CONTENTS = """<!doctype html>
<style>@page { size: A4; margin: 18mm 24mm; } body, table { font: 9pt sans-serif; }</style>
<h1>Contents</h1><table width="100%" cellspacing="0">"""
# Paper has no folds, and a link into this computer's files is of no use to a reader.
PREPARE = """async () => {
  for (const fold of document.querySelectorAll("details:not(.hide)")) fold.open = true;
  for (const link of document.querySelectorAll("a[href]"))
    if (link.protocol === "file:") link.removeAttribute("href");
  return document.querySelector("article h1").textContent.replace(/#$/, "");
}"""


def settle(tab: Page) -> None:
    """Wait until a page's maths is typeset and each of its widgets is drawn."""
    tab.evaluate("async () => { await window.MathJax?.startup?.promise; }")
    tab.wait_for_function(
        """[...document.querySelectorAll(".text_html > div[id^=teachal-]")]
           .every((slot) => slot.querySelector("[data-teachal-widget][aria-busy=false]"))"""
    )
    tab.evaluate("async () => { await document.fonts.ready; }")


def to_pdf(site: Path, pages: Sequence[str], path: Path) -> None:
    """Save `pages` of `site` at `path`, numbered throughout, with contents and bookmarks."""
    pdf, rows = PdfWriter(), []
    with sync_playwright() as playwright:
        try:
            found = next(filter(None, map(shutil.which, BROWSERS)), None)
            browser = playwright.chromium.launch(executable_path=found)
        except Error as error:
            raise OSError(
                "--pdf needs Chromium. Put it on PATH, or run: playwright install chromium"
            ) from error
        tab = browser.new_page(viewport={"width": 840, "height": 1200})
        tab.emulate_media(media="print")
        for name in pages:
            tab.goto((site / f"{name}.html").resolve().as_uri())
            tab.add_style_tag(content=PAPER.format(first=len(pdf.pages) + 1))
            settle(tab)
            title = tab.evaluate(PREPARE)
            rows.append(f"<tr><td>{html.escape(title)}<td align=right>{len(pdf.pages) + 1}")
            printed = tab.pdf(prefer_css_page_size=True, print_background=True, scale=0.8)
            pdf.append(io.BytesIO(printed), outline_item=title)
        tab = browser.new_page()
        tab.set_content(CONTENTS + "".join(rows))
        pdf.merge(0, io.BytesIO(tab.pdf(prefer_css_page_size=True)))
    pdf.add_metadata({"/Title": "teachal"})
    with replacing(path) as temporary:
        pdf.write(temporary)


def publish(build: Path, pages: Sequence[str], log: Callable[[str], object]) -> None:
    """Print `build`/html to `build`/teachal.pdf."""
    path, new = build / PDF, build / WORK / PDF
    to_pdf(build / "html", pages, new)
    # Version 0.1 kept no record. Its PDF is known by this title.
    titled = path.is_file() and b"/Title (teachal)" in path.read_bytes()
    install({PDF: new}, build, log, unrecorded=[PDF] if titled else [])
