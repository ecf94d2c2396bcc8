"""From learning curves to paired comparisons, at equal labels and at equal rounds."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from teachal_lib.applied.comparison.repeats import GROUPS, checkpoints


def interval(values: Any) -> list[float]:
    """Student's 95% interval for the mean of `values`."""
    values = np.asarray(values, float)
    half = stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values))
    return [_rounded(values.mean() - half), _rounded(values.mean() + half)]


def summarise(curves: pd.DataFrame) -> dict[str, list[dict[str, Any]]]:
    """Compare each method with its group's passive baseline, repeat by repeat.

    At a limit on labels or on rounds, a method is judged by the last model that it made within
    the limit. It is left out where some repeat has no such model.
    """
    results: dict[str, list[dict[str, Any]]] = {"equal_labels": [], "equal_rounds": []}
    repeats = curves["repeat"].nunique()
    for unit in ("labels", "rounds"):
        for limit in checkpoints(int(curves["rounds"].max())):
            within = curves[curves[unit] <= limit].groupby(["method", "repeat"]).last()
            found = {m: rows.droplevel(0) for m, rows in within.groupby(level=0)}
            for methods in GROUPS.values():
                for method in methods:
                    if len(found.get(method, ())) == repeats:
                        own, passive = found[method], found[methods[0]]
                        about = {"limit": limit, "method": method, "baseline": methods[0]}
                        results[f"equal_{unit}"].append(about | _paired(own, passive))
    return results


def _paired(own: pd.DataFrame, passive: pd.DataFrame) -> dict[str, Any]:
    difference = own["error"] - passive["error"]
    return {
        "labels": _rounded(own["labels"].mean()),
        "labels_saved_interval": interval(passive["labels"] - own["labels"]),
        "error": _rounded(own["error"].mean()),
        "difference": _rounded(difference.mean()),
        "difference_interval": interval(difference),
    }


def _rounded(value: float) -> float:
    return round(float(value), 6) + 0.0
