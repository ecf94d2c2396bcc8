import numpy as np
import pytest

from teachal_lib.publish.widgets import move_out
from teachal_lib.widgets import Control, Widget
from teachal_lib.widgets.scene import axis, clock, code, each, group, mark, panel, scene, table


@pytest.fixture(scope="session")
def sums():
    """A stepper whose caption tells its state. Each of its scenes is large enough for a file."""

    def draw(a, b):
        x, y = np.random.default_rng([a, round(b * 1000)]).random((2, 9, 1200))
        plot = panel(
            "Plot", axis("x", 0, 1), axis("y", 0, 1), [mark("line", "red", each(x), each(y))], 1
        )
        steps = code("Code", [f"line_{{{i}}}" for i in range(9)], each(range(9)))
        rows = each([[f"h{i}", *x[k, :6]] for i in range(5)] for k in range(9))
        numbers = table("Table", list("habcdef"), rows, lit_rows=each(k % 5 for k in range(9)))
        words = each(f"{a} {b} {10 * k}" for k in range(9))
        frames = clock("Step", range(0, 90, 10), start=20, pace=30)
        return scene([group([steps, plot]), group([numbers])], [words], clock=frames)

    controls = [Control("a", "A", 1, range(5)), Control("b", "B", 0.5, [1e-3, 0.1, 0.5, 1.0, 2.0])]
    return Widget("The sums", "Why?", "So.", controls, draw).html()


@pytest.fixture(scope="session")
def published(sums, tmp_path_factory):
    """A page that shows `sums` twice, with its code and runs in files as the site has them."""
    folder, outputs = tmp_path_factory.mktemp("site"), [{"data": {"text/html": sums}} for _ in "ab"]
    files = move_out({"part/page": {"cells": [{"metadata": {}, "outputs": outputs}]}})
    body = "".join(output["data"]["text/html"] for output in outputs)
    files["part/page.html"] = f"<!doctype html><meta charset=utf-8><p id=teachal></p>{body}"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "part" / "page.html"
