"""Measurements of the label-and-seed learners."""

import time
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from teachal_lib.checks import check_count
from teachal_lib.evidence import Gap
from teachal_lib.experiments.store import Experiment
from teachal_lib.queries import POLICIES, Instance, Oracle, instances, learn

Row = dict[str, Any]
Run = Callable[..., Row]  # run(method, seed, **setting)
NAMES = {
    "fast": "Fast",
    "plain": "Plain",
    "one_sided": "One-sided",
    "one_sided_plain": "One-sided, plain",
    "seed_only": "Seed-only",
    "seed_only_plain": "Seed-only, plain",
    "warm": "Warm",
    "perceptron": "Perceptron",
    "label_only": "Label-only, checked",
    "label_only_unchecked": "Label-only",
    "halving": "Halving",
}


def timed(X: np.ndarray, oracle: Oracle, k: int, method: str, seed: int) -> tuple[np.ndarray, Row]:
    """One run's labels, with its queries and its CPU seconds (the oracle's included)."""
    start = time.process_time()
    result = learn(X, oracle, k, method, seed)
    return result.labels, {
        "method": NAMES[method],
        "labels": result.n_labels,
        "seeds": result.n_seeds,
        "queries": result.n_labels + result.n_seeds,
        "extra": result.extra_queries,
        "seconds": time.process_time() - start,
    }


def solve(problem: Instance, method: str, seed: int = 0, policy: str = "far") -> Row:
    """The cost of one run, and its number of wrong labels."""
    oracle = problem.oracle(policy, seed)
    labels, row = timed(problem.X, oracle, problem.n_classes, method, seed)
    return row | {"wrong": int((labels != problem.y).sum())}


def on(family: Callable[..., Instance], policy: str = "far") -> Run:
    """A run that draws a new instance of the family from its seed."""
    return lambda method, seed, **at: solve(family(**at, seed=seed), method, seed, policy)


def fixed(problem: Instance, policy: str = "far") -> Run:
    """A run on one instance, in which only the learner's and the oracle's draws change."""
    return lambda method, seed: solve(problem, method, seed, policy)


def repeat(run: Run, methods: Sequence[str], repeats: int, seed: int, **at: Any) -> pd.DataFrame:
    """A row for each method and repeat at one setting. The methods meet the same instances."""
    check_count(repeats, "repeats", 1)
    seeds = range(seed * repeats, (seed + 1) * repeats)
    return pd.DataFrame([at | run(method, s, **at) for method, s in product(methods, seeds)])


def scan(
    run: Run,
    methods: Sequence[str],
    base: Mapping[str, Any],
    values: Mapping[str, Sequence[Any]],
    repeats: int,
    seed: int,
    bound: Callable[..., tuple[float, float]] | None = None,
) -> pd.DataFrame:
    """Vary one setting of `base` at a time. `bound(**setting)` bounds the labels and the seeds."""
    frames = []
    for name, options in values.items():
        for value in options:
            setting = {**base, name: value}
            frame = repeat(run, methods, repeats, seed, **setting).assign(varied=name, value=value)
            if bound:
                frame[["labels bound", "seeds bound"]] = bound(**setting)
            frames.append(frame)
    return pd.concat(frames, ignore_index=True)


def means(runs: pd.DataFrame, method: str, varied: str) -> pd.DataFrame:
    """One method's mean costs at each value of one setting of a scan."""
    chosen = runs[(runs.method == NAMES[method]) & (runs.varied == varied)]
    return chosen.groupby("value").mean(numeric_only=True)


def share_of_bound(runs: pd.DataFrame, method: str, cost: str) -> Gap:
    """A method's mean cost over its bound, at the setting of a scan where that is largest."""
    own = runs[runs.method == NAMES[method]]
    shares = (own[cost] / own[f"{cost} bound"]).groupby([own.varied, own.value])
    return Gap.of(shares.get_group(shares.mean().idxmax()))


def tail(problem: Instance, method: str, policy: str, repeats: int, seed: int) -> dict[str, Any]:
    """The queries of many runs on one instance, and of a control, as multiples of their mean.

    The control tries 100 points in random order until it meets the odd one, at any cost alike.
    """
    queries = repeat(fixed(problem, policy), [method], repeats, seed).queries.to_numpy()
    blind = np.random.default_rng(seed).integers(1, 101, 400)
    return {NAMES[method]: queries / queries.mean(), "Blind search": blind / blind.mean()}


def pieces(problem: Instance, method: str, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The points, in the unit ball, and the classes on which each run of cutting planes works."""
    steps = learn(problem.X, problem.oracle(), problem.n_classes, method, seed, record=True).steps
    lifted = np.c_[problem.X, np.ones(len(problem.X))]
    return [
        ((lifted[start.rows] @ np.asarray(guess.frame))[:, :-1], problem.y[start.rows])
        for start, guess in pairwise(steps)
        if start.kind == "piece"
    ]


def sweep(policy: str, seed: int, batch: int, methods: Sequence[str]) -> dict[str, np.ndarray]:
    """A batch of mixed instances, different for each policy and seed, solved by each method."""
    first = (seed * len(POLICIES) + POLICIES.index(policy)) * batch
    problems = {s: instances.mixed(s) for s in range(first, first + batch)}
    rows = [[solve(p, method, s, policy) for method in methods] for s, p in problems.items()]
    found = {key: np.array([[r[key] for r in row] for row in rows]) for key in ("wrong", "extra")}
    return found | {"points": np.array([len(p.y) for p in problems.values()])}


SWEEP = Experiment(
    "query_sweep",
    sweep,
    cases=dict.fromkeys(POLICIES, 0.5),
    seeds=range(15),
    settings={"batch": 25, "methods": ["fast", "plain", "seed_only"]},
    packages=["scipy"],
)
