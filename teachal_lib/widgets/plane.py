"""Classifiers of the plane as lines x₂ = slope·x₁ + intercept, and runs seen at a few rounds."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from teachal_lib.experiments.exact import Problem
from teachal_lib.plots.style import GREY
from teachal_lib.pruning import Hyperplanes, Oracle, Rule, Trace, simulate
from teachal_lib.widgets.scene import Part, axis, each, mark

X1, X2 = axis("x₁", -1, 1), axis("x₂", -1, 1)


def lines(slope: Any, intercept: Any, sharpness: float) -> Hyperplanes:
    """Hypotheses that say +1 above their line. Mixing them mixes slopes and intercepts."""
    return Hyperplanes(sharpness * np.column_stack([-slope, np.ones_like(slope), -intercept]))


def coordinates(H: Hyperplanes) -> tuple[np.ndarray, np.ndarray]:
    """The slope and the intercept of each hypothesis."""
    return -H.W[:, 0] / H.W[:, 1], -H.W[:, 2] / H.W[:, 1]


def across(colour: str, slope: np.ndarray, intercept: np.ndarray, **options: Any) -> Part:
    """Lines across the data space."""
    left, right = intercept - slope, intercept + slope
    return mark("segments", colour, -1, left, x2=1, y2=right, **options)


def moving_line(colour: str, slope: np.ndarray, intercept: np.ndarray, **options: Any) -> Part:
    """One line across the data space in each frame."""
    left, right = each(intercept - slope), each(intercept + slope)
    return mark("segments", colour, -1, left, x2=1, y2=right, **options)


def sample(X: np.ndarray, y: np.ndarray) -> list[Part]:
    """Labelled points, as a backdrop."""
    return [
        mark("dots", GREY, *X[y > 0].T, size=2.4, label="point labelled +1"),
        mark("dots", GREY, *X[y < 0].T, size=2.2, shape="cross", width=1.2, label="labelled −1"),
    ]


def lifetimes(trace: Trace) -> np.ndarray:
    """The round that dropped each hypothesis; for a survivor, one past the last."""
    return np.where(trace.dropped > 0, trace.dropped, len(trace.p) + 1)


def frames(first: int, last: int, count: int) -> np.ndarray:
    """At most `count` round numbers of two significant digits, evenly spaced in their logarithm."""
    return np.unique([int(float(f"{t:.2g}")) for t in np.geomspace(first, last, count)])


@dataclass(frozen=True)
class Watched:
    """A run of `rule` on `problem`, seen after each of `rounds`. A seed fixes stream and coins."""

    problem: Problem
    rule: Rule
    rounds: np.ndarray
    seed: int

    @cached_property
    def stream(self) -> tuple[np.ndarray, np.ndarray]:
        """Each round's row of the problem's inputs, and its label."""
        numbered = replace(self.problem, X=np.arange(len(self.problem.X)))
        return numbered.draw(self.rounds[-1], np.random.default_rng([self.seed, 1]))

    @cached_property
    def trace(self) -> Trace:
        return self.until(self.rounds[-1])

    def until(self, t: int) -> Trace:
        """The same run, stopped after round t."""
        rows, y = (values[:t] for values in self.stream)
        H, X, oracle = self.problem.H, self.problem.X[rows], Oracle(y, classes=(-1, 1))
        seed, loss = [self.seed, 2], self.problem.loss
        return simulate(self.rule, H, X, oracle, shuffle=False, seed=seed, loss=loss)

    @cached_property
    def alive(self) -> np.ndarray:
        """Whether each hypothesis (column) is a candidate in each frame (row)."""
        t = self.rounds[:, None]
        return (self.trace.born <= t) & (t < lifetimes(self.trace))

    def seen(self, per_round: np.ndarray) -> np.ndarray:
        """A value for each round, cut down to one for each frame."""
        return per_round[self.rounds - 1]

    def latest(self, per_query: np.ndarray) -> np.ndarray:
        """For each frame, the value that the last query up to it recorded."""
        asked = np.where(self.trace.queried, np.arange(len(per_query)), 0)
        return per_query[self.seen(np.maximum.accumulate(asked))]

    def losses(self) -> np.ndarray:
        """`empirical_loss` of the initial class in each frame, summed by input and not by round.

        Inputs repeat, so this costs far less than a pass over the stream for each hypothesis.
        """
        p, k = self.problem, np.flatnonzero(self.trace.queried)
        table = np.vstack([p.loss(p.scores.T, y) for y in (-1, 1)])
        row = self.stream[0][k] + len(p.X) * (self.trace.signs[k] > 0)
        weights = np.zeros((len(self.rounds), len(table)))
        np.add.at(weights, (np.searchsorted(self.rounds, k + 1), row), 1 / self.trace.p[k])
        return weights.cumsum(axis=0) @ table / self.rounds[:, None]
