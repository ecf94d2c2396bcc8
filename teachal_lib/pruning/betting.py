"""The betting rule and its stopping bound. They are this book's own, not the paper's.

Each fails with probability at most δ/2; notebooks/beyond/betting.ipynb has the proofs.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints
from .jit import compiled
from .rules import Rule
from .state import Run
from .trace import Trace, sums_until, weighted_losses

STAKES = (0.8, 0.4, 0.15, 0.05, 0.015)


class Betting(Rule):
    """Bet, label by label, that a candidate will lose to the leader. Drop it once that has paid.

    For each stake λ a wealth starts at 1 and is multiplied by 1 + λD, where D in [−1, 1] is the
    candidate's weighted loss minus that of the leader before the label. The candidate is dropped
    when its mean wealth reaches 2/δ. Needs no teacher and no pool.
    """

    memory = len(STAKES)  # each stake's profit: its wealth minus 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.n_new != 0 or self.scale != 1:
            raise ValueError("Betting takes neither n_new nor scale: its proof allows neither")

    @staticmethod
    @compiled
    def slack(run: Run) -> float:
        latest, profits = run.latest, run.memory
        reference, summed = latest[run.previous], np.zeros(run.n)
        for k, stake in enumerate(STAKES):
            profit = profits[k]
            for i in range(len(summed)):
                profit[i] += (1 + profit[i]) * stake * (latest[i] - reference)
                summed[i] += profit[i]
        enough = len(STAKES) * (2 / run.delta - 1)
        for i in range(len(summed)):
            if summed[i] >= enough:
                run.drop(i)
        return np.inf

    @property
    def guaranteed(self) -> bool:
        return True


def wealth(trace: Trace) -> Floats:
    """Each survivor's mean wealth at the end of a Betting run; NaN for a dropped hypothesis."""
    _require_betting(trace)
    return 1 + trace.memory.mean(axis=0)


def excess_bound(trace: Trace, X: Any, rounds: ArrayLike | None = None) -> Any:
    """An upper bound on R(ĥ_t) − R(h*) after each of `rounds` (by default the last) of Betting.

    With probability 1 − δ it holds in all rounds at once, so a run may stop when it likes. It is
    the largest, over the other survivors h, of::

        min over λ of (log(2K|H|/δ) − Σ log(1 + λD)) / (λt),

    where D is h's weighted loss minus ĥ_t's, and K the number of stakes.
    """
    _require_betting(trace)
    if rounds is None and len(trace.p) == 0:
        return float(len(trace.hypotheses) > 1)
    t = np.atleast_1d(len(trace.p) if rounds is None else rounds)
    leaders, bounds = trace.leader.take(t - 1, mode="clip"), np.zeros(len(t))
    for leader in np.unique(leaders):
        bounds[leaders == leader] = _bound_for(leader, trace, X, t[leaders == leader])
    return bounds if rounds is not None and np.ndim(rounds) else float(bounds[0])


def _bound_for(leader: int, trace: Trace, X: Any, t: Ints) -> Floats:
    rivals = np.setdiff1d(trace.alive(int(t.min())), leader)
    if len(rivals) == 0:
        return np.zeros(len(t))
    H, stakes = trace.hypotheses.take(np.append(leader, rivals)), np.array(STAKES)[:, None]

    def log_gains(batch: Ints) -> Floats:
        losses = weighted_losses(trace, H, X, batch)[:, None]
        D = np.maximum(losses[..., 1:] - losses[..., :1], -1)  # below −1 only once h is dropped
        return np.log1p(stakes * D).reshape(len(batch), -1)

    sums = sums_until(trace, t, log_gains, len(STAKES) * len(rivals))
    threshold = np.log(2 * len(STAKES) * len(trace.hypotheses) / trace.rule.delta)
    each = ((threshold - sums.reshape(len(t), len(STAKES), -1)) / stakes).min(axis=1) / t[:, None]
    gone = (trace.dropped[rivals] > 0) & (trace.dropped[rivals] <= t[:, None])
    return np.where(gone, 0, each).max(axis=1).clip(0, 1)


def _require_betting(trace: Trace) -> None:
    if not isinstance(trace.rule, Betting):
        raise ValueError(f"trace must come from Betting, not from {trace.rule.name}")
