"""Lay out a task for the compiled loop, and drive it."""

from functools import cache
from typing import Any

import numpy as np
from numba import int8, int64, types

from ...checks import inherits
from ..arrays import Floats, Ints
from ..oracle import Teacher
from ..rules import Rule
from ..task import FIRST_TEACHER, Task
from ..trace import Trace, collect
from .jit import EXACT, LOCK, kept
from .loop import advance
from .losses import LOSSES
from .slacks import SLACK, compiled_slack
from .state import FIELDS, NOBODY, RUN, new_run

_REMEMBERED = 16  # leaders whose disagreements with the candidates are kept


def engine_for(task: Task) -> Engine | None:
    """The compiled loop for `task`, or None if the task overrides something built into it."""
    loss = next(
        (k for k in LOSSES if inherits(task.loss, k, "__call__", "formula", "checked")), None
    )
    if (
        loss
        and inherits(task.rule, Rule, "probability")
        and (task.teacher is None or inherits(task.teacher, Teacher, "feedback"))
        and (slack := compiled_slack(task.rule.slack))
    ):
        return Engine(task, LOSSES.index(loss), slack)
    return None


@cache
def _entry_points() -> tuple[Any, Any]:
    arguments = RUN, types.FunctionType(SLACK), int8[::1], int64, int64
    return kept(new_run, (types.Tuple(list(FIELDS.values())),)), kept(advance, arguments, EXACT)


def _read_only(array: Floats) -> Floats:
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


class Engine:
    """A run in progress, with `t` rounds finished."""

    def __init__(self, task: Task, loss: int, slack: Any) -> None:
        rule, T, room, (n, width) = task.rule, len(task.rows), task.room, task.W.shape
        slots, history = _REMEMBERED * bool(task.pool.size), T * bool(rule.n_new)
        live = np.zeros((room, width))
        live[:n] = task.W
        self._state: dict[str, Any] = dict(
            t=0, n=n, size=n, count=n, labels=0, leader=0, previous=0, radius=0.0, marked=False,
            delta=task.delta, scale=float(rule.scale), parents=int(rule.parents),
            settings=task.settings, asks_all=bool(rule.asks_all),
            kind=(loss, float(task.loss.bound)), linear=task.linear,
            rows=_read_only(task.features), order=task.order, coins=_read_only(task.coins),
            weights=live.copy() if rule.n_new else np.require(task.W, float, ["C", "W"]), live=live,
            index=np.arange(room), total=np.zeros(room), memory=np.zeros((task.memory, room)),
            buffer=np.empty(32 * room + 16384 + min(room, 256 * rule.n_new) * 256),
            block=np.empty((0, 0)), block_start=0,
            pool=np.array(task.pool.T, order="C"),
            known=np.empty((slots, room)), known_to=np.full(slots, NOBODY), newest=0,
            scratch=np.empty((3, max(len(task.pool), history))), scratch_of=NOBODY,
            floor=np.zeros(room), floor_to=0, found=np.empty(room, np.int64),
            draws=task.draws, seen=np.empty((width + 1, history)),
            teacher=FIRST_TEACHER, teacher_total=0.0, teacher_scores=task.teacher_scores,
            first_teacher=np.array(task.teacher.on_pool if task.teacher else []),
            p=np.zeros(T), y=np.zeros(T, np.int8),
            slack=np.full(T, np.nan), gain=np.full(T, np.nan),
            n_candidates=np.zeros(T, np.int32), leaders=np.zeros(T, np.int32),
            teachers=np.zeros(T, np.int32),
            born=np.zeros(room, np.int64), dropped=np.zeros(room, np.int64),
        )  # fmt: skip
        with LOCK:
            start, self._advance = _entry_points()
        self._task, self._slack, self.t = task, slack, 0
        self._run = start(tuple(self._state[name] for name in FIELDS))
        self._stride = max(32, 2**31 // (room * (width + 10) + task.pool.size * bool(rule.n_new)))

    def play(self, answers: Ints, budget: int) -> int:
        """Play until the rows run out, `budget` labels are spent, or a round's answer is still 0.

        Returns the labels spent in all.
        """
        state, stop, rounds = self._state, self.t, len(answers)
        while self.t == stop < rounds:  # in strides, so that Ctrl-C is noticed
            stop = min(self.t + self._stride, rounds)
            reached = self._advance(self._run, self._slack, answers, stop, budget)
            state.update(zip(("t", "n", "count", "labels"), reached, strict=True))
            self.t = state["t"]
        return state["labels"]

    def trace(self) -> Trace:
        """The rounds played so far."""
        return collect(self._task, self._state)
