"""The record of a run."""

__lazy_modules__ = ["pandas"]

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..limits import reserve
from .arrays import Bools, Floats, Ints, batches, count_rows, take_rows
from .hypotheses import Hyperplanes, Hypotheses
from .losses import Loss
from .rules import Rule
from .task import Task


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """What happened in each round (entry t − 1 is round t), and to each hypothesis.

    Attributes:
        rows: the row of X that the round used.
        p: the query probability of Eq. (2).
        signs: the label received, as −1 or +1; 0 without a query.
        n_candidates: the number of candidates after the round.
        slack: the slack that the round pruned with; NaN without a query.
        leader: the index of ĥ_t.
        teacher: the index of the teacher after the round; −1 for the first one, or for none.
        gain: the largest L_t(teacher) − L_t(new hypothesis); NaN where there is no such pair.
        born: for each hypothesis, the round that generated it; 0 for the initial class.
        dropped: for each hypothesis, the round that dropped it; 0 for a survivor.
        final_loss: for each hypothesis, L_T of Eq. (3); NaN if it was dropped.
        memory: the rule's own numbers at the end, a column for each hypothesis; NaN if dropped.
        rule: the rule that ran.
        hypotheses: the initial class, followed by the generated hypotheses.
        loss: the loss that the run used.
        X: the rows that the run was given; not a copy.
        labelled: for the stopping bound of `Betting`, a copy of each labelled row's features.
    """

    rows: Ints
    p: Floats
    signs: Ints
    n_candidates: Ints
    slack: Floats
    leader: Ints
    teacher: Ints
    gain: Floats
    born: Ints
    dropped: Ints
    final_loss: Floats
    memory: Floats
    rule: Rule
    hypotheses: Hypotheses
    loss: Loss
    X: Any
    labelled: Floats | None

    @property
    def queried(self) -> Bools:
        """Whether each round asked for its label."""
        return self.signs != 0

    @property
    def labels(self) -> Ints:
        """The labels spent up to and including each round."""
        return np.cumsum(self.queried)

    @property
    def survivors(self) -> Ints:
        """The indices of the candidates left at the end."""
        return np.flatnonzero(self.dropped == 0)

    @property
    def best(self) -> int:
        """The index of ĥ_T, the hypothesis that the run returns."""
        return int(self.leader[-1]) if len(self.leader) else 0

    def alive(self, t: int) -> Ints:
        """The indices of the candidates after round `t`."""
        return np.flatnonzero((self.born <= t) & ((self.dropped == 0) | (self.dropped > t)))

    def to_frame(self) -> pd.DataFrame:
        """A row for each round. `label` is −1 or +1, and 0 without a query."""
        columns: dict[str, Any] = {
            "round": np.arange(1, len(self.p) + 1),
            "row": self.rows,
            "p": self.p,
        }
        columns |= {"queried": self.queried, "label": self.signs, "labels": self.labels}
        same = ("n_candidates", "slack", "leader", "teacher", "gain")
        return pd.DataFrame(columns | {name: getattr(self, name) for name in same})

    def __repr__(self) -> str:
        return (
            f"Trace({len(self.p):,} rounds, {self.queried.sum():,} labels, "
            f"{len(self.survivors):,} of {len(self.born):,} hypotheses left, best {self.best})"
        )


def collect(task: Task, state: Mapping[str, Any]) -> Trace:
    """The trace of a run so far, from the state of either loop."""
    t, n, count = state["t"], state["n"], state["count"]
    final_loss, memory = np.full(count, np.nan), np.full((task.memory, count), np.nan)
    final_loss[state["index"][:n]] = state["total"][:n] / max(t, 1)
    memory[:, state["index"][:n]] = state["memory"][:, :n]
    rounds = ("p", "y", "n_candidates", "slack", "leaders", "teachers", "gain")
    p, signs, n_candidates, slack, leader, teacher, gain = (state[name][:t] for name in rounds)
    born, dropped = state["born"][:count], state["dropped"][:count].copy()
    H = Hyperplanes(state["weights"][:count]) if count > len(task.H) else task.H
    labelled = task.features[task.order[np.flatnonzero(signs)]] if task.rule.replays else None
    return Trace(
        task.rows[:t], p, signs, n_candidates, slack, leader, teacher, gain, born, dropped,
        final_loss, memory, task.rule, H, task.loss, task.X, labelled,
    )  # fmt: skip


def sums_until(trace: Trace, t: Ints, terms: Callable[[Ints], Floats], width: int) -> Floats:
    """For each round in `t`, the sum of `terms` over the queries so far: `width` numbers each."""
    if t.dtype.kind not in "iu" or len(t) == 0 or t.min() < 1 or t.max() > len(trace.p):
        raise ValueError(f"rounds must be whole numbers from 1 to {len(trace.p)}")
    reserve(16 * len(t) * width, f"{width:,} sums at each of {len(t):,} rounds")
    totals, so_far = np.zeros((len(t), width)), np.zeros(width)
    for batch in batches(np.flatnonzero(trace.signs[: t.max()]), width):
        sums = so_far + np.cumsum(terms(batch), axis=0)
        later = t > batch[0]
        totals[later], so_far = sums[np.searchsorted(batch, t[later]) - 1], sums[-1]
    return totals


def empirical_loss(trace: Trace, H: Hypotheses, X: Any, rounds: ArrayLike) -> Floats:
    """L_t(h) of Eq. (3) under the trace's queries, shape (len(rounds), len(H)), for any class H.

    `X` holds the run's rows as `simulate` got them, in the form that `H` takes. The printed
    equation lacks the factor 1/t, which the rest of the paper assumes.
    """
    if count_rows(X) <= trace.rows.max(initial=-1):
        raise ValueError(f"X has {count_rows(X)} rows, but the run used row {trace.rows.max()}")

    def terms(asked: Ints) -> Floats:
        scores = H.scores(take_rows(X, trace.rows[asked]))
        return trace.loss(scores, trace.signs[asked, None]) / trace.p[asked, None]

    t = np.atleast_1d(rounds)
    return sums_until(trace, t, terms, len(H)) / t[:, None]
