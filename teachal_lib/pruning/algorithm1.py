"""Algorithm 1 of the teaching paper, with its step and equation numbers.

IWAL, IWAL-D and BTAL are this one loop with the slacks of rules.py. Arrays such as `run.total`
have an entry for each candidate in H_t; run.py keeps them in step as candidates come and go.
"""

from collections.abc import Callable, Iterator

import numpy as np

from .arrays import span
from .losses import radius
from .rules import Rule
from .run import Run


def algorithm1(rule: Rule, run: Run, label: Callable[[int], int]) -> Iterator[None]:
    """Play a round at a time. `label(t)` gives y_t, and is called only when the coin says so."""
    # Step 1 is `Run(task)`: the whole class as candidates, each with a total loss of 0.
    radii = radius(np.arange(1, len(run.coins) + 1), run.size, rule.delta)  # Δ_t
    for t, coin in enumerate(run.coins, start=1):  # Step 2. A coin is uniform on [0, 1).
        run.t, run.scores = t, run.scores_in_round(t)  # h(x_t) for each candidate h
        run.radius = rule.scale * radii[t - 1]
        losses = {y: run.loss(run.scores, y) for y in (-1, +1)}
        run.spread = max(span(losses[-1]), span(losses[+1]))  # Eqs. (2) and (10)
        p = run.record_probability(rule.probability(run))  # Step 3: by default, that spread

        if coin < p:  # Steps 4 and 5: Q_t = 1 with probability p_t
            y = run.y[t - 1] = label(t)  # Step 6
            run.latest = losses[y] / p
            run.total += run.latest  # Eq. (3). The total is t·L_t(h).
            run.previous, run.leader = run.leader, run.least_total()  # Step 7: ĥ_t

            slack = run.record_slack(rule.slack(run))
            run.keep(run.total <= run.total[run.leader] + t * slack)  # Step 8: Eqs. (4), (7)

            if rule.n_new:
                self_improvement(rule, run)
        yield  # Step 16: the leader after the last round, ĥ_T, is the trace's `best`.


def self_improvement(rule: Rule, run: Run) -> None:
    """Steps 9 to 13: add mixtures of the candidates, and see whether one should teach."""
    t, asked = run.t, np.flatnonzero(run.y[: run.t])
    X, y, weights = run.X[asked], run.y[asked], 1 / run.p[asked]

    # Steps 9 and 10, Eq. (8). The paper leaves λ open. We mix two of the best candidates.
    best = run.W[run.best(rule.parents)]
    first, second, share = run.draws[t - 1].T  # three uniform numbers for each new hypothesis
    a = (first * len(best)).astype(int)  # any one of them
    b = (a + 1 + (second * (len(best) - 1)).astype(int)) % len(best)  # and any other
    mixtures = share[:, None] * best[a] + (1 - share[:, None]) * best[b]
    new = run.add(mixtures, totals=run.loss(mixtures @ X.T, y) @ weights)  # Step 13, Eq. (3)

    if run.has_teacher:  # Step 11: of those with β > 0, the one with the largest β teaches
        run.teacher_total += run.loss(run.teacher_score(), y[-1])[0] * weights[-1]
        gain = (run.teacher_total - run.total[new]) / t
        run.gain[t - 1] = gain.max()
        if gain.max() > run.radius:  # else β ≤ 0, whatever the feedback
            beta = gain - (1 + np.array([run.feedback(i) for i in new])) * run.radius  # Eq. (9)
            if beta.max() > 0:
                run.promote(new[beta.argmax()])
