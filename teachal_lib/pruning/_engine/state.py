"""The state of a run as compiled code sees it, and its side of what ../run.py offers a rule."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numba import boolean, float64, int8, int32, int64, types
from numba.experimental import structref
from numba.extending import overload_attribute, overload_method

from ..arrays import Floats, Ints
from ..task import FIRST_TEACHER
from .jit import compiled, compiled_sum, inlined
from .losses import Kind, loss_of
from .vector import fmax

_VECTOR, _MATRIX = float64[::1], float64[:, ::1]

# Candidates fill places 0 to n − 1 in no particular order. A hypothesis's index never changes.
FIELDS = {
    # What a rule may read: see ../run.py.
    **dict.fromkeys(("t", "n", "size", "leader", "previous"), int64),
    **dict.fromkeys(("delta", "radius"), float64),
    **dict.fromkeys(("total", "settings"), _VECTOR),
    "memory": _MATRIX,
    # The task.
    "kind": types.Tuple((int64, float64)),
    "scale": float64,
    "asks_all": boolean,
    "linear": boolean,  # are the rows features of hyperplanes, or already scores?
    "rows": _MATRIX.copy(readonly=True),
    "order": int64[::1],  # the row of each round
    "coins": _VECTOR.copy(readonly=True),
    "weights": _MATRIX,  # by index
    # The candidates.
    "index": int64[::1],  # by place
    "live": _MATRIX,  # weights, by place
    "marked": boolean,  # has the rule dropped one this round?
    "buffer": _VECTOR,  # the memory behind `block`
    "block": _MATRIX,  # their scores on the next few rows
    "block_start": int64,
    # The pool of Eq. (1).
    "pool": _MATRIX,  # a column for each row
    "first_teacher": _VECTOR,  # its scores on the pool
    "known": _MATRIX,  # 𝓛 to each of the last few hypotheses compared with, by index
    "known_to": int64[::1],  # those hypotheses
    "newest": int64,  # the last row of `known` to be taken over
    "scratch": _MATRIX,
    "scratch_of": int64,  # whose losses on the pool are in scratch[1] and scratch[2]
    "floor": _VECTOR,  # by place, a lower bound on 𝓛 to the hypothesis `floor_to`
    "floor_to": int64,
    "found": int64[::1],  # the memory behind `suspects`
    # Self-improvement.
    "parents": int64,
    "draws": float64[:, :, ::1],  # three uniform numbers for each round and new hypothesis
    "count": int64,  # hypotheses so far
    "labels": int64,
    "seen": _MATRIX,  # a column for each labelled row: its features, its label and 1/p
    "teacher": int64,
    "teacher_scores": _VECTOR,  # the first teacher's, on the stream; empty if there is none
    "teacher_total": float64,
    # The trace.
    **dict.fromkeys(("p", "slack", "gain"), _VECTOR),
    **dict.fromkeys(("n_candidates", "leaders", "teachers"), int32[::1]),
    **dict.fromkeys(("born", "dropped"), int64[::1]),
    "y": int8[::1],
}
NOBODY = -2  # an index that no hypothesis has


@structref.register
class RunType(types.StructRef):
    pass


class Run(structref.StructRefProxy):
    """What a rule's ``slack`` receives. It exists in compiled code only."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


structref.define_proxy(Run, RunType, list(FIELDS))
RUN = RunType(list(FIELDS.items()))


def new_run(values: tuple[Any, ...]) -> Run:
    return Run(*values)


@overload_attribute(RunType, "latest")
def _latest(run: Any) -> Any:
    def latest(run: Any) -> Any:
        """This round's term of `total`, by place. The loop leaves it where the scores were."""
        return run.block[run.t - 1 - run.block_start, : run.n]

    return latest


@overload_attribute(RunType, "places", inline="always")
def _places(run: Any) -> Any:
    def places(run: Any) -> Any:
        return range(run.n)

    return places


@overload_attribute(RunType, "suspects")
def _suspects(run: Any) -> Any:
    def suspects(run: Any) -> Any:
        return _find_suspects(run)

    return suspects


@overload_method(RunType, "drop")
def _drop_either(run: Any, i: Any) -> Any:
    def one(run: Any, i: Any) -> Any:
        _drop(run, i)

    def some(run: Any, i: Any) -> Any:
        for place in i:
            _drop(run, place)

    def marked(run: Any, i: Any) -> Any:
        if len(i) != run.n:
            raise IndexError("run.drop needs a truth value for each of the run.n places")
        if _count(i):
            for place in np.flatnonzero(i):
                _drop(run, place)

    return one if not isinstance(i, types.Array) else marked if i.dtype == boolean else some


@compiled
def _count(marks: Any) -> int:
    count = 0
    for i in range(len(marks)):
        count += marks[i]
    return count


