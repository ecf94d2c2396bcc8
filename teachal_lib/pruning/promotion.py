"""A teacher update by betting: this book's own, in place of the test of Eq. (9).

notebooks/beyond/promotion.ipynb has the proof.
"""

from itertools import count

import numpy as np

from ..checks import check_count, check_delta
from .arrays import Floats, Ints, take_rows
from .trace import Trace

FIRST_DUEL = 64  # earlier leaders are seldom worth a share of δ
LARGEST_STAKE = 0.9  # below 1, so that no label takes the whole wealth


def promotions(trace: Trace, teacher: int, *, delta: float | None = None) -> Ints:
    """The teacher's index after each round, if a leader must win a bet to replace it.

    With probability 1 − δ every promotion lowers the risk, provided that the rows are independent
    draws and the first `teacher`, and any pool of the rule, were chosen without them. No entry
    depends on a later round.

    The leader challenges the teacher after round 64, or after a promotion, and again whenever the
    number of rounds has doubled. The n-th challenger is promoted once its wealth reaches
    n(n + 1)/δ, which ends all open duels. `delta` is by default the rule's.
    """
    delta = trace.rule.delta if delta is None else delta
    check_delta(delta)
    check_count(teacher, "teacher", 0)
    if teacher >= (size := np.count_nonzero(trace.born == 0)):
        raise ValueError(f"teacher must index the initial class of {size:,}; got {teacher}")
    rounds = len(trace.p)
    teachers, duels, start = np.full(rounds, teacher), count(1), FIRST_DUEL
    while start < rounds:
        end, winner = rounds + 1, teacher
        while start < min(end, rounds):
            if (challenger := int(trace.leader[start - 1])) != teacher:
                n = next(duels)
                wealth = log_wealth(payoffs(trace, teacher, challenger), start)
                won = 1 + np.flatnonzero(wealth >= np.log(n * (n + 1) / delta))
                if len(won) and won[0] < end:
                    end, winner = int(won[0]), challenger
            start *= 2
        teachers[end - 1 :] = teacher = winner
        start = end
    return teachers


def payoffs(trace: Trace, teacher: int, challenger: int) -> Floats:
    """Each round's estimate of R(teacher) − R(challenger): at least −1, and never biased up.

    Within the candidates' hull it is the weighted difference of their losses. Outside it, p may be
    less than the challenger can lose. That much is then charged, and refunded if the label comes.
    """
    scores = trace.hypotheses.take([teacher, challenger]).scores(take_rows(trace.X, trace.rows))
    minus, plus = (trace.loss(scores, y) @ [1, -1] for y in (-1, 1))
    worst = np.minimum(minus, plus)
    charge = np.where(worst < -trace.p, worst, 0)
    seen = np.where(trace.signs > 0, plus, minus) - charge
    return charge + np.divide(seen, trace.p, out=np.zeros_like(seen), where=trace.queried)


def log_wealth(payoff: Floats, start: int) -> Floats:
    """log Π(1 + λZ) after each round, over the payoffs Z that come after round `start`.

    The stake λ is ΣZ/ΣZ² over all earlier rounds, which nearly maximises the growth on them.
    """
    total, squares = (np.append(0, terms.cumsum()[:-1]) for terms in (payoff, payoff**2))
    stake = np.divide(total, squares, out=np.zeros_like(total), where=squares > 0)
    stake[:start] = 0
    return np.log1p(stake.clip(0, LARGEST_STAKE) * payoff).cumsum()
