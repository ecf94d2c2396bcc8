"""The betting rule and its stopping bound. They are this book's own, not the paper's.

Each fails with probability at most δ/2; notebooks/beyond/betting.ipynb has the proofs.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints
from .rules import Rule
from .run import Run
from .trace import Trace, sums_until

# Five stakes share 95% of the purse. The rest goes to an endless ladder of smaller ones, each of
# which lies idle until round 1/λ². These are all that join before round 2⁶³.
_RUNG = np.arange(1.0, 17)
STAKES = np.r_[0.8, 0.4, 0.15, 0.05, 0.015, 0.015 / 3**_RUNG]
SHARES = np.r_[[0.19] * 5, 0.05 / (_RUNG * (_RUNG + 1))]
STARTS = np.r_[[1] * 5, np.round(STAKES[5:] ** -2)].astype(np.int64)


class Betting(Rule):
    """Bet, label by label, that a candidate will lose to the leader. Drop it once that has paid.

    A purse of 1 is shared among stakes λ. Each part is multiplied by 1 + λD, where D in [−1, 1] is
    the candidate's weighted loss minus that of the leader before the label. The candidate is
    dropped when the purse reaches 2/δ. Needs no teacher and no pool.
    """

    least_slack, replays = np.inf, True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.n_new != 0 or self.scale != 1:
            raise ValueError("Betting takes neither n_new nor scale: its proof allows neither")

    def memory_for(self, rounds: int) -> int:
        return int(np.searchsorted(STARTS, rounds, "right"))  # the profit at each stake in play

    @staticmethod
    def slack(run: Run) -> float:
        latest, profits = run.latest, run.memory
        reference, purse = latest[run.previous], np.ones(run.n)
        for k in range(len(profits)):
            if STARTS[k] <= run.t:
                stake, share, profit = STAKES[k], SHARES[k], profits[k]
                for i in run.places:
                    profit[i] += (share + profit[i]) * stake * (latest[i] - reference)
                    purse[i] += profit[i]
        run.drop(purse >= 2 / run.delta)
        return np.inf


def wealth(trace: Trace) -> Floats:
    """Each survivor's purse at the end of a Betting run; NaN for a dropped hypothesis."""
    _require_betting(trace)
    return 1 + trace.memory.sum(axis=0)


def excess_bound(trace: Trace, X: Any = None, rounds: ArrayLike | None = None) -> Any:
    """An upper bound on R(ĥ_t) − R(h*) after each of `rounds` (by default the last) of Betting.

    With probability 1 − δ it holds in all rounds at once, so a run may stop when it likes. It is
    the largest, over the other survivors h, of::

        min over λ of (log(2|H|/(δ·share)) − Σ log(1 + λD)) / (λ·rounds in play),

    where D is h's weighted loss minus ĥ_t's. The trace has the rows, so `X` is never read.
    """
    _require_betting(trace)
    if np.isscalar(X):
        raise TypeError(f"name the round: excess_bound(trace, rounds={X!r})")
    if rounds is None and len(trace.p) == 0:
        return float(len(trace.hypotheses) > 1)
    t = np.atleast_1d(len(trace.p) if rounds is None else rounds)
    leaders, bounds = trace.leader.take(t - 1, mode="clip"), np.zeros(len(t))
    for leader in np.unique(leaders):
        bounds[leaders == leader] = _bound_for(leader, trace, t[leaders == leader])
    return bounds if rounds is not None and np.ndim(rounds) else float(bounds[0])


def _bound_for(leader: int, trace: Trace, t: Ints) -> Floats:
    rivals, H = np.setdiff1d(trace.alive(int(t.min())), leader), trace.hypotheses
    if len(rivals) == 0:
        return np.zeros(len(t))
    stakes, shares, starts = (a[: len(trace.memory), None] for a in (STAKES, SHARES, STARTS))
    queries, labelled = np.flatnonzero(trace.signs), np.asarray(trace.labelled)

    def log_gains(asked: Ints) -> Floats:
        scores = H.score_features(labelled[queries.searchsorted(asked)], np.r_[leader, rivals])
        losses = (trace.loss(scores, trace.signs[asked, None]) / trace.p[asked, None])[:, None]
        D = np.maximum(losses[..., 1:] - losses[..., :1], -1)  # below −1 only once h is dropped
        in_play = starts <= asked[:, None, None] + 1
        return np.log1p(stakes * in_play * D).reshape(len(asked), -1)

    sums = sums_until(trace, t, log_gains, len(stakes) * len(rivals))
    needed = np.log(2 * len(H) / (trace.rule.delta * shares)) - sums.reshape(
        len(t), len(stakes), -1
    )
    played = np.maximum(t[:, None, None] - starts + 1, 1e-9)  # an idle stake bounds nothing
    each = (needed / (stakes * played)).min(axis=1)
    gone = (trace.dropped[rivals] > 0) & (trace.dropped[rivals] <= t[:, None])
    return np.where(gone, 0, each).max(axis=1).clip(0, 1)


def _require_betting(trace: Trace) -> None:
    if not (isinstance(trace.rule, Betting) and trace.rule.guaranteed):
        raise ValueError(f"trace must come from Betting as it is, not from {trace.rule.name}")
