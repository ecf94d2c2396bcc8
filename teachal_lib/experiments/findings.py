"""Read curves, tables and phrases off the results of paired runs."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
lazy import pandas as pd

from teachal_lib.evidence import Gap, mean_and_error
from teachal_lib.evidence.words import plus_minus
from teachal_lib.experiments.store import Arrays, Results
from teachal_lib.experiments.trials import FULL


def title(rule: str) -> str:
    """What a page calls a rule: "MyRule (yours)" for "file.py:MyRule"."""
    return f"{rule.rpartition(':')[2]} (yours)" if ":" in rule else rule


def shared(runs: Arrays, curve: str, *rules: str) -> list[np.ndarray]:
    """Each rule's values at the last point of a curve that all their runs reached."""
    curves = [runs[f"{rule}/{curve}"] for rule in rules]
    at = np.flatnonzero(np.isfinite(curves).all(axis=(0, 1))).max(initial=0)
    return [values[:, at] for values in curves]


def lead(runs: Arrays, curve: str, *order: str, over: Sequence[str] = ()) -> Gap:
    """By how much each rule's curve lies below the next one's, and the first below those `over`.

    Of several such leads this returns the least certain, so that it is clear only if all are.
    """
    pairs = [*pairwise(order), *((order[0], other) for other in over)]
    gaps = [Gap.of(high - low) for low, high in (shared(runs, curve, *pair) for pair in pairs)]
    return min(gaps, key=lambda gap: gap.low)


def at_labels(runs: Arrays, key: str, labels: int) -> np.ndarray:
    """Each run's value of a curve after this many labels, which must be a power of 2."""
    return runs[key][:, runs["by_label"][0].tolist().index(labels)]


def mean_curves(results: Results, curve: str, rules: Sequence[str]) -> pd.DataFrame:
    """The mean of a curve, such as "error_by_label", wherever all runs reach, and at their ends."""
    quantity, axis = curve.split("_by_")
    parts = []
    for case, runs in results.cases.items():
        for rule in rules:
            x, values = runs[f"by_{axis}"][0], runs[f"{rule}/{curve}"]
            owner, last = (FULL, "last_") if f"{rule}/updates" in runs else (rule, "")  # a teacher
            end = np.zeros(len(x), bool)
            if (ends := runs.get(f"{rule}/{last}{quantity}")) is not None:
                x, end = np.append(x, runs[f"{owner}/{axis}s"].mean()), np.append(end, True)
                values = np.column_stack([values, ends])
            mean, error = mean_and_error(values)
            columns = {f"{axis}s": x, quantity: mean, "standard_error": error, "end": end}
            parts.append(pd.DataFrame({"case": case, "rule": title(rule), **columns}))
    return pd.concat(parts).dropna(subset=quantity).reset_index(drop=True)


def summary(values: np.ndarray) -> str:
    """Mean ± standard error as text, or a dash if some run has no value."""
    return plus_minus(*mean_and_error(values))


def table(results: Results, cells: Callable[[Arrays], Mapping[str, Any]]) -> pd.DataFrame:
    """A row of `cells` for each case. A cell with a value for each run becomes its `summary`."""
    rows = {
        case: {k: summary(v) if isinstance(v, np.ndarray) else str(v) for k, v in cells(r).items()}
        for case, r in results.cases.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def standings(results: Results, curve: str, rules: Sequence[str]) -> pd.DataFrame:
    """Where each rule's curve ends, and its paired `lead` over the first of `rules`."""
    quantity = curve.partition("_by_")[0]
    return pd.DataFrame(
        {
            "Data": case,
            "Rule": title(rule),
            f"Final {quantity}": summary(runs[f"{rule}/{quantity}"]),
            f"Lead over {rules[0]}": str(lead(runs, curve, rule, rules[0])),
            "Keeps the best": f"{runs[f'{rule}/kept_teacher'].sum():.0f} of {len(results.seeds)}",
        }
        for case, runs in results.cases.items()
        for rule in rules
    )


def span(results: Results, value: Callable[[Arrays], Any], style: str) -> str:
    """The range of the cases' means of `value`, as words such as "43% to 99%"."""
    means = [np.mean(value(runs)) for runs in results.cases.values()]
    return " to ".join(dict.fromkeys(format(mean, style) for mean in (min(means), max(means))))


def where(results: Results, holds: Callable[[Arrays], Any]) -> str:
    """The data sets on which `holds` is true, as words for a sentence."""
    names = [case for case, runs in results.cases.items() if holds(runs)]
    if len(names) == len(results.cases) > 1:
        return "every data set"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "no data set"
