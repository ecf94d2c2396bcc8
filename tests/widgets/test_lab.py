"""A widget in a real JupyterLab."""

import pytest
from playwright.sync_api import expect

from teachal_lib.widgets import label_and_seed
from tests.widgets.driving import WIDGET, caption, jupyter_lab, picture, press, ready, run_notebook

RUN_CELL = """async (source) => {
  await jupyterapp.commands.execute("notebook:insert-cell-below");
  jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource(source);
  await jupyterapp.commands.execute("notebook:run-cell");
}"""


@pytest.fixture
def tab(browser):
    tab = browser.new_page(viewport={"width": 1300, "height": 1400})
    yield tab
    tab.close()


def test_it_appears_once_and_live_and_outlives_its_kernel(tab, tmp_path):
    gamma = label_and_seed().controls[1]
    with jupyter_lab(tmp_path) as address:
        widget = run_notebook(tab, address("label_and_seed"))
        assert tab.locator(WIDGET).count() == 1
        slider, opening = widget.get_by_label(gamma.label), picture(widget)
        slider.press("ArrowRight")
        slider.press("ArrowRight")
        value = float(slider.get_attribute("aria-valuetext"))
        assert value not in gamma.presets and picture(widget) != opening
        assert caption(widget).endswith(
            label_and_seed().draw("Plain", value, "far").fields["text"][1]
        )
        press(widget, "Reset")
        assert picture(widget) == opening
        assert "Jupyter news" not in tab.inner_text("body")

        run = "(command) => jupyterapp.commands.execute(command).then(() => {})"
        tab.evaluate(run, "docmanager:save")
        slider.press("ArrowRight")
        tab.evaluate(RUN_CELL, "widgets.query_game().live()")
        game = tab.locator(WIDGET).nth(1)
        ready(game).get_by_label("Labellings", exact=True).press("End")
        assert "36 of 36" in ready(game).inner_text()
        tab.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(slider).to_have_attribute("max", str(len(gamma.presets) - 1), timeout=60_000)
        assert picture(widget) == opening

        tab.reload()
        widget = tab.locator(WIDGET).first
        widget.scroll_into_view_if_needed()
        before = picture(widget)
        widget.get_by_label(gamma.label).press("End")
        assert picture(widget) != before and widget.get_attribute("data-live") is None
