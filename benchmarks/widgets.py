"""How fast the widgets repaint, with and without a kernel, and what their runs cost.

Repaints are on the wall clock, from a control's event until the browser has painted the result.
The static ones are from the disk, and include loading the run.
"""

import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.timing import show
from teachal_lib import widgets
from teachal_lib.files import write_text
from teachal_lib.pruning import warm_up
from teachal_lib.publish.widgets import FOLDER, move_out
from tests.widgets.driving import PAGES, SET, WIDGET, jupyter_lab, ready, run_notebook

TARGETS = {"static ms": 50, "live ms": 200}
SLIDERS = ["noise", "delta", "noise", "gamma", "labellings"]  # those that cost the most to move
# Takes every control through all its stops, or the named one through ten from the middle on.
REPAINTS = f"""async (widget, name) => {{
  {SET}
  const times = [];
  for (const input of widget.querySelectorAll(name ? `[name=${{name}}]` : "input, select")) {{
    const [before, from] = [input.value, name ? last(input) >> 1 : 0];
    for (let i = from; i <= (name ? from + 9 : last(input)); i++) {{
      const start = performance.now();
      await set(input, i);
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      times.push(performance.now() - start);
    }}
    await set(input, before);
  }}
  return times;
}}"""


def repaints(widget: Locator, slider: str | None = None) -> dict[str, float]:
    times, kind = ready(widget).evaluate(REPAINTS, slider), "live" if slider else "static"
    return {f"{kind} ms": float(np.median(times)), f"{kind} max": max(times)}


def static(tab: Page, name: str, folder: Path) -> dict[str, float]:
    start = time.process_time()
    html = getattr(widgets, name)().html()
    cost = {"CPU s": time.process_time() - start, "kB": len(html) / 1000}
    cell = {"metadata": {}, "outputs": [{"data": {"text/html": html}}]}
    for path, text in move_out({name: {"cells": [cell]}}).items():
        write_text(folder / path, text)
    tab.goto((folder / FOLDER / f"{name}.html").as_uri())
    return cost | repaints(tab.locator(WIDGET))


def main() -> None:
    warm_up()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1280, "height": 720})
        rows = {name: static(tab, name, folder) for name in [*PAGES, "front_page"]}
        with jupyter_lab(folder) as address:
            for page, slider in zip(PAGES, SLIDERS, strict=True):
                tab = browser.new_page(viewport={"width": 1280, "height": 1200})
                widget = run_notebook(tab, address(page))
                if page == "query_game":  # only one chain gives a new game for every value
                    widget.get_by_label("Chains").select_option(label="one")
                rows[page] |= repaints(widget, slider)
                tab.close()
    table = pd.DataFrame(rows | {"target": TARGETS}).T
    show("Widgets: the cost of all stored runs, and the median and slowest repaint", table)


if __name__ == "__main__":
    main()
