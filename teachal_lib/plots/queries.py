"""Plots for the label-and-seed pages."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from teachal_lib.plots.style import PALETTE, legend, line, panels

MARKERS = "o^sDv"
AXIS_LABELS = {
    "n": "points $n$",
    "m": "dimension $m$",
    "k": "classes $k$",
    "gamma": "margin $\\gamma$",
    "kappa": "distortion $\\kappa$",
    "length": "chain length $\\ell$",
    "arm": "length of the arms",
    "bits": "bits $B$",
    "seconds": "CPU seconds",
}
POWER_TICKS = ("gamma", "kappa", "arm")  # other axes have a tick at each value tried
LOG_AXES = ("n", "length", *POWER_TICKS)


def classes(
    sets: Mapping[str, tuple[np.ndarray, np.ndarray]],
    columns: int = 2,
    ax: np.ndarray | None = None,
) -> np.ndarray:
    """A panel for each named set of points in the plane, marked by class."""
    axes = panels(len(sets), columns, height=3)[1] if ax is None else ax
    for panel, (title, (X, y)) in zip(axes, sets.items(), strict=True):
        for cls in np.unique(y):
            style = {"color": PALETTE[cls], "marker": MARKERS[cls], "label": f"class {cls}"}
            size = 14 if (y == cls).sum() > 30 else 40  # a few strays must stand out
            panel.scatter(*X[y == cls].T, s=size, linewidths=0, zorder=size, **style)
        panel.set(title=title, xlabel="$x_1$", ylabel="$x_2$")
        panel.set_aspect("equal", adjustable="datalim")
        panel.locator_params(nbins=4)
    legend(axes[0].figure, 5)
    return axes


def costs(
    runs: pd.DataFrame,
    title: str,
    columns: Sequence[str] = ("labels", "seeds", "seconds"),
    ax: np.ndarray | None = None,
) -> np.ndarray:
    """Mean costs of a scan, with their range and bounds: a row of panels for each setting."""
    scans = runs.groupby("varied", sort=False)
    if ax is None:
        ax = panels(len(scans) * len(columns), len(columns), height=2.1 + 0.8 / len(scans))[1]
    for panel, ((varied, scan), cost) in zip(ax, product(scans, columns), strict=True):
        for method, own in scan.groupby("method", sort=False):
            spread, style = own.groupby("value")[cost].agg(["mean", "min", "max"]), _style(method)
            panel.plot(spread["mean"], marker="o", markersize=3.5, **style)
            band = spread.index, spread["min"], spread["max"]
            panel.fill_between(*band, color=style["color"], alpha=0.15)
        if f"{cost} bound" in scan:
            panel.plot(scan.groupby("value")[f"{cost} bound"].mean(), **line("Bound"))
        panel.set(xlabel=AXIS_LABELS[varied], ylabel=AXIS_LABELS.get(cost, cost), yscale="log")
        if varied in LOG_AXES:
            panel.set_xscale("log")
        if varied not in POWER_TICKS:
            panel.set_xticks(scan.value.unique())
            panel.xaxis.set_major_formatter("{x:,g}")
        _whole_decades(panel)
    ax[0].figure.suptitle(title)
    legend(ax[0].figure, 5)
    return ax


def tails(multiples: Mapping[str, np.ndarray], title: str, ax: Axes | None = None) -> Axes:
    """How often the runs of each learner reach each multiple of their mean cost."""
    ax = ax or panels(height=3.4)[1][0]
    for name, own in multiples.items():
        ax.step(np.sort(own), np.arange(len(own), 0, -1) / len(own), **_style(name))
    ax.axvline(1.5, color="grey", linewidth=1, label="A long run")
    ax.set(xlabel="queries, as a multiple of their mean", ylabel="share of runs that reach it")
    ax.set(yscale="log", title=title)
    _whole_decades(ax)
    ax.set_ylim(top=1.2)
    ax.legend(loc="lower left")
    return ax


def prices(tables: Mapping[str, pd.DataFrame], ax: np.ndarray | None = None) -> np.ndarray:
    """Each learner's bill as a seed gets dearer: a panel for each table of labels and seeds."""
    axes = panels(len(tables), height=2.9)[1] if ax is None else ax
    price = np.geomspace(1, 300)
    for panel, (title, table) in zip(axes, tables.items(), strict=True):
        for method, cost in table.iterrows():
            panel.loglog(price, cost.labels + price * cost.seeds, **_style(method))
        panel.set(title=title, xlabel="price of a seed, in labels", ylabel="total cost, in labels")
        _whole_decades(panel)
    legend(axes[0].figure, 5)
    return axes


def _style(method: str) -> dict[str, Any]:
    like = "Plain" if method.endswith("plain") else "Control" if "Blind" in method else method
    return line(like) | {"label": method}


def _whole_decades(ax: Axes) -> None:
    """Span whole powers of ten, so that a flat curve looks flat and its ticks stay short."""
    low, high = np.log10([ax.dataLim.minposy, ax.dataLim.ymax])
    ax.set_ylim(10 ** np.floor(low - 0.02), 10 ** np.ceil(high + 0.02))
    ax.yaxis.set_major_formatter("{x:,g}")
    ax.minorticks_off()
