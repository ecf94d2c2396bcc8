"""The built book, as a reader gets it."""

import functools
import http.server
import json
import re
import threading
from urllib.parse import unquote, urlsplit
from urllib.request import urlopen

import pytest
from bs4 import BeautifulSoup

from teachal_lib.evidence.claims import PROOFS, VERDICTS
from teachal_lib.files import SHIPPED
from teachal_lib.publish import printing, source

PAGES = source.pages(SHIPPED)
NUMBERED = {
    "teaching/theorem": [3, 8, 9, 11, 13],
    "teaching/lemma": [7, 10, 14],
    "teaching/corollary": [5, 6, 12],
    "teaching/table": [1],
    "teaching/figure": [1, 2, 3, 4, 5],
    "queries/theorem": [1, 2, 3, 4],
}
# The text of a page, with every fold open, but for code and typeset maths.
PROSE = """() => {
  const article = document.querySelector("article").cloneNode(true);
  for (const part of article.querySelectorAll(".sig, pre, code, script, style, mjx-container"))
    part.remove();
  return article.textContent;
}"""
RAW = re.compile(r".{0,30}(?:\$|\\[a-zA-Z(\[]|:::|\*\*\w).{0,30}")
BROKEN_MATHS = "mjx-merror, mjx-mtext[style*='red']"
# Formulas inside a sentence that are wider than the line, so that their end is out of sight.
CUT_MATHS = """() => [...document.querySelectorAll("span.math")]
  .filter((span) => span.clientWidth > 0)
  .filter((span) => span.querySelector("mjx-container > *").getBoundingClientRect().width
    > span.clientWidth + 3)
  .map((span) => span.textContent)"""


@pytest.fixture(scope="module")
def claims(site):
    return json.loads((site / "claims.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def documents(site):
    files = [site / f"{name}.html" for name in PAGES]
    return {file: BeautifulSoup(file.read_bytes(), "html.parser") for file in files}


@pytest.fixture(scope="module", params=["file", "http"])
def address(request, site):
    if request.param == "file":
        yield site.as_uri()
        return
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/html"  # in a subfolder, as on GitHub Pages
        server.shutdown()


@pytest.fixture(scope="module")
def reader(browser, address):
    """A tab that reaches only the book, and the list of what has gone wrong in it."""
    phone = address.startswith("file")
    tab, faults = browser.new_page(viewport={"width": 390 if phone else 1280, "height": 800}), []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    tab.route(re.compile(rf"^(?!{re.escape(address)}|blob:|data:)"), refuse)
    tab.on("console", lambda line: line.type == "error" and faults.append(line.text))
    tab.on("pageerror", lambda error: faults.append(str(error)))
    yield tab, faults
    tab.close()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_works_offline_and_fits_its_screen(reader, address, name):
    tab, faults = reader
    faults.clear()
    tab.goto(f"{address}/{name}.html")
    printing.settle(tab)
    assert faults == []
    assert RAW.findall(tab.evaluate(PROSE)) == []
    assert tab.locator(BROKEN_MATHS).all_text_contents() == []
    assert tab.evaluate(CUT_MATHS) == []
    tab.evaluate("document.querySelectorAll('article details').forEach((d) => (d.open = true))")
    assert tab.evaluate("document.documentElement.scrollWidth") <= tab.viewport_size["width"]
    # The theme cuts off what is too wide, so look inside it too.
    assert tab.locator("article").evaluate("(a) => a.scrollWidth - a.clientWidth") <= 1
    if tab.viewport_size["width"] > 1000:  # on a phone, a table may scroll by itself
        tables = tab.locator(".teachal-table, .pst-scrollable-table-container")
        assert not any(tables.evaluate_all("all => all.map((t) => t.scrollWidth > t.clientWidth)"))


def test_the_site_opens_on_the_front_page(reader, address):
    tab, _ = reader
    tab.goto(f"{address}/index.html")
    tab.locator("[data-teachal-widget]").first.wait_for()
    assert tab.url == f"{address}/notebooks/index.html"


@pytest.fixture(scope="module")
def projector(browser):
    return browser.new_page(viewport={"width": 1280, "height": 720})


@pytest.mark.parametrize("name", PAGES)
def test_the_sidebar_fits_a_projector(projector, site, name):
    projector.goto((site / f"{name}.html").as_uri())
    links = projector.locator(".bd-docs-nav :is(a, .caption):visible")
    assert max(links.evaluate_all("all => all.map((a) => a.getBoundingClientRect().bottom)")) <= 720
    assert projector.locator(".bd-sidebar-primary").evaluate("(bar) => bar.scrollTop") == 0


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("Theorem 9", "theorem9"),
        ("lemma 7", "lemma7"),
        ("Figure 2", "fig2"),
        ("Theorem 1", "theorem1"),
    ],
)
def test_a_search_for_a_result_finds_its_page_first(projector, site, query, page):
    projector.goto(f"{(site / 'search.html').as_uri()}?q={query}")
    assert f"/{page}_" in projector.locator("ul.search a").first.get_attribute("href")


