"""The widgets in Chromium, with no kernel. tests/book tries every widget of the built site."""

import re
import shutil
from dataclasses import replace
from functools import cache

import pytest
from playwright.sync_api import expect

from teachal_lib import widgets
from teachal_lib.widgets.candidates import ROUNDS, Side
from teachal_lib.widgets.scene import axis, clock, code, group, mark, panel, scene, table
from tests.widgets.driving import SWEEP, WIDGET, caption, picture, press, ready

FEWER = {"first": ["IWAL"], "second": ["BTAL"], "turn": [0]}


@cache
def html(name):
    widget = getattr(widgets, name)()
    controls = [replace(c, presets=FEWER.get(c.name, c.presets)) for c in widget.controls]
    return replace(widget, controls=controls).html()


@pytest.fixture
def tab(browser):
    """A window of 1280×720 that fails the test on any error or outside request."""
    tab, faults = browser.new_page(viewport={"width": 1280, "height": 720}), []
    tab.on("pageerror", lambda error: faults.append(error.message))
    tab.route("http*://**", lambda route: (faults.append(route.request.url), route.abort()))
    yield tab
    tab.close()
    assert faults == []


@pytest.fixture
def show(tab, tmp_path):
    """Open some HTML from a file, and return its widget."""

    def show(body, query=""):
        file = tmp_path / "page.html"
        file.write_text(f"<!doctype html><meta charset=utf-8>{body}", encoding="utf-8")
        tab.goto(file.as_uri() + query)
        return ready(tab.locator(WIDGET))

    return show


def test_noise_and_slack_move_together_and_show_that_run(show):
    widget = show(html("candidate_set"))
    assert widget.locator("mark").count() == 0
    widget.get_by_label("Round t").press("End")
    widget.get_by_label("Label noise").press("End")
    widget.get_by_label("Slack scale").press("ArrowLeft")
    runs = "".join(Side(name, 0.4, 0.1, 0.3, 0, 0).sentences[-1] for name in ("IWAL", "BTAL"))
    assert caption(widget) == f"After {ROUNDS[-1]:,} rounds, {runs}".strip()
    assert widget.locator("mark").all_inner_texts() == ["⚠ no guarantee"] * 2


def test_the_address_follows_each_widget_and_brings_it_back(tab, published):
    tab.goto(f"{published.as_uri()}?mine=1#place")
    first, second = (ready(tab.locator(WIDGET).nth(i)) for i in range(2))
    first.get_by_label("B", exact=True).press("Home")
    second.get_by_label("Step").press("ArrowRight")
    second.get_by_label("A", exact=True).press("End")
    state = "the-sums.b=0.001", "the-sums-2.a=4&the-sums-2.at=30"
    expect(tab).to_have_url(
        re.compile(rf"\?mine=1&({'&'.join(state)}|{'&'.join(state[::-1])})#place$")
    )
    tab.reload()
    assert [caption(first), caption(second)] == ["1 0.001 20", "4 0.5 30"]
    press(second, "Reset")
    expect(tab).to_have_url(f"{published.as_uri()}?mine=1&{state[0]}#place")


def test_a_link_that_cannot_be_followed_says_so(show, sums):
    widget = show(sums, "?the-sums.a=7&the-sums.b=1e-3&the-sums.at=15&the-sums.c=<i>")
    assert caption(widget) == "1 0.001 20"
    assert "a = 7, at = 15, c = <i>," in widget.get_by_role("alert").inner_text()


def test_code_loads_once_and_runs_only_when_they_are_wanted(tab, published):
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(published.as_uri())
    first, _ = (ready(tab.locator(WIDGET).nth(i)) for i in range(2))
    assert sum("/code-" in url for url in asked) == 1 and published.stat().st_size < 5000
    before = set(asked)
    assert len(before) < 8 < len(list(published.parents[1].glob("_widgets/*.js")))
    first.get_by_label("A", exact=True).press("End")
    assert caption(first) == "4 0.5 20" and set(asked) > before


def test_a_missing_file_hides_the_stale_picture(tab, published, tmp_path):
    site = shutil.copytree(published.parents[1], tmp_path / "site")
    tab.goto((site / "part" / "page.html").as_uri())
    widget, _ = (ready(tab.locator(WIDGET).nth(i)) for i in range(2))
    shutil.rmtree(site / "_widgets")
    widget.get_by_label("A", exact=True).press("End")
    expect(widget.get_by_role("alert")).to_contain_text("is missing")
    expect(widget.locator(".tw-picture")).to_be_hidden()
    press(widget, "Reset")
    assert caption(widget) == "1 0.5 20"


