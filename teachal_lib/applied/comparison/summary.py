"""From learning curves to paired comparisons, at equal labels and at equal rounds."""

from typing import Any

import pandas as pd

from teachal_lib.applied.comparison.repeats import checkpoints, groups
from teachal_lib.evidence import Gap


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
            for methods in groups(curves["method"]).values():
                for method in methods:
                    if len(found.get(method, ())) == repeats:
                        own, passive = found[method], found[methods[0]]
                        about = {"limit": limit, "method": method, "baseline": methods[0]}
                        results[f"equal_{unit}"].append(about | _paired(own, passive))
    return results


def _paired(own: pd.DataFrame, passive: pd.DataFrame) -> dict[str, Any]:
    difference = Gap.of(own["error"] - passive["error"])
    saved = Gap.of(passive["labels"] - own["labels"])
    return {
        "labels": _rounded(own["labels"].mean()),
        "labels_saved_interval": [_rounded(saved.low), _rounded(saved.high)],
        "error": _rounded(own["error"].mean()),
        "difference": _rounded(difference.mean),
        "difference_interval": [_rounded(difference.low), _rounded(difference.high)],
    }


def _rounded(value: float) -> float:
    return round(float(value), 6) + 0.0
