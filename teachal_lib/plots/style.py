"""The book's one look: seaborn's white grid and colour-blind palette, a colour per algorithm."""

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import seaborn
from matplotlib.figure import Figure

PALETTE = list(seaborn.color_palette("colorblind").as_hex())
BLUE, ORANGE, GREEN, RED, PURPLE, BROWN, PINK, GREY, YELLOW, SKY = PALETTE
INK = "#262626"

# Algorithms that share a colour either never share a plot or differ in their dashes.
_LINES = {
    "IWAL": (BLUE, "-"),
    "IWAL-D": (SKY, "-."),
    "IWAL with generation": (GREEN, ":"),
    "BTAL": (ORANGE, "-"),
    "BTAL with generation": (RED, "-."),
    "Teacher-free": (GREEN, "--"),
    "Betting": (PURPLE, "-"),
    "Passive": (GREY, "--"),
    "Teacher": (INK, ":"),
    "Best so far": (RED, "-"),
    "Promoted by Eq. (9)": (INK, ":"),
    "Promoted by betting": (PURPLE, "--"),
    "Uncertainty": (BROWN, "-."),
    "Staged": (PURPLE, "--"),
    "Logistic regression": (BLUE, ":"),
    "Teacher's pupil": (PURPLE, "-."),
    "BTAL⁺": (ORANGE, "-"),
    "Random": (GREY, "--"),
    "MVR": (BLUE, "-."),
    "ME": (GREEN, ":"),
    "Fast": (ORANGE, "-"),
    "Plain": (BLUE, "--"),
    "Seed-only": (GREEN, "-."),
    "Warm": (RED, ":"),
    "Label-only": (GREY, "--"),
    "Perceptron": (BROWN, ":"),
    "Halving": (SKY, "-."),
    "One-sided": (PURPLE, "-"),
    "Bound": (INK, "--"),
    "Control": (RED, ":"),
}
COLOURS = {name: colour for name, (colour, _) in _LINES.items()}
WIDTH = 7.4  # inches: the book's text column

STYLE = {
    "axes.prop_cycle": plt.cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "axes.labelsize": 11,
    "figure.constrained_layout.use": True,
    "figure.dpi": 100,
    "figure.facecolor": "white",  # opaque, so that it reads in a dark theme too
    "figure.figsize": (6.4, 3.8),
    "figure.titlesize": 12,
    "figure.labelsize": 11,
    "font.sans-serif": ["DejaVu Sans"],  # ships with matplotlib, and has Greek and signs
    "font.size": 10.5,
    "grid.color": "#e6e6e6",
    "image.cmap": "viridis",
    "legend.fontsize": 10,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "patch.edgecolor": "black",
    "patch.force_edgecolor": False,
    "xtick.labelsize": 10,
    "xtick.major.size": 0,
    "ytick.labelsize": 10,
    "ytick.major.size": 0,
}


def use_style() -> None:
    """Apply the style, and in a notebook draw at twice the resolution."""
    plt.style.use([dict(seaborn.axes_style("whitegrid")), STYLE])
    if "inline" in plt.get_backend():
        from matplotlib_inline.backend_inline import set_matplotlib_formats

        set_matplotlib_formats("retina", bbox_inches=None)


def line(name: str) -> dict[str, Any]:
    """Return an algorithm's colour, dashes and label, as keywords for ``ax.plot``."""
    if name.endswith(" (yours)"):
        return {"color": INK, "linestyle": (0, (4, 1, 1, 1, 1, 1)), "label": name}
    if name not in _LINES:
        raise ValueError(f"name must be one of {list(_LINES)}, got {name!r}")
    colour, dashes = _LINES[name]
    return {"color": colour, "linestyle": dashes, "label": name}


def panels(
    n: int = 1, columns: int = 2, *, height: float | None = None, **options: Any
) -> tuple[Figure, np.ndarray]:
    """Return a figure as wide as the text, and a flat array of its `n` axes.

    `height` is that of one row, in inches. `options` go to ``plt.subplots``.
    """
    columns = min(columns, n)
    rows = math.ceil(n / columns)
    height = height or (3.8 if n == 1 else 3.3 if rows == 1 else 2.6)
    options.setdefault("figsize", (6.4 if columns == 1 else WIDTH, rows * height))
    figure, axes = plt.subplots(rows, columns, squeeze=False, **options)
    for spare in axes.flat[n:]:
        spare.remove()
    return figure, axes.ravel()[:n]


def legend(figure: Figure, columns: int = 3) -> None:
    """Gather the entries of all panels into one legend below them."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)