def test_present_fills_the_screen_and_the_keys_drive_it(show, sums):
    widget = show(sums)
    keys = widget.page.keyboard
    widget.get_by_role("button", name="Present").click()
    widget.page.wait_for_function("document.fullscreenElement")
    assert widget.bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    assert widget.evaluate("w => parseFloat(getComputedStyle(w).fontSize)") > 22
    for key in ["ArrowRight", "PageDown", "ArrowLeft"]:
        keys.press(key)
    assert caption(widget) == "1 0.5 30"
    assert widget.locator("[aria-current] sub").inner_text() == "3"
    assert widget.locator("td.tw-on").first.inner_text() == "h3"
    keys.press("Space")
    expect(widget.get_by_role("status")).to_have_text("1 0.5 80")
    keys.press("Escape")
    expect(widget.page).to_have_url(re.compile(r"\?the-sums.at=80$"))
    assert widget.bounding_box()["height"] < 720


def test_a_slides_frame_opens_presented_and_in_its_state(tab, published, tmp_path):
    alone = (published.parents[1] / "_widgets" / "part" / "page.html").as_uri()
    source = f"{alone}?the-sums-2.a=3&the-sums-2.at=end&present=the-sums-2"
    (tmp_path / "slide.html").write_text(f'<iframe src="{source}" width=1100 height=600></iframe>')
    tab.goto((tmp_path / "slide.html").as_uri())
    widget = tab.frame_locator("iframe").locator(WIDGET).nth(1)
    assert caption(widget) == "3 0.5 80" and widget.bounding_box()["width"] == 1100
    widget.locator(".tw-plot").click()
    tab.keyboard.press("ArrowLeft")
    assert caption(widget) == "3 0.5 70"


def test_without_frames_the_keys_move_the_first_slider(show):
    top = widgets.Control("top", "Top", 3, range(5))
    form = widgets.beside("", "", [top], lambda top: widgets.Curves([1], 2.5, top), x="t", y="y")
    widget = show(form.html())
    assert "never above" in caption(widget)
    widget.press("ArrowLeft")
    assert caption(widget) == "The observation is above the bound at t = 1."


@pytest.mark.parametrize("width", [1280, 390])
def test_a_stepper_fits(show, sums, width):
    widget = show(sums)
    widget.page.set_viewport_size({"width": width, "height": 720})
    assert widget.evaluate(SWEEP) == []
    assert widget.locator(".tw-table").evaluate("t => t.scrollWidth <= t.clientWidth")


def test_pointing_at_a_candidate_lights_it_in_all_three_panels(show):
    widget = show(html("candidate_set"), "?candidate-set.view=All+three")
    widget.locator(".tw-panel").nth(1).locator("[data-item]").last.hover()
    lit = widget.locator(".tw-lit").evaluate_all("all => all.map((node) => node.dataset.item)")
    assert len(lit) == 3 and len(set(lit)) == 1


def test_binary_search_by_clicking_wins_the_game(show):
    widget = show(html("query_game"))
    widget.get_by_label("Chains").select_option(label="one")
    widget.get_by_label("Labellings").fill("2")  # 16
    ready(widget)
    for _ in range(4):
        spots = widget.locator(".tw-spot")
        spots.nth(spots.count() // 2).click()
    assert widget.locator(".tw-status").inner_text().startswith("Solved!")
    assert widget.locator(".tw-log li").count() == 4
    assert widget.get_by_role("button", name="Ask").is_disabled()
    expect(widget.page).to_have_url(re.compile(r"asked=(label-A\d+,){3}label-A\d+$"))
    won = picture(widget)
    widget.page.reload()
    assert picture(widget) == won
    press(widget, "Undo")
    assert widget.locator(".tw-log li").count() == 3


def test_a_dark_theme_lightens_the_ink(show):
    widget = show(html("front_page"))
    lightness = (
        "w => parseFloat(getComputedStyle(w.querySelector('[style*=\"#262626\"]')).stroke.slice(6))"
    )
    assert widget.evaluate(lightness) < 0.4
    widget.page.evaluate("document.documentElement.dataset.theme = 'dark'")
    assert widget.evaluate(lightness) > 0.8


def test_words_stay_text(show):
    words = "</script><i>a</i> & <!-- <script>"

    def draw():
        marks = [mark("text", "red", 0.5, 0.5, text=words), mark("dots", "red", 0, 0, label=words)]
        plot = panel(words, axis(words, 0, 1), axis(words, 0, 1), marks, 1)
        panels = [plot, code(words, [words], 0), table(words, [words], [[words]])]
        return scene([group(panels, title=words)], [words], clock=clock(words, [1, 2], 1))

    widget = show(widgets.Widget(words, words, words, [], draw).html())
    assert widget.locator("i").count() == 0
    assert widget.text_content().count(words) == 15
