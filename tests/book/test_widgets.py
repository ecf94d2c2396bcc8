"""Every widget of the built site, opened from the disk."""

from pathlib import Path

import pytest

from tests.widgets.driving import PAGES, SWEEP, WIDGET, move_every_control, press, ready


@pytest.fixture
def tab(browser):
    tab, errors = browser.new_page(viewport={"width": 1280, "height": 720}), []
    tab.on("pageerror", lambda error: errors.append(error.message))
    yield tab
    tab.close()
    assert errors == []


@pytest.mark.parametrize("name", ["index", *(f"explore/{name}" for name in PAGES)])
def test_a_page_is_light_and_every_control_changes_its_picture(site, tab, name):
    file, loaded = site / "notebooks" / f"{name}.html", set()
    tab.on("request", lambda request: loaded.add(request.url.split("?")[0]))
    tab.goto(file.as_uri())
    widget = ready(tab.locator(WIDGET).first)
    tab.evaluate("document.fonts.ready")
    assert sum(Path.from_uri(url).stat().st_size for url in loaded) < 3e6
    assert widget.bounding_box()["height"] < 670  # the theme's header takes the rest
    assert len(move_every_control(widget)) >= 2
    widget.press("ArrowRight")  # outside a widget, the theme would turn the page
    press(widget, "Reset")
    tab.wait_for_url(file.as_uri())


@pytest.mark.parametrize("where", ["presented", "phone"])
def test_any_pair_of_controls_works_and_fits(site, tab, where):
    pages, faults = sorted((site / "_widgets").rglob("*.html")), {}
    assert len(pages) > len(PAGES)
    if where == "phone":
        tab.set_viewport_size({"width": 390, "height": 800})
    for page in pages:
        tab.goto(page.as_uri())
        for widget in tab.locator(WIDGET).all():
            ready(widget)
            if where == "presented":
                press(widget, "Present")
            faults[page.stem, widget.get_attribute("data-teachal-id")] = widget.evaluate(SWEEP)
            tab.keyboard.press("Escape")
    assert not any(faults.values()), faults


def test_the_site_is_under_100_mb(site):
    assert sum(path.stat().st_size for path in site.rglob("*")) < 100e6
