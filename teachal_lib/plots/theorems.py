"""Observed values beside the bounds of the teaching paper."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from teachal_lib.evidence import Rate
from teachal_lib.experiments.survey import some_rounds
from teachal_lib.plots.style import COLOURS, line


def _named(name: str, label: str) -> dict[str, Any]:
    return {**line(name), "label": label}


def band(
    t: np.ndarray, values: np.ndarray, name: str, label: str = "", *, ax: Axes | None = None
) -> Axes:
    """Draw the median of `values`, one run a row, in a band from the least to the greatest."""
    ax = ax or plt.gca()
    shown = some_rounds(len(t), 200) - 1
    low, median, high = np.quantile(values[:, shown], [0, 0.5, 1], axis=0)
    style = _named(name, label or name)
    ax.plot(t[shown], median, **style)
    ax.fill_between(t[shown], low, high, color=style["color"], alpha=0.2, linewidth=0)
    ax.set(xscale="log", xlabel="round", xlim=(t[0], t[-1]))
    return ax


def bound(
    t: np.ndarray, values: np.ndarray, label: str = "Bound", *, ax: Axes | None = None
) -> Axes:
    """Draw an upper bound, and shade the rounds in which it is 1 or more and so says nothing."""
    ax = ax or plt.gca()
    ax.plot(t, values, **_named("Bound", label))
    shade: dict[str, Any] = {"color": "black", "alpha": 0.07, "lw": 0, "label": "Bound is vacuous"}
    ax.fill_between(t, 0, 1, where=list(values >= 1), transform=ax.get_xaxis_transform(), **shade)
    ax.set(xscale="log", xlabel="round", xlim=(t[0], t[-1]), ylim=(0, 1.3))
    return ax


def rates(x: Sequence[float], found: Sequence[Rate], name: str, *, ax: Axes | None = None) -> Axes:
    """Draw failure rates with their 95% intervals."""
    ax = ax or plt.gca()
    share, low, high = np.array([(r.share, r.low, r.high) for r in found]).T
    ax.errorbar(x, share, [share - low, high - share], marker="o", capsize=3, **line(name))
    ax.set_ylim(-0.04, 1.04)
    return ax


def ratios(worst: np.ndarray, control: float | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw each run's largest ratio of deviation to allowance. A run beyond 1 fails."""
    ax = ax or plt.gca()
    ax.hist(worst, bins=30, color=COLOURS["BTAL"], label="Runs")
    ax.axvline(1, **line("Bound"))
    if control is not None:
        ax.axvline(control, **line("Control"))
    ax.set(xlabel="largest deviation ÷ allowance", ylabel="runs", xlim=(0, None))
    return ax


def walks(t: np.ndarray, values: np.ndarray, name: str, *, ax: Axes | None = None) -> Axes:
    """Draw the first 20 runs of `values` as a thin line each."""
    ax = ax or plt.gca()
    ax.plot(t, values[:20].T, color=COLOURS[name], label=name, linewidth=0.7, alpha=0.6)
    ax.set(xscale="log", xlabel="round", xlim=(t[0], t[-1]))
    return ax


def first_round(t: np.ndarray, reached: np.ndarray) -> str:
    """Say in words, to two digits, when something first happens."""
    if not reached.any():
        return f"at no point up to round {t[-1]:,}"
    return f"at about round {float(f'{t[reached][0]:.2g}'):,.0f}"
