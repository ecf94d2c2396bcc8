"""The stored experiments behind Table 1, and Figures 1, 3 and 4.

book/manual/results.md lists their keys.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import StandardScaler

from teachal_lib import data
from teachal_lib.experiments.store import Arrays, Experiment
from teachal_lib.experiments.trials import FULL, Trial
from teachal_lib.pruning import Trace, radius

LOGISTIC, PUPIL = "Logistic regression", "Teacher's pupil"
PAPERS_RULES = ["IWAL", "IWAL-D", "BTAL", FULL]
OTHERS = ["IWAL with generation", "Teacher-free", "Betting", "Passive", LOGISTIC, PUPIL]

# Section 8 fixes the first three. The paper leaves the others open.
SETTINGS = {
    "hypotheses": 10_000,
    "train": 0.7,
    "rounds": None,
    "norm": 16.0,
    "delta": 0.1,
    "scale": 1.0,
    "n_new": 1,
    "parents": 20,
    "cap": 32_768,
}


def describe(dataset: str, seed: int) -> dict[str, Any]:
    """A data set's row of Table 1, and what that table leaves out."""
    table = data.load(dataset)
    X, y = table.X, table.y
    return {
        "rows": len(X),
        "columns": X.shape[1],
        "minority": table.minority,
        "columns_used": data.split(table, seed=seed).X_train.shape[1],
        # The canonical order puts equal rows next to each other.
        "repeated": np.mean((X[1:] == X[:-1]).all(axis=1) & (y[1:] == y[:-1])),
        "classes": list(table.classes.values()),
    }


def measure(
    dataset: str | data.Dataset,
    seed: int,
    *,
    rules: Sequence[str],
    teachers: Mapping[str, Callable[[Trial, Trace], np.ndarray]] = frozendict(),
    **settings: Any,
) -> Arrays:
    """Run each of `rules` on one trial, and follow each of `teachers` through Algorithm 1's run."""
    trial = Trial.make(dataset, seed, **settings)
    (error,), (loss,) = trial.test(trial.H, [trial.teacher])
    found = {"Teacher": {"labels": len(trial.rows.y_train), "error": error, "loss": loss}}
    for name in rules:
        if name == LOGISTIC:
            errors = [_logistic_error(trial, trial.X[:n], trial.y[:n]) if n.bit_count() == 1
                      else np.nan for n in trial.axes["by_label"].tolist()]  # fmt: skip
            found[name] = {"error_by_label": errors}
        elif name == PUPIL:
            pool = trial.rows.pool
            found[name] = {"error": _logistic_error(trial, pool, trial.H[trial.teacher](pool) > 0)}
        else:
            trace = trial.run(name)
            found[name] = _learner(trial, trace)
            if "Passive" in rules:
                equal = trial.passive.leader[max(trace.labels[-1], 1) - 1]
                found[name]["passive_error"] = trial.test(trial.H, [equal])[0][0]
            if name == FULL:
                found["Teacher"] |= _equation9(trial, trace)
                found |= {t: trial.succession(trace, f(trial, trace)) for t, f in teachers.items()}
    flat = {f"{name}/{key}": value for name, own in found.items() for key, value in own.items()}
    return {key: np.asarray(value, dtype=np.float32) for key, value in (trial.axes | flat).items()}


def _learner(trial: Trial, trace: Trace) -> dict[str, Any]:
    labels, left = trace.labels, trace.n_candidates
    few = np.flatnonzero(left <= len(trial.H) / 10)
    return {
        **trial.progress(trace, trace.leader),
        "candidates_by_label": trial.curve(trace, left),
        "candidates_by_round": trial.curve(trace, left, "by_round"),
        "labels_by_round": trial.curve(trace, labels, "by_round"),
        "rounds": len(labels),
        "labels": labels[-1],
        "labels_to_tenth": labels[few[0]] if len(few) else np.nan,
        "candidates": left[-1],
        "kept_teacher": trace.dropped[trial.teacher] == 0,
    }


def certified(trial: Trial, trace: Trace) -> np.ndarray:
    """The teacher after each round, as the test of Eq. (9) updates it."""
    return np.where(trace.teacher < 0, trial.teacher, trace.teacher)


def _equation9(trial: Trial, trace: Trace) -> dict[str, Any]:
    """That teacher's progress, and how near the gains came to the Δ_t that the test demands."""
    t, rule = np.arange(1, len(trace.p) + 1), trace.rule
    radii = rule.scale * radius(t, len(trial.H), rule.delta)
    nearest = np.fmax.accumulate(trace.gain / np.where(radii > 0, radii, np.nan))
    return {
        **trial.succession(trace, certified(trial, trace)),
        "nearest_by_label": trial.curve(trace, nearest),
        "nearest": nearest[-1],
    }


def _logistic_error(trial: Trial, X: np.ndarray, y: np.ndarray) -> float:
    """The test error of scikit-learn's default logistic regression on standardised features."""
    X_test, y_test, positive = trial.rows.X_test, trial.rows.y_test, y > 0
    if len(y_test) == 0:
        return np.nan
    if positive.all() or not positive.any():
        return float(np.mean((y_test > 0) != positive[0]))
    model = make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky"))
    return float(np.mean(model.fit(X, positive).predict(X_test) != (y_test > 0)))


TABLE1 = Experiment("table1", describe, dict.fromkeys(data.TABLE1, 0.2), range(1), {})

# Figures 1, 3 and 4 are three views of these runs.
RULES = Experiment(
    "rules",
    measure,
    cases={"skin": 4, "magic04": 0.9, "shuttle": 2.2, "covtype": 12, "nomao": 2, "jm1": 0.5},
    seeds=range(20),
    settings={**SETTINGS, "rules": PAPERS_RULES + OTHERS},
    packages=["scikit-learn"],
    tolerance=1e-3,  # a test row or two; counts must be equal
)
