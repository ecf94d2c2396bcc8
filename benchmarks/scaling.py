"""The loop on many shapes of input: against its bare cost, and as sizes grow."""

import time
import tracemalloc
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from teachal_lib import (
    IWAL,
    Betting,
    Hinge,
    Hyperplanes,
    PaperLoss,
    Passive,
    Rule,
    Scores,
    Selection,
    TeacherFree,
    Thresholds,
    ZeroOne,
    simulate,
)
from teachal_lib.pruning._engine.jit import compiled
from teachal_lib.pruning._engine.losses import LOSSES, loss_of

from .timing import seconds, show


class OwnSlack(Rule):
    @staticmethod
    def slack(run: Any) -> float:
        return run.radius


class OwnDrops(Rule):
    @staticmethod
    def slack(run: Any) -> float:
        total, limit = run.total, run.total[run.leader] + run.t * run.radius
        for i in range(run.n):
            if total[i] > limit:
                run.drop(i)
        return np.inf


def problem(size: int, d: int, rounds: int) -> tuple[Hyperplanes, Any, Any]:
    rng = np.random.default_rng(7)
    X = rng.uniform(-1, 1, (rounds, d))
    return Hyperplanes.random(size, d, seed=7), X, X[:, 0] + rng.normal(0, 0.3, rounds) > 0


@compiled
def bare(kind: tuple[int, float], W: Any, X: Any, y: Any) -> Any:
    """Score every hypothesis on every row and add up its losses: nothing else."""
    total, block = np.zeros(len(W)), np.empty((32, len(W)))
    for start in range(0, len(X) - 31, 32):
        np.dot(X[start : start + 32], W.T, block)
        for r in range(32):
            scores, label = block[r], y[start + r]
            for i in range(len(W)):
                total[i] += loss_of(kind, scores[i], label)
    return total


def against_bare_cost() -> None:
    rows = {}
    shapes = [
        (10, 10),
        (100, 10),
        (1000, 10),
        (10_000, 2),
        (10_000, 10),
        (10_000, 784),
        (10**6, 10),
    ]
    for size, d in shapes:
        rounds = 32 * max(24, min(2000, 10**7 // (size * (d + 10))))
        H, X, y = problem(size, d, rounds)
        floor = partial(
            bare, (LOSSES.index(PaperLoss), np.inf), H.W, np.c_[X, np.ones(rounds)], 2.0 * y - 1
        )
        floor()
        # With this much slack nothing is dropped, and with these coins every label is asked for.
        loop = seconds(partial(simulate, IWAL(scale=1e6), H, X, y, coins=np.zeros(rounds)))
        rows[f"{size:,} hyperplanes, {d} features"] = {
            "ns per candidate and round": 1e9 * loop / (size * rounds),
            "times the bare cost": loop / seconds(floor),
        }
    show("The loop against scoring and losses alone", pd.DataFrame(rows).T)


def variants() -> None:
    H, X, y = problem(10_000, 5, 4000)
    table, cuts = Scores(H.scores(X), cut=0), Thresholds(np.linspace(-1, 1, 10_000), 16)
    calls = {
        "built-in rule": partial(simulate, TeacherFree(), H, X, y),
        "own rule, one slack": partial(simulate, OwnSlack(), H, X, y),
        "own rule, candidate by candidate": partial(simulate, OwnDrops(), H, X, y),
        "hinge loss": partial(simulate, TeacherFree(), H, X, y, loss=Hinge(40)),
        "0-1 loss": partial(simulate, TeacherFree(), H, X, y, loss=ZeroOne()),
        "thresholds": partial(simulate, TeacherFree(), cuts, X[:, 0], y),
        "matrix of scores": partial(simulate, TeacherFree(), table, np.arange(len(X)), y),
    }
    work = pd.Series({name: call().n_candidates.sum() for name, call in calls.items()})
    cost = pd.Series({name: seconds(call) for name, call in calls.items()}) / work
    show("Time per candidate and round", (cost / cost.iloc[0]).to_frame("times the first row"))


def growth() -> None:
    rows = {}
    sizes = {"base": (5000, 4000), "10 × rows": (5000, 40_000), "10 × hypotheses": (50_000, 4000)}
    for name, (size, rounds) in sizes.items():
        H, X, y = problem(size, 10, rounds)
        for rule in (Passive(), IWAL(), Betting()):
            call = partial(simulate, rule, H, X, y)
            duration = seconds(call)
            tracemalloc.start()
            call()
            rows[name, rule.name] = {"time": duration, "memory": tracemalloc.get_traced_memory()[1]}
            tracemalloc.stop()
    table = pd.DataFrame(rows).T.sort_index()
    show("Growth, in times the base", table.div(table.loc["base"], level=1).drop(index="base"))


def ask_and_tell() -> None:
    rows = {}
    for size, tolerance in [(50, 0.0), (50, 0.005), (5000, 0.0), (5000, 0.005)]:
        H, X, y = problem(size, 5, 20_000)
        selection = Selection(H, X, classes=(False, True), tolerance=tolerance, loss=ZeroOne())
        start = time.process_time()
        while (row := selection.ask()) is not None:
            selection.tell(row, y[row])
        duration, count = time.process_time() - start, len(selection.labels)
        rows[f"{size:,} hypotheses, tolerance {tolerance}"] = 1e3 * duration / count
    show("Ask and tell", pd.Series(rows).to_frame("ms per label"))


def main() -> None:
    for benchmark in (against_bare_cost, variants, growth, ask_and_tell):
        benchmark()