@pytest.mark.parametrize("name", [name for name in PAGES if "/lessons/" in name])
def test_each_slide_fits_a_projector_and_shows_what_it_links_to(projector, site, name):
    projector.goto((site / f"{name}.html").as_uri())
    projector.click(".teachal-slides a")
    fits = "(box) => box.scrollHeight <= box.clientHeight + 1"
    for number in range(1, projector.locator(".teachal-deck > section").count() + 1):
        slide = projector.locator(f".teachal-deck > :nth-child({number})[aria-current=true]")
        assert slide.evaluate(fits), number
        if slide.locator("iframe").count():
            shown = slide.frame_locator("iframe").locator(
                ".tw-present[aria-busy=false], .teachal-shown"
            )
            assert shown.evaluate(fits), number
            assert not any(shown.locator(".tw-note").all_text_contents()), number
        projector.keyboard.press("PageDown")


def test_no_page_is_over_three_megabytes(documents):
    for file, document in documents.items():
        images = [file.parent / image["src"] for image in document.select("article img")]
        assert sum(path.stat().st_size for path in [file, *images]) < 3e6, file


def test_links_lead_somewhere(documents):
    for file, document in documents.items():
        for link in document.select("article a[href]"):
            url = urlsplit(link["href"])
            if not url.scheme:
                target = (file.parent / unquote(url.path)).resolve() if url.path else file
                assert target.is_file(), (file, url)
                assert not url.fragment or documents[target].find(id=url.fragment), (file, url)


def code(notebook):
    return [source.text(cell) for cell in notebook["cells"] if cell["cell_type"] == "code"]


def test_a_notebooks_page_offers_it_and_its_command(site, documents):
    for nb in source.notebooks(SHIPPED):
        file = site / f"{nb.name}.html"
        footer = documents[file].select_one(".remake")
        offered = json.load(urlopen(footer.a["href"]))
        assert code(offered) == code(nb.content)
        assert f"papermill {nb.name}.ipynb out.ipynb -p seed" in footer.text


def test_no_page_shows_a_path_of_the_machine_that_built_it(documents):
    assert [file for file, page in documents.items() if str(SHIPPED) in page.article.text] == []


def test_every_numbered_result_figure_and_table_has_a_verdict(claims):
    results = {"/".join(row["id"].split("/")[:2]) for row in claims}
    assert {f"{kind}-{n}" for kind, numbers in NUMBERED.items() for n in numbers} - results == set()
    also = {(row["also"], row["id"].split("/")[1]) for row in claims if row["also"]}
    assert also == {("Main Theorem 0.1", "theorem-9"), ("Main Theorem 0.2", "theorem-13")}


def test_a_claim_has_a_page_evidence_and_for_a_theorem_a_proof(site, claims):
    for row in claims:
        assert row["verdict"] in VERDICTS
        assert (site / row["page"]).is_file()
        assert row["evidence"], row["id"]
    results = [(re.match(r"\w+/(theorem|lemma|corollary)-\d+", row["id"]), row) for row in claims]
    proved = {result[0] for result, row in results if result and row["proof"] in PROOFS}
    assert proved == {result[0] for result, _ in results if result}
