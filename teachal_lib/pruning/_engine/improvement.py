"""Self-improvement (Section 6): new hypotheses from the convex hull, and a better teacher."""

import numpy as np

from ..arrays import Floats, Ints
from ..task import FIRST_TEACHER, GRAIN
from .jit import compiled, compiled_sum
from .losses import Kind, loss_of
from .state import Run, feedback, score_columns
from .vector import extremes


@compiled
def improve(run: Run) -> None:
    """Steps 9 to 13 of Algorithm 1, after a label and a pruning."""
    k = run.t - 1
    row, y, weight = run.rows[run.order[k]], float(run.y[k]), 1 / run.p[k]
    column = run.seen[:, run.labels - 1]
    for j in range(len(row)):
        column[j] = row[j]
    column[-2], column[-1] = y, weight

    first = run.n
    best = _best_places(run.total[:first], run.index, min(run.parents, first))
    for draw in run.draws[k]:
        a = int(draw[0] * len(best))
        b = (a + 1 + int(draw[1] * (len(best) - 1))) % len(best)
        _add_mixture(run, best[a], best[b], draw[2])

    if len(run.teacher_scores) > 0:
        original = run.teacher == FIRST_TEACHER
        score = run.teacher_scores[k] if original else _score(run.weights[run.teacher], row)
        run.teacher_total += weight * loss_of(run.kind, score, y)
        _update_teacher(run, first)


@compiled
def _add_mixture(run: Run, a: int, b: int, share: float) -> None:
    """Eq. (8) with two parents, in places `a` and `b`."""
    i, h = run.n, run.count
    run.n, run.count = i + 1, h + 1
    run.index[i], run.born[h] = h, run.t
    live, w, block = run.live, run.weights[h], run.block
    for j in range(len(w)):
        w[j] = live[i, j] = share * live[a, j] + (1 - share) * live[b, j]
    for r in range(run.t - run.block_start, len(block)):
        block[r, i] = _score(w, run.rows[run.order[run.block_start + r]])
    for j in range(len(run.memory)):
        run.memory[j, i] = 0.0
    run.floor[i] = 0.0
    scores = run.scratch[0, : run.labels]
    score_columns(run, h, run.seen, scores)
    run.total[i] = _total_loss(run.kind, scores, run.seen[-2], run.seen[-1])


@compiled
def _update_teacher(run: Run, first: int) -> None:
    """Eq. (9): of the newcomers from place `first` on, the one with the largest β > 0 teaches."""
    largest, chosen = 0.0, -1
    run.gain[run.t - 1] = (run.teacher_total - extremes(run.total[first : run.n])[0]) / run.t
    for i in range(first, run.n):
        gain = (run.teacher_total - run.total[i]) / run.t
        if gain > run.radius:  # otherwise β ≤ 0 whatever the feedback
            beta = gain - (1 + feedback(run, i)) * run.radius
            if beta > largest:
                largest, chosen = beta, i
    if chosen >= 0:
        run.teacher, run.teacher_total = run.index[chosen], run.total[chosen]


@compiled
def _best_places(total: Floats, index: Ints, count: int) -> Ints:
    """The places of the `count` least totals, best first. A tie goes to the lowest index."""
    best, filled, limit = np.empty(count + 1, np.int64), 0, np.inf
    ranks = np.empty(count + 1)
    for stop in range(len(total), 0, -64):  # the newest first: they are usually the best
        start = max(stop - 64, 0)
        if extremes(total[start:stop])[0] > limit:
            continue
        for i in range(start, stop):
            if total[i] > limit:
                continue
            j, rank = filled, np.rint(total[i] / GRAIN)
            while j > 0 and (rank, index[i]) < (ranks[j - 1], index[best[j - 1]]):
                best[j], ranks[j] = best[j - 1], ranks[j - 1]
                j -= 1
            best[j], ranks[j], filled = i, rank, min(filled + 1, count)
            if filled == count:
                limit = total[best[count - 1]] + GRAIN
    return best[:count]


@compiled
def _score(w: Floats, row: Floats) -> float:
    score = w[-1]
    for j in range(len(row)):
        score += w[j] * row[j]
    return score


@compiled_sum
def _total_loss(kind: Kind, scores: Floats, y: Floats, weights: Floats) -> float:
    total = 0.0
    for k in range(len(scores)):
        total += weights[k] * loss_of(kind, scores[k], y[k])
    return total