def method(function: Any) -> Any:
    """Let compiled code call ``function(run, i)`` as ``run.function(i)``, also for many places."""

    def each(run: Any, i: Any) -> Any:
        values = np.empty(len(i))
        for k in range(len(i)):
            values[k] = function(run, i[k])
        return values

    def one(run: Any, i: Any) -> Any:
        return function(run, i)

    @overload_method(RunType, function.__name__)
    def either(run: Any, i: Any) -> Any:
        return one if isinstance(i, types.Integer) else each if i.dtype == int64 else None

    return function


@inlined
def _place(run: Run, i: int) -> int:
    if not -run.n <= i < run.n:
        raise IndexError("a candidate's place must lie from 0 to run.n - 1")
    return i + run.n if i < 0 else i


@method
@compiled
def gap(run: Run, i: int) -> float:
    """L_t(h) − L_t(ĥ_t) for the candidate in place i."""
    return (run.total[_place(run, i)] - run.total[run.leader]) / run.t


@compiled
def _drop(run: Run, i: int) -> None:
    """Drop the candidate in place i at the end of this round. The leader always stays."""
    if _place(run, i) != run.leader:
        run.total[i] = np.inf
        run.marked = True


@method
@compiled
def feedback(run: Run, i: int) -> float:
    """𝓕(h) = 𝓛(teacher, h) for the candidate in place i."""
    if len(run.first_teacher) == 0:
        raise ValueError("run.feedback needs a rule with a teacher")
    return _pool_disagreement(run, run.index[_place(run, i)], run.teacher)


@method
@compiled
def disagreement(run: Run, i: int) -> float:
    """𝓛(h, ĥ_t) for the candidate in place i."""
    if run.pool.shape[1] == 0:
        raise ValueError("run.disagreement needs a rule with a pool")
    return _pool_disagreement(run, run.index[_place(run, i)], run.index[run.leader])


@compiled
def _find_suspects(run: Run) -> Ints:
    """𝓛 costs a pass over the pool, so a lower bound stands in until a candidate needs more."""
    if run.pool.shape[1] == 0:
        return np.arange(run.n)
    total, floor, found, leader = run.total, run.floor[: run.n], run.found, run.index[run.leader]
    if leader != run.floor_to and floor.any():  # by the triangle inequality
        floor[:] = np.maximum(floor - _pool_disagreement(run, run.floor_to, leader), 0.0)
    run.floor_to, count = leader, 0
    best, unit = total[run.leader], run.t * run.radius
    for i in range(run.n):
        if total[i] > best + (1 + floor[i]) * unit:
            floor[i], found[count] = disagreement(run, i), i
            count += 1
    return found[:count]


@compiled
def score_columns(run: Run, h: int, columns: Floats, out: Floats) -> None:
    """The scores of the hypothesis with index `h` on the first len(out) of `columns`."""
    if not run.linear:
        for k in range(len(out)):
            out[k] = columns[h, k]
        return
    w, d = run.weights[h], run.weights.shape[1] - 1
    for start in range(0, len(out), 1024):  # a piece stays in the fastest cache
        piece = out[start : start + 1024]
        piece[:] = w[-1]
        for j in range(d % 3):
            u, a = w[j], columns[j, start:]
            for k in range(len(piece)):
                piece[k] += u * a[k]
        for j in range(d % 3, d, 3):  # three features at a time, to store less often
            u, v, x = w[j], w[j + 1], w[j + 2]
            a, b, c = columns[j, start:], columns[j + 1, start:], columns[j + 2, start:]
            for k in range(len(piece)):
                piece[k] = piece[k] + u * a[k] + v * b[k] + x * c[k]


@compiled
def _pool_disagreement(run: Run, h: int, other: int) -> float:
    """Eq. (1) on the pool, remembered: the lead tends to pass among a few hypotheses."""
    slot = 0
    while slot < len(run.known_to) and run.known_to[slot] != other:
        slot += 1
    if slot == len(run.known_to):
        run.newest = slot = (run.newest + 1) % slot
        run.known_to[slot] = other
        run.known[slot] = -1.0
    if run.known[slot, h] < 0:
        m = run.pool.shape[1]
        scores, plus, minus = run.scratch[0, :m], run.scratch[1, :m], run.scratch[2, :m]
        if run.scratch_of != other:
            run.scratch_of = other
            if other != FIRST_TEACHER:
                score_columns(run, other, run.pool, scores)
            _both_losses(run.kind, run.first_teacher if other < 0 else scores, plus, minus)
        score_columns(run, h, run.pool, scores)
        run.known[slot, h] = _mean_spread(run.kind, scores, plus, minus)
    return run.known[slot, h]


@compiled
def _both_losses(kind: Kind, scores: Floats, plus: Floats, minus: Floats) -> None:
    for k in range(len(scores)):
        plus[k], minus[k] = loss_of(kind, scores[k], 1.0), loss_of(kind, scores[k], -1.0)


@compiled_sum
def _mean_spread(kind: Kind, scores: Floats, plus: Floats, minus: Floats) -> float:
    total = 0.0
    for k in range(len(scores)):
        positive = abs(loss_of(kind, scores[k], 1.0) - plus[k])
        total += fmax(positive, abs(loss_of(kind, scores[k], -1.0) - minus[k]))
    return total / len(scores)
