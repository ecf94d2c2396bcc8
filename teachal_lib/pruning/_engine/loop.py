"""The loop of ../algorithm1.py, a candidate at a time and in place."""

from collections.abc import Callable

import numpy as np

from ..arrays import Ints
from ..losses import radius
from ..task import TIED
from .improvement import improve
from .jit import compiled
from .losses import loss_of, spread_of
from .state import Run
from .vector import extremes, fmax, fmin

_CHUNK = 64  # candidates that one vector test can clear


def advance(
    run: Run, slack_of: Callable[[Run], float], answers: Ints, stop: int, budget: int
) -> tuple[int, int, int, int]:
    """Play on to round `stop`, to label `budget`, or to a query whose answer is still 0.

    Returns the number of rounds finished, of candidates, of hypotheses and of labels.
    """
    kind, coins, p = run.kind, run.coins, run.p
    n_candidates, leaders, teachers = run.n_candidates, run.leaders, run.teachers
    needs_extremes = not run.asks_all or kind[1] < np.inf
    while run.t < stop and run.labels < budget:
        k = run.t
        if k == run.block_start + len(run.block):
            _score_block(run)

        # Eq. (2). The loss is monotone, so the two extreme scores disagree the most.
        least, greatest = _extreme_scores(run) if needs_extremes else (0.0, 0.0)
        if fmax(-least, greatest) > kind[1] * (1 + 1e-12):
            raise ValueError("a score on X exceeds the bound of the loss: raise the bound")
        p[k] = 1.0 if run.asks_all else spread_of(kind, least, greatest) if run.n > 1 else 0.0
        asks = coins[k] < p[k]
        if asks and answers[k] == 0:
            break
        run.t += 1

        if asks:
            run.labels += 1
            run.y[k] = answers[k]
            rival, worst = _add_losses(run, float(answers[k]), 1 / p[k])
            run.previous, best = run.leader, fmin(rival, run.total[run.leader])
            if rival <= best * TIED:
                run.leader = _place_of(run, best * TIED)
                best = run.total[run.leader]
            run.radius = run.scale * radius(run.t, run.size, run.delta)
            run.slack[k] = slack = slack_of(run)
            if not slack >= 0:
                raise ValueError("the rule's slack must be a number, at least 0")
            limit = fmin(best + run.t * slack, 1e300)  # run.drop sets a total to infinity
            if worst > limit or run.marked:
                _prune(run, limit)
            if run.draws.shape[1] > 0:
                improve(run)
        n_candidates[k], leaders[k], teachers[k] = run.n, run.index[run.leader], run.teacher
    return run.t, run.n, run.count, run.labels


@compiled
def _score_block(run: Run) -> None:
    """Score the candidates on the next rows at once, with room for those born meanwhile."""
    height = min(max(32, min(256, 16384 // run.n)), len(run.p) - run.t)
    width = min(run.n + height * run.draws.shape[1], len(run.index))
    block = run.buffer[: height * width].reshape(height, width)
    rows, index, t = run.rows, run.index, run.t
    if run.linear:
        padded = np.ones((height, rows.shape[1] + 1))
        for r in range(height):
            k = run.order[t + r]
            for j in range(rows.shape[1]):
                padded[r, j] = rows[k, j]
        np.dot(padded, run.live[:width].T, block)
    else:
        for r in range(height):
            row = rows[run.order[t + r]]
            for i in range(width):
                block[r, i] = row[np.uint64(index[i])]
    run.block, run.block_start = block, run.t


@compiled
def _extreme_scores(run: Run) -> tuple[float, float]:
    """The least and the greatest score in the coming round."""
    return extremes(run.block[run.t - run.block_start, : run.n])


@compiled
def _add_losses(run: Run, y: float, weight: float) -> tuple[float, float]:
    """Add one term of Eq. (3) to the totals, and leave it in `latest`.

    Returns the least total other than the leader's, and the greatest.
    """
    kind, scores, total, leader = run.kind, run.latest, run.total, run.leader
    rival, worst = np.inf, 0.0
    for i in range(len(scores)):
        term = weight * loss_of(kind, scores[i], y)
        updated = total[i] + term
        scores[i], total[i] = term, updated
        excluded = updated + (1e300 if i == leader else 0.0)  # a branch would not vectorise
        rival, worst = fmin(rival, excluded), fmax(worst, updated)
    return rival, worst


@compiled
def _place_of(run: Run, best: float) -> int:
    """Of the totals up to `best`, the place of the one with the lowest index."""
    total, index, key = run.total, run.index, 1 << 62
    for i in range(run.n):
        mine = index[i] << 31 | i
        key = min(key, mine if total[i] <= best else 1 << 62)
    return key & (1 << 31) - 1


@compiled
def _prune(run: Run, limit: float) -> None:
    """Eqs. (4) and (7): drop the candidates whose total exceeds `limit`."""
    total = run.total
    for stop in range(run.n, 0, -_CHUNK):
        start = max(stop - _CHUNK, 0)
        if extremes(total[start:stop])[1] > limit:
            for i in range(stop - 1, start - 1, -1):
                if total[i] > limit:
                    _remove(run, i)
    run.marked = False


@compiled
def _remove(run: Run, i: int) -> None:
    """Move the last candidate into place i."""
    run.dropped[run.index[i]] = run.t
    run.n = last = run.n - 1
    run.index[i], run.total[i] = run.index[last], run.total[last]
    run.floor[i] = run.floor[last]
    for table in (run.memory, run.block):
        for row in range(len(table)):
            table[row, i] = table[row, last]
    live = run.live
    for j in range(live.shape[1]):
        live[i, j] = live[last, j]
    if run.leader == last:
        run.leader = i
