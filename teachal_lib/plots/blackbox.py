"""Learning curves of the networks of Figure 5."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from teachal_lib.evidence import mean_and_error
from teachal_lib.plots.style import line, panels

_CONTROLS = {  # the line that each control resembles, and its own dashes
    "BTAL⁺, no weights": ("BTAL⁺", "--"),
    "BTAL⁺, teacher paid for": ("Control", ":"),
    "ME, fewer rows": ("ME", "-."),
}


def accuracies(
    curves: Mapping[str, np.ndarray], checkpoints: Sequence[int], title: str, ax: Axes | None = None
) -> Axes:
    """Mean test accuracy, with bands of one standard error.

    Each curve has a row for each repeat, and a column for each of the last checkpoints. One with
    a single number for each repeat is drawn as a level line.
    """
    ax = ax or panels(height=4.2)[1][0]
    for name, values in curves.items():
        like, dashes = _CONTROLS.get(name, (name, None))
        style = line(like)
        style.update(label=name, linestyle=dashes or style["linestyle"])
        mean, error = mean_and_error(values)
        if values.ndim == 1:
            ax.axhline(mean, linewidth=1.3, **style)
            continue
        labels = checkpoints[-len(mean) :]
        ax.plot(labels, mean, marker="o", markersize=3, **style)
        ax.fill_between(labels, mean - error, mean + error, color=style["color"], alpha=0.15, lw=0)
    ax.set(xlabel="Labels asked for", ylabel="Test accuracy", title=title, xticks=checkpoints)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return ax
