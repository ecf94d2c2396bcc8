"""The state of Algorithm 1: its candidates, and what a rule may ask about them."""

from functools import lru_cache
from typing import Any

import numpy as np

from .arrays import Bools, Floats, Ints, batches
from .hypotheses import Hyperplanes
from .losses import disagreement
from .task import FIRST_TEACHER, GRAIN, TIED, Task

_NUMBER = (float, int, np.floating, np.integer)


class Run:
    """What a rule's `slack` and `probability` receive.

    The candidates sit in places 0 to n − 1, in no fixed order. A place changes as candidates are
    dropped, but a hypothesis's `index` in the class never does.

    Attributes:
        t: the round, from 1.
        n: the number of candidates.
        size: the size of the class at the start.
        delta: the rule's δ.
        radius: Δ_t, times the rule's `scale`.
        leader: the place of ĥ_t.
        previous: the place of the leader before this label.
        total: t·L_t of Eq. (3), by place.
        latest: this round's term of `total`; in `slack` only.
        settings: the numbers of the rule's `settings`.
        memory: the rule's own numbers: a row for each, and a column for each place.
        scores: the candidates' scores on this round's row.
        spread: the most that their losses on it can differ: Eq. (2).
    """

    def __init__(self, task: Task) -> None:
        self._task, n, T = task, len(task.H), len(task.coins)
        self.t, self.n, self.size, self.delta = 0, n, n, task.delta
        self.leader = self.previous = 0
        self.radius = self.spread = 0.0
        self.index, self.total, self.memory = np.arange(n), np.zeros(n), np.zeros((task.memory, n))
        self.scores = self.latest = np.zeros(n)
        self.settings, self.loss = task.settings, task.loss_function()
        self.coins, self.draws = task.coins, task.draws
        # Hyperplanes have their weights in W, by place, and each round's row, with a 1, in X.
        self.W = task.W
        self.X = np.c_[task.features[task.order], np.ones(T)] if task.linear else np.empty(0)
        self.has_teacher = task.teacher is not None
        self.teacher, self.teacher_total = FIRST_TEACHER, 0.0

        # The record, by round and by index.
        self.p, self.y = np.zeros(T), np.zeros(T, np.int8)
        self.slack, self.gain = np.full((2, T), np.nan)
        self.born, self.dropped = np.zeros((2, task.room), np.int64)
        self.count, self.weights = n, np.pad(task.W, [(0, task.room - n), (0, 0)])

        # Eq. (1) costs a pass over the pool, so its values are remembered.
        self._feedback = lru_cache(None)(self._ask_teacher)
        self._distances_to = lru_cache(64)(lambda h: np.full(task.room, np.nan))

    # For rules. Where a method takes a place i, it also takes an array of places.

    @property
    def places(self) -> Any:
        """All places, for a loop of arithmetic that is quick either way.

        Compiled code takes them one by one. Here the loop runs once, with a slice for i.
        """
        return (slice(None),)

    @property
    def suspects(self) -> Ints:
        """The places of all that may trail by more than (1 + 𝓛(h, ĥ_t))Δ_t. Finding 𝓛 is slow."""
        return np.flatnonzero(self.total > self.total[self.leader] + self.t * self.radius)

    def gap(self, i: Any) -> Any:
        """L_t(h) − L_t(ĥ_t) for the candidate in place i."""
        return (self.total[i] - self.total[self.leader]) / self.t

    def drop(self, i: Any) -> None:
        """Drop place i, or the places of a boolean mask, when the round ends. The leader stays."""
        leading = self.total[self.leader]
        self.total[i] = np.inf
        self.total[self.leader] = leading

    def disagreement(self, i: Any) -> Any:
        """𝓛(h, ĥ_t) of Eq. (1) for the candidate in place i, if the rule has a field `pool`."""
        if self._task.pool.size == 0:
            raise ValueError("run.disagreement needs a rule with a pool")
        leader, wanted = self.index[self.leader], np.atleast_1d(self.index[i])
        known = self._distances_to(leader)
        for some in batches(wanted[np.isnan(known[wanted])], 4 * len(self._task.pool)):
            known[some] = disagreement(self._on_pool(some), self._on_pool(leader), self._task.loss)
        return known[self.index[i]]

    def feedback(self, i: Any) -> Any:
        """𝓕(h) = 𝓛(teacher, h) for the candidate in place i, if the rule has a field `teacher`."""
        if np.ndim(h := self.index[i]):
            return np.array([self._feedback(self.teacher, one) for one in h])
        return self._feedback(self.teacher, h)

    # For the loop.

    def scores_in_round(self, t: int) -> Floats:
        task = self._task
        return (
            self.W @ self.X[t - 1] if task.linear else task.features[task.order[t - 1], self.index]
        )

    def record_probability(self, p: Any) -> float:
        if not (isinstance(p, _NUMBER) and 0 <= p <= 1 + 1e-12):
            raise ValueError(
                f"the rule's probability must be one number between 0 and 1; got {p!r}"
            )
        self.p[self.t - 1] = p
        return float(p)

    def record_slack(self, slack: Any) -> float:
        if not (isinstance(slack, _NUMBER) and slack >= 0):
            raise ValueError(f"the rule's slack must be a number, at least 0; got {slack!r}")
        self.slack[self.t - 1] = slack
        return float(slack)

    def keep(self, kept: Bools) -> None:
        """Keep these candidates, but none that the rule has dropped."""
        kept &= self.total < np.inf
        if np.count_nonzero(kept) < self.n:
            self.dropped[self.index[~kept]] = self.t
            self.leader, self.n = int(kept[: self.leader].sum()), int(kept.sum())
            self.index, self.total = self.index[kept], self.total[kept]
            self.W, self.memory = self.W[kept], self.memory.compress(kept, axis=1)

    def least_total(self) -> int:
        """The place of the least total. A tie goes to the lowest index."""
        return int((self.total <= self.total[self.total.argmin()] * TIED).argmax())

    def best(self, count: int) -> Ints:
        """The places of the `count` least totals, best first. A tie goes to the lowest index."""
        last = min(count, self.n) - 1
        near = np.flatnonzero(self.total <= np.partition(self.total, last)[last] + GRAIN)
        return near[np.argsort(np.rint(self.total[near] / GRAIN), kind="stable")[:count]]

    def add(self, W: Floats, totals: Floats) -> Ints:
        """Make candidates of new hyperplanes, and return their places."""
        new = np.arange(len(W))
        index, places = self.count + new, self.n + new
        self.born[index], self.weights[index] = self.t, W
        self.count, self.n = self.count + len(W), self.n + len(W)
        self.index, self.total = np.append(self.index, index), np.append(self.total, totals)
        self.W = np.concatenate([self.W, W])
        self.memory = np.concatenate([self.memory, np.zeros((len(self.memory), len(W)))], axis=1)
        return places

    def teacher_score(self) -> Floats:
        """The teacher's score on this round's row, as an array of one."""
        now = slice(self.t - 1, self.t)
        if self.teacher == FIRST_TEACHER:
            return self._task.teacher_scores[now]
        return self.X[now] @ self.weights[self.teacher]

    def promote(self, i: int) -> None:
        """Make the candidate in place i the teacher."""
        self.teacher, self.teacher_total = self.index[i], self.total[i]

    def _on_pool(self, h: Any) -> Floats:
        pool, w = self._task.pool, self.weights[h]
        return w[..., :-1] @ pool.T + w[..., -1:] if self._task.linear else pool.T[h]

    def _ask_teacher(self, teacher: int, h: int) -> float:
        task = self._task
        if task.teacher is None:
            raise ValueError("run.feedback needs a rule with a teacher")
        if teacher != FIRST_TEACHER:
            return disagreement(self._on_pool(teacher), self._on_pool(h), task.loss)
        own = task.H[h] if h < self.size else Hyperplanes(self.weights[[h]])[0]
        return task.teacher.feedback(own, task.loss)
