"""A small book's slides, search and downloads, opened from the disk."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import Expect

from teachal_lib.publish import execute
from teachal_lib.publish.build import build

expect = Expect()
expect.set_options(timeout=30_000)  # a busy machine is no fault

WIDGET = """import numpy as np
from teachal_lib.widgets import Control, Curves, beside
t = np.arange(1, 11)
size = Control("size", "Size", 1, [1, 2, 3, 4, 5], span=(1, 5))
beside("Toy", "Why?", [size], lambda size: Curves(t, [t / 10], bound=size * t), x="t", y="y")"""
LESSON = """# A lesson

## Guess

> Is $t^2$ large?

For the lecturer.

## Not a step

### Move it

> Now move it.
>
> <a href="../../notebooks/index.html?toy.size=3">Size 3</a>

### Read it

> [The theorem](../../notebooks/part/second.ipynb)
"""


@pytest.fixture(scope="module")
def site(shared_book):
    book = shared_book
    book.write("index", WIDGET, prose="Lemma 7, Lemma 7 and Lemma 7.\n\n## A lemma")
    book.write("part/second", "print('twice the seed is', 2 * seed)")
    second = book.root / "notebooks/part/second.ipynb"
    second.write_text(
        second.read_text("utf-8").replace("# part/second", "# Lemma 7: why?"), "utf-8"
    )
    (book.root / "book/lessons").mkdir()
    (book.root / "book/lessons/one.md").write_text(LESSON, "utf-8")
    with (book.root / "_toc.yml").open("a") as toc:
        toc.write("  - file: book/lessons/one\n")
    build(book.root, book.out)
    return book.html.as_uri()


@pytest.fixture
def tab(site, browser):
    with browser.new_page(viewport={"width": 1280, "height": 720}) as tab:
        tab.context.set_offline(True)
        yield tab


def test_a_step_is_a_slide_with_maths_and_without_its_notes(tab, site):
    tab.goto(f"{site}/book/lessons/one.html")
    tab.get_by_text("Show the 3 slides").click()
    slide = tab.locator(".teachal-deck > [aria-current=true]")
    slide.locator("mjx-container").wait_for()
    assert "lecturer" not in slide.text_content()
    tab.keyboard.press("End")
    slide.frame_locator("iframe").get_by_text("It holds for").wait_for()
    assert tab.url.endswith("#slide-3")
    tab.keyboard.press("Escape")
    slide.wait_for(state="hidden")


def test_a_widget_keeps_the_arrows_and_a_clicker_still_turns_the_slide(tab, site):
    tab.goto(f"{site}/book/lessons/one.html#slide-2")
    frame = tab.locator(".teachal-deck > :nth-child(2)").frame_locator("iframe")
    size = frame.locator(".tw-present[aria-busy=false] .tw-control b")
    expect(size).to_have_text("3")
    tab.keyboard.press("Enter")
    expect(frame.locator(".tw-present")).to_be_focused()
    tab.keyboard.press("ArrowRight")
    expect(size).to_have_text("4")
    assert tab.url.endswith("#slide-2")
    frame.get_by_role("slider").focus()  # a slider would take PageUp for itself
    tab.keyboard.press("PageUp")
    tab.wait_for_url("**#slide-1")
    # The address changes a moment before the slide does, and the keys come back with the slide.
    expect(tab.locator(".teachal-deck > :nth-child(1)")).to_be_visible()
    tab.wait_for_function("document.activeElement.tagName !== 'IFRAME'")
    tab.keyboard.press("ArrowRight")
    tab.wait_for_url("**#slide-2")
    expect(size).to_have_text("4")


def test_a_search_reads_the_number_of_a_result(tab, site):
    tab.goto(f"{site}/search.html?q=lemma+7")
    assert "second.html" in tab.locator("ul.search a").first.get_attribute("href")


def test_a_notebook_downloads_and_runs_elsewhere(tab, site, tmp_path):
    tab.goto(f"{site}/notebooks/part/second.html")
    with tab.expect_download() as download:
        tab.get_by_text("Download this notebook").click()
    assert download.value.suggested_filename == "second.ipynb"
    notebook = json.loads(download.value.path().read_bytes())
    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop
        executed = pool.submit(execute.run, notebook, "second", {"seed": 4}, tmp_path).result()
    assert "twice the seed is 8" in json.dumps(executed)
