"""Algorithm 2 of the teaching paper, BTAL⁺: teach a learner whose hypotheses cannot be listed.

It has no guarantee. Eq. (11) does not bound the differences that Eqs. (9) and (12) compare.
"""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from ..checks import check_count, check_delta, check_size
from .arrays import Floats, count_rows, deal, generator, take_rows
from .blackbox import BlackBoxTrace, Guide, Pupil
from .losses import Loss, PaperLoss, disagreement, guarded, radius
from .oracle import as_oracle, ask


def btal_plus(
    learner: Any,
    teacher: Any,
    X: Any,
    y: Any,
    *,
    pool: Any = None,
    budget: int | None = None,
    keep: Collection[int] = (),
    size: int = 10_000,
    delta: float = 0.1,
    scale: float = 1.0,
    n_new: int = 1,
    loss: Loss | None = None,
    shuffle: bool | None = None,
    coins: Any = None,
    seed: Any = 0,
) -> BlackBoxTrace:
    """Run Algorithm 2 on the rows of `X`, visiting each once.

    The paper leaves ĥ_0 and λ open. Here ĥ_0 scores every row 0, the model is a constant until
    both classes have been seen, and λ is uniform on [0, 1].

    Args:
        learner: has ``fit(X, y, sample_weight)``, and is then a classifier or a function from rows
            to scores. It is never changed: each label refits a copy of the last accepted model,
            with weights 1/p_k scaled to mean 1. A pipeline's last step gets the weights.
        teacher: a fitted classifier, or a function from rows to scores.
        X: the rows, one for each round.
        y: their labels, any two values, of which the later in sorted order is +1; or an `Oracle`.
        pool: unlabelled rows that estimate the feedback. By default the first tenth visited.
        budget: stop after this many labels.
        keep: numbers of labels after which to keep the model, for a learning curve.
        size: stands in Δ_t for the size of the class, which a black box does not reveal.
        delta: δ in Δ_t.
        scale: multiplies Δ_t. Below 1, both backtracking and teacher updates come sooner.
        n_new: mixtures of teacher and learner tried after each label, by Eq. (13).
        loss: by default the paper's.
        shuffle: as in `simulate`.
        coins: as in `simulate`.
        seed: fixes the order, the coins and λ. The learner's own randomness is its own to fix.
    """
    T, loss, rng = count_rows(X), guarded(loss or PaperLoss()), generator(seed)
    check_count(T, "the number of rows of X", 1)
    check_count(budget := T if budget is None else budget, "budget", 0)
    check_count(size, "size", 1)
    check_count(n_new, "n_new", 0)
    check_size(scale, "scale")
    check_delta(delta)
    oracle, (rows, coins) = as_oracle(y, T), deal(T, coins, shuffle, rng)
    X, classes = take_rows(X, rows), oracle.classes or (-1, 1)
    pool = take_rows(X, np.arange(max(1, T // 10))) if pool is None else pool

    p, signs, kept = np.zeros(T), np.zeros(T, np.int8), {}
    rise, largest_term, gain = np.full((3, T), np.nan)
    backtracked, promoted = np.zeros((2, T), bool)
    t, asked, scores = 0, np.empty(0, int), np.empty(0)  # the pupil's, on the rows asked about

    pupil, guide = Pupil(learner, classes), Guide(teacher, classes, X, pool)  # Step 1
    earlier = guide  # the teacher before its last update
    upcoming = _chances(guide, pupil, X, loss, start=0)
    while t < T and len(asked) < budget:  # Step 2
        k, t = t, t + 1  # round t has entry k of each array
        p[k], score = next(upcoming)  # Step 3: Eq. (11), which `_chances` works out ahead
        if coins[k] >= p[k]:  # Steps 4 and 5
            continue
        signs[k] = ask(oracle, rows[k])  # Step 6
        asked, scores = np.append(asked, k), np.append(scores, score)
        seen, labels, weights = take_rows(X, asked), signs[asked], 1 / p[asked]

        new = pupil.refitted(seen, labels, weights)  # Step 7, by the learner's own fit
        new_scores = new(seen)
        if len(asked) > 1:  # Step 8, Eq. (12): how much worse is the new fit on the earlier labels?
            terms = (weights * (loss(new_scores, labels) - loss(scores, labels)))[:-1]
            rise[k], largest_term[k] = terms.sum() / (t - 1), abs(terms).max()
            if rise[k] > (unit := scale * radius(t - 1, size, delta)):  # else no feedback matters
                before = earlier if promoted[k - 1] else guide  # the teacher in round t − 1
                feedback = disagreement(before.on_pool, pupil(pool), loss)
                backtracked[k] = rise[k] > (1 + feedback) * unit
        if backtracked[k]:  # Step 9
            new, new_scores = pupil, scores
        pupil, scores = new, new_scores
        if len(asked) in keep:
            kept[len(asked)] = pupil.model

        if n_new:
            shares = rng.random((n_new, 1))  # Step 11: a λ for each mixture
            taught = guide.on_stream[asked]
            mixed = shares * taught + (1 - shares) * scores  # Step 12, Eq. (13)
            gains = (loss(taught, labels) - loss(mixed, labels)) @ weights / t
            gain[k] = gains.max()
            if gain[k] > (unit := scale * radius(t, size, delta)):  # else β ≤ 0
                on_pool = shares * guide.on_pool + (1 - shares) * pupil(pool)
                beta = gains - (1 + disagreement(guide.on_pool, on_pool, loss)) * unit  # Eq. (9)
                promoted[k] = beta.max() > 0
                if promoted[k]:  # Step 13: the mixture with the largest β teaches
                    earlier, guide = guide, guide.mixed(shares[beta.argmax(), 0], pupil, X, pool)
        upcoming = _chances(guide, pupil, X, loss, start=t)

    return BlackBoxTrace(  # Step 17
        rows[:t], p[:t], signs[:t] != 0, rise[:t], largest_term[:t], backtracked[:t], gain[:t],
        promoted[:t], pupil.model, kept, guide,
    )  # fmt: skip


def _chances(
    guide: Guide, pupil: Pupil, X: Any, loss: Loss, start: int
) -> Iterator[tuple[Floats, Floats]]:
    """Eq. (11) and the pupil's score in each round after `start`, a growing block at a time."""
    length = 32
    while len(block := np.arange(start, min(start + length, count_rows(X)))):
        scores = pupil(take_rows(X, block))
        yield from zip(loss.spread(guide.on_stream[block], scores), scores, strict=True)
        start, length = start + length, 2 * length
