"""Paired repeats: within one, every method gets the same stream, coins and test rows."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from tqdm import tqdm

from teachal_lib import data, pruning
from teachal_lib.applied.classifier import PILOT, ActiveClassifier, fitted
from teachal_lib.applied.tables import Table
from teachal_lib.experiments.parallel import as_finished

SETTINGS = {
    "sample": 20_000,  # rows drawn from a longer table, afresh for each repeat
    "hyperplanes": 2_000,
    "components": 10,  # principal components that the hyperplanes see, as in the paper
    "model_components": 50,  # and that the fitted models see
    "teacher_labels": 100,
    "budget": 1_024,
}
MAX_FEATURES = 2_000
# Each group of methods draws on the same kind of model. The first is its passive baseline.
GROUPS = {
    "Fitted models": ["Logistic regression", "Uncertainty", "Staged"],
    "Random hyperplanes": ["Passive", "IWAL", "IWAL-D", "BTAL", "Teacher-free", "Betting"],
}
Steps = list[tuple[int, int, float]]  # rounds, labels and test error, in order of time


def run_repeats(
    table: Table, repeats: int = 5, seed: int = 0, jobs: int = 1, scheduler: str | None = None
) -> pd.DataFrame:
    """Return learning curves, with the columns method, repeat, rounds, labels and error."""
    if not 2 <= repeats <= 1000:
        raise ValueError(f"--repeats must be from 2, for an interval, to 1000; got {repeats}")
    if seed < 0:
        raise ValueError(f"--seed must be 0 or more; got {seed}")
    if (width := pd.get_dummies(table.features.head(1)).shape[1]) > MAX_FEATURES:
        raise ValueError(
            f"the table has {width:,} features, counting each category as one, and the limit is "
            f"{MAX_FEATURES:,}. Leave out some text columns."
        )
    calls = (_draw(table, seed, repeat) for repeat in range(repeats))
    finished = as_finished(_repeat, calls, jobs=jobs, scheduler=scheduler)
    done = dict(tqdm(finished, "Repeats", repeats, leave=False, disable=None))
    rows = [(m, r, *step) for r in range(repeats) for m, steps in done[r].items() for step in steps]
    return pd.DataFrame(rows, columns=["method", "repeat", "rounds", "labels", "error"])


def checkpoints(last: int) -> list[int]:
    """Powers of two from 16, and then `last`."""
    return [n for n in (PILOT << k for k in range(32)) if n < last] + [last]


def _draw(table: Table, seed: int, repeat: int) -> tuple[pd.DataFrame, np.ndarray, int]:
    rng = np.random.default_rng([seed, repeat])
    rows = rng.permutation(len(table.y))[: SETTINGS["sample"]]
    return table.features.iloc[rows], table.y[rows], int(rng.integers(2**31))


def _repeat(features: pd.DataFrame, y: np.ndarray, seed: int) -> dict[str, Steps]:
    X = pd.get_dummies(features).to_numpy(float)
    X = X / np.maximum(np.abs(X).max(axis=0), np.finfo(float).tiny)  # so that squares stay finite
    # Units are the user's, so they must not decide which directions count as principal.
    X = StandardScaler().fit_transform(X)

    def split(components: int) -> data.Split:
        kept = components if X.shape[1] > components else None
        return data.split(data.Dataset("table", X, y, "", {}, kept), seed=seed)

    with warnings.catch_warnings(action="ignore"):  # few labels make for noisy solvers
        models = _fitted_models(split(SETTINGS["model_components"]), seed)
    return models | _hyperplanes(split(SETTINGS["components"]), seed)


def _fitted_models(rows: data.Split, seed: int) -> dict[str, Steps]:
    X, y, X_test, y_test, _ = rows
    linear, scaler = LogisticRegression(max_iter=1000), StandardScaler().fit(X)
    Z, Z_test = scaler.transform(X), scaler.transform(X_test)
    curves = {
        "Logistic regression": [
            (t, t, 1 - fitted(linear, Z[:t], y[:t]).score(Z_test, y_test))
            for t in checkpoints(len(y))
        ]
    }
    budget = min(SETTINGS["budget"], max(checkpoints(len(y) // 2 + 1)[:-1], default=PILOT))
    for name, models in (("Uncertainty", [linear]), ("Staged", None)):
        if len(set(y)) == 1:  # a rare class has missed this stream
            curves[name] = curves["Logistic regression"]
            continue
        learner = ActiveClassifier(models, budget=budget, shuffle=False, random_state=seed)
        predictions = learner.fit(X, y).staged_predict(X_test)
        curves[name] = [
            (blend.rows, blend.labels, np.mean(predicted != y_test))
            for blend, predicted in zip(learner.blends_, predictions, strict=True)
        ]
    return curves


def _hyperplanes(rows: data.Split, seed: int) -> dict[str, Steps]:
    X, y, X_test, y_test, pool = rows
    H = pruning.Hyperplanes.random(SETTINGS["hyperplanes"], X.shape[1], seed=seed)

    def run(rule: Any, start: int, stop: int | None = None) -> pruning.Trace:
        oracle = pruning.Oracle(y[start:stop], classes=(-1, 1))
        return pruning.simulate(rule, H, X[start:stop], oracle, coins=coins[start:stop])

    # The paper's teacher has seen every label. This one gets the first few rows, at BTAL's cost.
    coins = np.random.default_rng([seed, 1]).random(len(y))
    taught = min(SETTINGS["teacher_labels"], len(y) // 4)
    teacher = pruning.Teacher(H[run(pruning.Passive(), 0, taught).best], pool)
    rules = [
        pruning.Passive(),
        pruning.IWAL(),
        pruning.IWALD(pool),
        pruning.BTAL(teacher),
        pruning.TeacherFree(),
        pruning.Betting(),
    ]
    curves, marks = {}, np.array(checkpoints(len(y)))
    for rule in rules:
        start = taught if isinstance(rule, pruning.BTAL) else 0
        trace = run(rule, start)
        labels = start + trace.labels
        at_labels = np.searchsorted(labels, marks[(marks > start) & (marks <= labels[-1])])
        at = np.union1d(marks[marks > start] - start - 1, at_labels)
        wrong = (H.take(trace.leader[at]).scores(X_test) > 0) != (y_test[:, None] > 0)
        curves[rule.name] = list(zip(start + at + 1, labels[at], wrong.mean(axis=0), strict=True))
    return curves
