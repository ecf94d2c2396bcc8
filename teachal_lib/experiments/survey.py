"""Many runs of one rule on an exact problem, and what the theorems say about them."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from teachal_lib.experiments.exact import Problem
from teachal_lib.pruning import Rule, Trace, empirical_loss


def stated_radius(t: np.ndarray | int, size: int, delta: float) -> np.ndarray:
    """Δ_t as the paper prints it.

    The checks take their bounds from here and not from the learner's own `radius`, since a fault
    in that would move the learner and its bound together.
    """
    return np.sqrt(2 / t * (np.log(2 * size**2 / delta) + np.log(t) + np.log1p(t)))


def some_rounds(last: int, count: int = 150) -> np.ndarray:
    """At most `count` rounds from 1 to `last`, evenly spread on a logarithmic axis."""
    return np.unique(np.geomspace(1, last, count).round().astype(int))


def repeat(
    problem: Problem, rule: Rule, rounds: int, runs: int, seed: int
) -> Iterator[tuple[Trace, np.ndarray]]:
    """Yield independent runs. Rules given the same seed meet the same streams and coins."""
    if rounds < 2 or runs < 1:
        raise ValueError(f"need rounds ≥ 2 and runs ≥ 1, got rounds={rounds} and runs={runs}")
    for rng in np.random.default_rng(seed).spawn(runs):
        yield problem.run(rule, rounds, rng)


class Survey:
    """Runs of a rule without generation. Arrays have a row per run.

    `leader`, `size` and `spent`, the labels so far, have a column per round, as do the properties.
    `dropped` has one per hypothesis. `labels` and `lost`, whether h* was pruned, are at the end.
    """

    def __init__(self, problem: Problem, rule: Rule, rounds: int, runs: int, seed: int) -> None:
        self.problem = problem
        self.t = np.arange(1, rounds + 1)
        self.radius = stated_radius(self.t, len(problem.H), rule.delta)
        kept = [
            (trace.leader, trace.n_candidates, trace.dropped, trace.labels)
            for trace, _ in repeat(problem, rule, rounds, runs, seed)
        ]
        self.leader, after, self.dropped, self.spent = map(np.array, zip(*kept, strict=True))
        self.size = earlier(after, len(problem.H))  # of H_t
        self.labels = self.spent[:, -1]
        self.lost = self.dropped[:, problem.best] > 0

    @cached_property
    def leader_risk(self) -> np.ndarray:
        """R(ĥ_t)."""
        return self.problem.risks[self.leader]

    @cached_property
    def worst_risk(self) -> np.ndarray:
        """The largest risk in H_t."""
        # Longest-lived first, so that H_t is the first `size` entries.
        order = np.argsort(-np.where(self.dropped > 0, self.dropped, np.inf), axis=1)
        per_size = np.maximum.accumulate(self.problem.risks[order], axis=1)
        return np.take_along_axis(per_size, self.size - 1, axis=1)

    @cached_property
    def feedback(self) -> np.ndarray:
        """F(ĥ_t), with the class's best hypothesis as teacher."""
        return self.problem.epsilons[self.leader]


def earlier(values: np.ndarray, first: float) -> np.ndarray:
    """Each round's entry replaced by that of the round before, with `first` for round 1."""
    return np.insert(values[..., :-1], 0, first, axis=-1)


def estimates(problem: Problem, trace: Trace, X: np.ndarray) -> np.ndarray:
    """L_t(h), with a row per round and a column per hypothesis."""
    return empirical_loss(trace, problem.H, X, np.arange(1, len(X) + 1))


def leads(problem: Problem, rule: Rule, rounds: int, runs: int, seed: int) -> np.ndarray:
    """L_t(rival) − L_t(h*) in a class of two, for each run and round. NaN once either is gone."""
    found = []
    for trace, X in repeat(problem, rule, rounds, runs, seed):
        rival, best = estimates(problem, trace, X).T[[1 - problem.best, problem.best]]
        found.append(np.where(earlier(trace.n_candidates, 2) == 2, rival - best, np.nan))
    return np.array(found)
