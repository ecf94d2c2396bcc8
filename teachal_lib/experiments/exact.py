"""Learning problems with finitely many inputs, on which every expectation is an exact sum."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from teachal_lib.pruning import (
    Hinge,
    Hyperplanes,
    Loss,
    Oracle,
    Rule,
    Teacher,
    Thresholds,
    Trace,
    ZeroOne,
    disagreement,
    rho,
    simulate,
)

TIE = 1e-12  # sums that differ by less than this differ by rounding alone


@dataclass(frozen=True, eq=False)
class Problem:
    """A distribution, a hypothesis class `H` and a `loss`.

    The input is a row of `X`, drawn uniformly. Row i has the label +1 with probability
    ``positive[i]`` and −1 otherwise, so a table's own labels give ``positive = (y + 1) / 2``.
    The first `burst` labels of a stream are inverted, which breaks the theorems' assumptions.
    """

    X: np.ndarray
    positive: np.ndarray
    H: Hyperplanes
    loss: Loss
    burst: int = 0

    @cached_property
    def scores(self) -> np.ndarray:
        """h(x), with a row for each hypothesis and a column for each input."""
        return self.H.scores(self.X).T

    @cached_property
    def risks(self) -> np.ndarray:
        """R(h) for every hypothesis."""
        plus, minus = self.loss(self.scores, 1), self.loss(self.scores, -1)
        return (plus @ self.positive + minus @ (1 - self.positive)) / len(self.X)

    @property
    def best(self) -> int:
        """The index of h*."""
        return int(self.risks.argmin())

    @property
    def risk(self) -> float:
        """R(h*)."""
        return float(self.risks.min())

    def distance(self, h: int | np.ndarray, g: int | np.ndarray) -> np.ndarray:
        """𝓛(h, g) of Eq. (1), for indices or arrays of them."""
        return disagreement(self.scores[h], self.scores[g], self.loss)

    @cached_property
    def epsilons(self) -> np.ndarray:
        """𝓛(h*, h) for every h. As a teacher, h meets Assumption 1 for any ε above this."""
        return self.distance(np.arange(len(self.H)), self.best)

    @cached_property
    def rhos(self) -> np.ndarray:
        """ρ(h*, h) of Eq. (5) for every h."""
        scores = np.tile(self.scores, 2)
        y = np.repeat([1, -1], len(self.X))
        weights = np.concatenate([self.positive, 1 - self.positive]) / len(self.X)
        return rho(scores, scores[self.best], y, self.loss, weights)

    @cached_property
    def theta(self) -> float:
        """The disagreement coefficient of Eq. (6), centred on h*.

        The ball grows only when r reaches some ρ(h*, h), so those radii are the only ones to try.
        """
        order = np.argsort(self.rhos)
        spreads = self.loss.spread(self.scores[order], self.scores[self.best])
        reach = np.maximum.accumulate(spreads).mean(axis=1)
        with np.errstate(divide="ignore"):
            return float(np.max(reach[reach > TIE] / self.rhos[order][reach > TIE], initial=0))

    def teaching_class(self, epsilon: float) -> tuple[Problem, float]:
        """Return a teaching-hypothesis-class of Definition 4, and its teacher's 𝓛(h*, hᵀ).

        The teacher is the hypothesis whose distance from h* is nearest to `epsilon`. The class
        holds it and every hypothesis of greater risk, so its `best` is the teacher.
        """
        teacher = int(np.abs(self.epsilons - epsilon).argmin())
        keep = self.risks > self.risks[teacher] + TIE
        keep[teacher] = True
        return replace(self, H=Hyperplanes(self.H.W[keep])), float(self.epsilons[teacher])

    def teacher(self) -> Teacher:
        """Return the best hypothesis as a black box whose feedback is exact."""
        return Teacher(self.H[self.best], self.X)

    def draw(
        self, rounds: int, seed: int | np.random.Generator = 0
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return a stream of independent rows and their labels."""
        rng = np.random.default_rng(seed)
        rows = rng.integers(len(self.X), size=rounds)
        y = np.where(rng.random(rounds) < self.positive[rows], 1, -1)
        y[: self.burst] *= -1
        return self.X[rows], y

    def run(
        self, rule: Rule, rounds: int, seed: int | np.random.Generator = 0
    ) -> tuple[Trace, np.ndarray]:
        """Run `rule` on a fresh stream. Return its trace and the stream's rows."""
        rng = np.random.default_rng(seed)
        X, y = self.draw(rounds, rng)
        oracle = Oracle(y, classes=(-1, 1))
        coins, mixing = rng.random(rounds), int(rng.integers(2**32))
        return simulate(rule, self.H, X, oracle, coins=coins, seed=mixing, loss=self.loss), X


def _check(size: int, noise: float) -> None:
    if size < 2:
        raise ValueError(f"size must be at least 2, got {size}")
    if not 0 <= noise < 0.5:
        raise ValueError(f"noise must be at least 0 and below 0.5, got {noise}")


def noisy_thresholds(size: int = 33, noise: float = 0.08) -> Problem:
    """Evenly spaced thresholds on [0, 1] under the 0-1 loss, with an input between each two.

    The threshold a quarter of the way along gives the labels, each flipped with probability
    `noise`.
    """
    _check(size, noise)
    cuts = np.linspace(0, 1, size)
    x = (cuts[1:] + cuts[:-1]) / 2
    positive = np.where(x > cuts[size // 4], 1 - noise, noise)
    return Problem(x[:, None], positive, Thresholds(cuts), ZeroOne())


def tilted_lines(size: int = 8, noise: float = 0.02) -> Problem:
    """A class in which every member is poor and some mixtures are good, under the hinge loss.

    The label is the sign of x₁, flipped with probability `noise`. Each hypothesis leans on the
    useless feature x₂, half of them one way and half the other, so mixing cancels the lean.
    """
    _check(size, noise)
    X = np.array([(a, b) for a in (-1, -0.8, 0.8, 1) for b in (-1, -0.8, 0.8, 1)])
    lean = np.linspace(7, 9, size) * (-1) ** np.arange(size)
    H = Hyperplanes(np.column_stack([np.ones(size), lean, np.zeros(size)]))
    return Problem(X, np.where(X[:, 0] > 0, 1 - noise, noise), H, Hinge(10))


def duel(edge: float, inputs: int = 1) -> Problem:
    """Two thresholds under the 0-1 loss, the rival and then h*, that differ on one input.

    There h* is right with probability (1 + `edge`)/2. On the other `inputs` both are always right.
    """
    if not 0 < edge <= 1 or inputs < 1:
        raise ValueError(f"need 0 < edge ≤ 1 and inputs ≥ 1, got edge={edge} and inputs={inputs}")
    positive = np.r_[(1 + edge) / 2, np.ones(inputs - 1)]
    return Problem(np.arange(inputs)[:, None] + 0.5, positive, Thresholds([1, 0]), ZeroOne())


def lopsided() -> Problem:
    """A rival and then h*, which wins by 0.4 on three inputs in four and loses by 1 on the fourth.

    So h* is the better by 0.05, and only a learner that weights its labels rightly can tell. Each
    input comes with either label, and the small wins would be ties under the opposite one.
    """
    margins = np.array([[-2.6, -1]] * 3 + [[3, -3]])  # an input is its two scores
    H = Hyperplanes(np.eye(2, 3))
    return Problem(np.r_[margins, -margins], np.repeat([1.0, 0.0], 4), H, Hinge(3))
