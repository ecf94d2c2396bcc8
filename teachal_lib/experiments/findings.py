"""From paired runs to the verdicts on Figures 1 to 4."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from teachal_lib.experiments.store import Arrays, Results

if TYPE_CHECKING:
    import pandas as pd


def mean_and_error(values: np.ndarray) -> tuple[Any, Any]:
    """The mean over the first axis and its standard error, which is NaN for a single run."""
    values = np.asarray(values, dtype=float)
    spread = values.std(axis=0, ddof=1) if len(values) > 1 else np.nan * values[0]
    return values.mean(axis=0), spread / np.sqrt(len(values))


def summary(values: np.ndarray) -> str:
    """Mean ± standard error as text, or a dash if some run has no value."""
    return _plus_minus(*mean_and_error(values))


def _plus_minus(mean: float, margin: float) -> str:
    if np.isnan(mean):
        return "–"
    if mean == 0 and not margin > 0:
        return "0"
    digits = 0 if abs(mean) >= 10 or margin >= 10 else 1 if abs(mean) >= 1 or margin >= 1 else 4
    return "\u00a0±\u00a0".join(f"{v:z,.{digits}f}" for v in (mean, margin) if not np.isnan(v))


class Gap(NamedTuple):
    """The mean of paired differences, and the half-width of its 95% interval (Student's t)."""

    mean: float
    margin: float

    @classmethod
    def of(cls, differences: np.ndarray) -> Gap:
        mean, error = mean_and_error(differences)
        return cls(float(mean), float(stdtrit(len(differences) - 1, 0.975) * error))

    @property
    def clear(self) -> bool:
        """Does the whole interval lie above 0?"""
        return self.mean > self.margin

    def __str__(self) -> str:
        return _plus_minus(*self)


def at_labels(runs: Arrays, key: str, labels: int) -> np.ndarray:
    """Each run's value of a curve after this many labels, which must be a power of 2."""
    return runs[key][:, runs["by_label"][0].tolist().index(labels)]


def last_shared(runs: Arrays, curve: str, rules: Sequence[str]) -> int:
    """The last point of a curve that every run of every rule reached, or 0 if there is none."""
    reached = np.all([np.isfinite(runs[f"{rule}/{curve}"]) for rule in rules], axis=(0, 1))
    return int(np.flatnonzero(reached).max(initial=0))


def lead(runs: Arrays, curve: str, winner: str, loser: str) -> Gap:
    """By how much the `winner`'s curve is the lower, at the last point that both reached."""
    at = last_shared(runs, curve, [winner, loser])
    return Gap.of(runs[f"{loser}/{curve}"][:, at] - runs[f"{winner}/{curve}"][:, at])


def _weakest(*gaps: Gap) -> Gap:
    return min(gaps, key=lambda gap: gap.mean - gap.margin)


def figure1(runs: Arrays) -> Gap:
    """How many fewer candidates BTAL keeps than IWAL, at equal labels."""
    return lead(runs, "candidates_by_label", "BTAL", "IWAL")


def figure2(runs: Arrays) -> Gap:
    """The fall in the teacher's test error."""
    return Gap.of(runs["Teacher/error"] - runs["Teacher/last_error"])


def figure3(runs: Arrays) -> Gap:
    """The lesser lead in test error of BTAL with generation over IWAL and IWAL-D."""
    winner = "BTAL with generation"
    return _weakest(*(lead(runs, "error_by_label", winner, r) for r in ("IWAL", "IWAL-D")))


def figure4(runs: Arrays, btal: str = "BTAL") -> Gap:
    """The lesser saving of labels, at equal rounds: BTAL's on IWAL-D, or IWAL-D's on IWAL."""
    pairs = [(btal, "IWAL-D"), ("IWAL-D", "IWAL")]
    return _weakest(*(lead(runs, "labels_by_round", *pair) for pair in pairs))


def verdict(gaps: Sequence[Gap]) -> str:
    """Supported if every gap is clear, supported with changes if only some are."""
    if any(np.isnan(gap.margin) for gap in gaps):
        return "untestable"  # a single run, or no test rows
    clear = [gap.clear for gap in gaps]
    return (
        "supported" if all(clear) else "supported-with-changes" if any(clear) else "not-reproduced"
    )


def judged(
    results: Results, finding: Callable[[Arrays], Gap], what: str, *, changed: bool = False
) -> Mapping[str, Any]:
    """The criterion, verdict and evidence for `page.claim`.

    `what` names the `finding`. `changed` says that the runs depart from the paper's setting.
    """
    gaps = {case: finding(runs) for case, runs in results.cases.items()}
    criterion = f"The 95% interval for {what}, over {len(results.seeds)} paired runs, lies above 0"
    if len(gaps) > 1:
        criterion += " in every case. If in some only, it is supported with changes"
    found = verdict(list(gaps.values()))
    return {
        "criterion": criterion + ".",
        "verdict": "supported-with-changes" if changed and found == "supported" else found,
        "evidence": {case: f"{gap}{' (above 0)' * gap.clear}" for case, gap in gaps.items()},
    }


def table(results: Results, cells: Callable[[Arrays], Mapping[str, Any]]) -> pd.DataFrame:
    """A row of `cells` for each case. A cell with a value for each run becomes its `summary`."""
    import pandas as pd

    rows = {
        case: {k: summary(v) if isinstance(v, np.ndarray) else str(v) for k, v in cells(r).items()}
        for case, r in results.cases.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def span(results: Results, value: Callable[[Arrays], np.ndarray], style: str) -> str:
    """The range of the cases' means of `value`, as words such as "43% to 99%"."""
    means = [np.mean(value(runs)) for runs in results.cases.values()]
    return " to ".join(dict.fromkeys(format(mean, style) for mean in (min(means), max(means))))


def where(results: Results, holds: Callable[[Arrays], Any]) -> str:
    """The data sets on which `holds` is true, as words for a sentence."""
    names = [case for case, runs in results.cases.items() if holds(runs)]
    if len(names) == len(results.cases) > 1:
        return "every data set"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "no data set"
