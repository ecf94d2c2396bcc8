"""Runs with generation on exact problems: the evidence for Results 10 to 14."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from teachal_lib.experiments.exact import Problem, tilted_lines
from teachal_lib.experiments.survey import some_rounds
from teachal_lib.pruning import (
    BTAL,
    Hyperplanes,
    PaperLoss,
    ZeroOne,
    empirical_loss,
    radius,
)


def much_to_gain(size: int = 8) -> Problem:
    """The tilted lines, four times as sharp, under Section 8's loss."""
    lines = tilted_lines(size)
    return replace(lines, H=Hyperplanes(4 * lines.H.W), loss=PaperLoss())


def nothing_to_gain(edge: float = 0.005) -> Problem:
    """One input, labelled +1 with probability ½ + `edge`. No mixture beats always saying +1."""
    H = Hyperplanes([[0, 8], [0, -8]])
    return Problem(np.zeros((1, 1)), np.array([0.5 + edge]), H, ZeroOne())


class History:
    """One run of BTAL with generation, taught at first by the class's best.

    Estimates are worked out afresh from the labels, so they check the learner's own. Arrays have
    a row for each round, and `scale` multiplies Δ_t in the rule and in every bound.
    """

    def __init__(
        self,
        problem: Problem,
        rounds: int,
        delta: float,
        seed: Any,
        scale: float = 1.0,
        *,
        n_new: int = 1,
        parents: int = BTAL.parents,
    ) -> None:
        if rounds < 3:
            raise ValueError(f"rounds must be at least 3, got {rounds}")
        rule = BTAL(problem.teacher(), delta=delta, scale=scale, n_new=n_new, parents=parents)
        self.trace = trace = problem.run(rule, rounds, seed)[0]
        self.problem, self.delta, self.scale = problem, delta, scale
        self.grown = replace(problem, H=trace.hypotheses)  # type: ignore[arg-type]
        self.t = np.arange(1, rounds + 1)
        self.radius = scale * radius(self.t, len(problem.H), delta)
        self.successor = np.where(trace.teacher < 0, problem.best, trace.teacher)  # hᵀ_{t+1}
        self.teacher = np.insert(self.successor[:-1], 0, problem.best)  # hᵀ_t
        # A column for each newborn. In a round without a label the teacher stands in.
        self.new = np.repeat(self.teacher[:, None], n_new, axis=1)
        self.new[trace.queried] = np.flatnonzero(trace.born).reshape(-1, n_new)

    @cached_property
    def weights(self) -> np.ndarray:
        """The weight in L_t of each input with the label −1, and then of each with +1."""
        trace, inputs = self.trace, self.problem.X
        asked = np.flatnonzero(trace.queried)
        which = (trace.X[trace.rows[asked], None] == inputs).all(axis=2).argmax(axis=1)
        terms = np.zeros((len(self.t), 2 * len(inputs)))
        terms[asked, which + len(inputs) * (trace.signs[asked] > 0)] = 1 / trace.p[asked]
        return terms.cumsum(axis=0) / self.t[:, None]

    @cached_property
    def losses(self) -> np.ndarray:
        """The losses that go with `weights`, a row for each hypothesis."""
        return np.hstack([self.grown.loss(self.grown.scores, y) for y in (-1, 1)])

    def against_teacher(self, h: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Eq. (9)'s seen gain, true gain and allowance, for hypotheses `h[t − 1]` in round t."""
        teacher, risks = self.teacher[:, None], self.grown.risks
        seen = np.einsum("tc,tnc->tn", self.weights, self.losses[teacher] - self.losses[h])
        allowance = (1 + self.grown.distance(teacher, h)) * self.radius[:, None]
        return seen, risks[teacher] - risks[h], allowance

    @cached_property
    def gains(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """`against_teacher` for the newborns."""
        return self.against_teacher(self.new)

    @property
    def beta(self) -> np.ndarray:
        """The right side of Eq. (9), for the round's most promising newborn."""
        seen, _, allowance = self.gains
        return (seen - allowance).max(axis=1)

    @property
    def promised(self) -> np.ndarray:
        """α_1 + … + α_{t−1} of Corollary 12."""
        return np.insert(np.maximum(self.beta[:-1], 0).cumsum(), 0, 0)

    @property
    def delivered(self) -> np.ndarray:
        """R(hᵀ_1) − R(hᵀ_t)."""
        return self.problem.risk - self.grown.risks[self.teacher]

    @property
    def leader_risk(self) -> np.ndarray:
        """R(ĥ_t)."""
        return self.grown.risks[self.trace.leader]


def histories(
    problem: Problem, runs: int, rounds: int, delta: float, seed: int, **options: Any
) -> list[History]:
    """`runs` independent runs. `options` are those of `History`."""
    return [History(problem, rounds, delta, [seed, run], **options) for run in range(runs)]


def held_back(rounds: int, delta: float, seed: int) -> tuple[np.ndarray, np.ndarray, float]:
    """Two mirrored lines, whose even mixture is not generated until round t.

    Returns some rounds t, the mixture's β in each, and its true gain over the teacher.
    """
    W = np.array([[4, 32, 0], [4, -32, 0], [4, 0, 0]])
    problem = replace(much_to_gain(), H=Hyperplanes(W[:2]))
    trace, X = problem.run(BTAL(problem.teacher(), delta=delta), rounds, seed)
    both = max(1, int(np.sum(trace.n_candidates == 2)))  # it needs both its parents
    t = some_rounds(both, 100)
    pair = replace(problem, H=Hyperplanes(W[[problem.best, 2]]))
    seen = empirical_loss(trace, pair.H, X, t) @ [1, -1]
    return t, seen - (1 + pair.distance(0, 1)) * radius(t, 2, delta), pair.risks @ [1, -1]
