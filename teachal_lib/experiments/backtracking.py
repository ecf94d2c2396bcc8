"""A hypothesis that pruning drops and that BTAL⁺'s backtracking, Eq. (12), would accept.

The labels are free of noise, the teacher is perfect and the learner minimises L_t exactly.
"""

from typing import NamedTuple

import numpy as np

from teachal_lib.experiments.exact import noisy_thresholds
from teachal_lib.pruning import BTAL, Oracle, Trace, btal_plus, radius, simulate

PROBLEM = noisy_thresholds(noise=0)
WORST = int(PROBLEM.risks.argmax())


class BestThreshold:
    """Step 7 of Algorithm 2, over the thresholds of `PROBLEM`."""

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray) -> None:
        totals = sample_weight @ PROBLEM.loss(PROBLEM.H.scores(X), y[:, None])
        self.cut = -PROBLEM.H.W[totals.argmin(), 1]

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return X[:, 0] - self.cut


class Contrast(NamedTuple):
    """What BTAL⁺ and BTAL make of the worst threshold, on the same rows."""

    estimate: np.ndarray  # its L_t in each round, under BTAL⁺'s queries
    labels: int  # that BTAL⁺ asked for
    accepted: bool  # is L_t at most Δ_t in every round? Then it always satisfies Eq. (12)
    dropped: int  # the round in which BTAL drops it; 0 for never
    btal: Trace
    X: np.ndarray


def contrast(rounds: int, delta: float, seed: int | list[int]) -> Contrast:
    """Run both algorithms on one stream."""
    H, loss, t = PROBLEM.H, PROBLEM.loss, np.arange(1, rounds + 1)
    X, y = PROBLEM.draw(rounds, np.random.default_rng(seed))
    oracle = Oracle(y, classes=(-1, 1))
    # Under the 0-1 loss p_t is 0 or 1, so the coins play no part and every weight is 1.
    # No mixture beats a perfect teacher.
    taught = btal_plus(
        BestThreshold(),
        H[PROBLEM.best],
        X,
        oracle,
        size=len(H),
        delta=delta,
        n_new=0,
        shuffle=False,
        loss=loss,
    )
    estimate = np.cumsum(taught.queried * loss(H[WORST](X), y)) / t
    accepted = bool((estimate <= radius(t, len(H), delta)).all())
    labels = oracle.count
    btal = simulate(BTAL(PROBLEM.teacher(), delta=delta), H, X, oracle, shuffle=False, loss=loss)
    return Contrast(estimate, labels, accepted, int(btal.dropped[WORST]), btal, X)
