"""Checks of the betting rule: its two guarantees under near ties, and choosing among models."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
lazy from sklearn import ensemble, linear_model, neighbors, svm, tree

from teachal_lib import data
from teachal_lib.experiments.exact import TIE, Problem, noisy_thresholds
from teachal_lib.experiments.store import Experiment
from teachal_lib.pruning import (
    Betting,
    Hyperplanes,
    Models,
    PaperLoss,
    Scores,
    Thresholds,
    ZeroOne,
    excess_bound,
    simulate,
)

RECKLESS = Betting(delta=0.99)  # the control: it drops a candidate once the wealth has doubled
SHRINK = 50  # the other control divides the stopping bound by this


def near_ties(case: str, size: int, noise: float) -> Problem:
    """Close thresholds, or "guessers": each is right on a random half of 32 inputs, or nearly."""
    if case == "thresholds":
        return noisy_thresholds(size, noise)
    if case == "soft thresholds":  # the paper's loss, so that p_t lies between 0 and 1
        hard = noisy_thresholds(size, noise)
        return replace(hard, H=Thresholds(np.linspace(0, 1, size), 8), loss=PaperLoss())
    if case != "guessers":
        raise ValueError(f"case must be one of {list(STRESS.cases)}; got {case!r}")
    right = np.tile(np.arange(32) < 16, (size, 1))
    right[-1, 16] = True  # the best is right on one input more
    W = np.where(np.random.default_rng(0).permuted(right, axis=1), 1.0, -1.0)
    return Problem(np.eye(32), np.full(32, 1 - noise), Hyperplanes(np.c_[W, [0] * size]), ZeroOne())


def stress(
    case: str, seed: int, *, runs: int, rounds: int, size: int, noise: float, delta: float
) -> dict[str, Any]:
    """For each run: was h* lost, and was the stopping bound wrong in any round? Controls too."""
    problem, t = near_ties(case, size, noise), np.arange(1, rounds + 1)
    failures = np.zeros((4, runs), bool)
    for run in range(runs):
        trace, _ = problem.run(Betting(delta=delta), rounds, seed * runs + run)
        control, _ = problem.run(RECKLESS, rounds, seed * runs + run)
        excess, bound = problem.risks[trace.leader] - problem.risk, excess_bound(trace, rounds=t)
        failures[:, run] = (
            trace.dropped[problem.best],
            control.dropped[problem.best],
            (excess > bound + TIE).any(),
            (excess > bound / SHRINK + TIE).any(),
        )
    return dict(zip(("lost", "control lost", "wrong", "control wrong"), failures, strict=True))


def fifty_models(X: Any, y: Any, seed: int) -> list[Any]:
    """Ten settings each of five kinds of scikit-learn classifier, fitted to `X` and `y`."""

    def settings() -> Iterator[Any]:
        for k in range(10):
            yield tree.DecisionTreeClassifier(max_depth=k + 1, random_state=seed)
            yield linear_model.LogisticRegression(alpha=10 ** (2 - k / 2), max_iter=1000)
            yield neighbors.KNeighborsClassifier(4 * k + 1)
            yield svm.SVC(C=10 ** (k / 2 - 2))
            yield ensemble.RandomForestClassifier(15, max_depth=k + 2, random_state=seed)

    return [model.fit(X, y) for model in settings()]


class EveryRow(Betting):
    """The same bets and the same bound, with every row labelled."""

    asks_all = True


def choose(
    dataset: str, seed: int, *, pilot: int, rounds: int, tolerance: float, delta: float
) -> dict[str, Any]:
    """The labels that each way spends until the bound is within `tolerance`; NaN for never."""
    rows = data.split(data.load(dataset), seed=seed)
    models = Models(fifty_models(rows.X_test[:pilot], rows.y_test[:pilot], seed))
    H, y = Scores(models.scores(rows.X_train[:rounds]), cut=0), rows.y_train[:rounds]
    stream = np.arange(len(y))
    if len(y) < rounds:
        stream = np.random.default_rng([seed, 3]).integers(len(y), size=rounds)
    errors, found = H.loss(H.matrix, y[:, None]).mean(axis=0), {}
    for name, rule in {"Betting": Betting(delta=delta), "Passive": EveryRow(delta=delta)}.items():
        trace = simulate(rule, H, stream, y[stream], shuffle=False, seed=seed)
        within = excess_bound(trace, rounds=np.arange(1, rounds + 1)) <= tolerance
        t = int(within.argmax())
        found[f"{name}/labels"] = float(trace.labels[t]) if within[t] else np.nan
        found[f"{name}/excess"] = errors[trace.leader[t if within[t] else -1]] - errors.min()
    return found


STRESS = Experiment(
    "betting_stress",
    stress,
    cases={"thresholds": 0.9, "soft thresholds": 0.9, "guessers": 0.7},
    seeds=range(20),
    settings={"runs": 100, "rounds": 2000, "size": 9, "noise": 0.45, "delta": 0.1},
)
CHOICE = Experiment(
    "model_choice",
    choose,
    cases=dict.fromkeys(data.TABULAR, 3),
    seeds=range(3),
    settings={"pilot": 500, "rounds": 15_000, "tolerance": 0.02, "delta": 0.1},
    packages=["scikit-learn"],
)
