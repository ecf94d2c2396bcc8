"""Figures 1 to 4: each rule's mean curve with a band of one standard error, a panel per case."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import EngFormatter, LogLocator

from teachal_lib.experiments.findings import mean_curves
from teachal_lib.experiments.store import Results
from teachal_lib.plots.style import legend, line, panels

_NAMES = {
    "candidates": "Candidates left",
    "error": "Test error",
    "loss": "Test loss",
    "change": "Change in test loss",
    "labels": "Labels asked for",
    "rounds": "Rows seen",
}


def curves(
    results: Results,
    curve: str,
    rules: Sequence[str],
    origin: str = "Results",
    *,
    start: float = 1,
    levels: Sequence[str] = (),
    ax: Any = None,
) -> np.ndarray:
    """Draw the `mean_curves` of `rules` on an axes for each case, and return those axes.

    A dot marks the mean of where a rule's runs ended. The horizontal axis begins at `start`.
    `levels` name results without a curve, drawn as horizontal lines. Without `ax` this makes a
    figure with a legend, whose title opens with `origin`.
    """
    frame, count = mean_curves(results, curve, rules), len(results.cases)
    x, y = frame.columns[2:4]
    axes = panels(count, height=4.3 if count <= 2 else None)[1] if ax is None else np.ravel(ax)
    if len(axes) != count:
        raise ValueError(f"ax must hold one axes for each of {count} cases; got {len(axes)}")
    for panel, (case, runs) in zip(axes, results.cases.items(), strict=True):
        shown = frame[(frame.case == case) & (frame[x] >= start)]
        for rule, own in shown.groupby("rule", sort=False):
            style, end = line(str(rule)), own[own.end]
            band = own[y] - own.standard_error, own[y] + own.standard_error
            panel.plot(own[x], own[y], **style)
            panel.plot(end[x], end[y], "o", color=style["color"], markersize=4, zorder=3)
            panel.fill_between(own[x], *band, color=style["color"], alpha=0.2, linewidth=0)
        for name in levels:
            panel.axhline(runs[f"{name}/{y}"].mean(), linewidth=1.3, **line(name))
        if x == "labels":
            panel.set_xscale("log", base=2)
            panel.xaxis.set_major_locator(LogLocator(2, numticks=7))
        else:
            panel.xaxis.set_major_formatter(EngFormatter(sep=""))
        if y in ("candidates", "labels"):
            panel.yaxis.set_major_formatter(EngFormatter(sep=""))
            panel.set_ylim(bottom=-0.02 * panel.get_ylim()[1])
        panel.set_title(case, parse_math=False)
        panel.set(xlabel=_NAMES[x], ylabel=_NAMES[y])
    if ax is None:
        for panel in axes[:-2]:
            panel.set_xlabel("")
        for panel in axes[1::2]:
            panel.set_ylabel("")
        figure, size, each = axes[0].figure, results.settings["hypotheses"], len(results.seeds)
        figure.suptitle(f"{origin}: {size:,} hyperplanes, mean ± standard error of {each} runs")
        legend(figure, 2 if len(rules) + len(levels) == 4 else 3)
    return axes
