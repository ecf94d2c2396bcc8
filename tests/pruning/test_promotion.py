from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from teachal_lib.experiments.self_improvement import much_to_gain
from teachal_lib.pruning import BTAL, Hyperplanes, Oracle, Passive, promotions, simulate
from teachal_lib.pruning.promotion import FIRST_DUEL, payoffs

PROBLEM = replace(much_to_gain(), H=Hyperplanes.random(6, 2, norm=8, seed=3))


def run(seed, rounds=1500, scale=1.0):
    return PROBLEM.run(BTAL(PROBLEM.teacher(), n_new=1, scale=scale), rounds, seed)[0]


def round_by_round(trace, teacher, delta):
    """The rule as its page states it, seeing one round at a time."""
    teachers, duels, opened, due = [], [], 0, FIRST_DUEL
    for t in range(1, len(trace.p) + 1):
        for duel in duels:
            past, payoff = duel["payoffs"][: t - 1], duel["payoffs"][t - 1]
            stake = np.clip(past.sum() / (past @ past), 0, 0.9) if past.any() else 0
            duel["wealth"] *= 1 + stake * payoff
        if won := [d for d in duels if d["wealth"] >= d["n"] * (d["n"] + 1) / delta]:
            teacher, duels, due = won[0]["challenger"], [], t
        if t == due:
            due, leader = 2 * t, trace.leader[t - 1]
            if leader != teacher:
                opened += 1
                terms = payoffs(trace, teacher, leader)
                duels.append({"n": opened, "challenger": leader, "wealth": 1, "payoffs": terms})
        teachers.append(teacher)
    return teachers


@pytest.mark.parametrize("seed", range(4))
def test_promotions_match_the_rule_played_round_by_round(seed):
    trace = run(seed)
    worst = int(PROBLEM.risks.argmax())
    teachers = promotions(trace, worst, delta=0.3)
    assert teachers.tolist() == round_by_round(trace, worst, 0.3)
    steps = np.diff(replace(PROBLEM, H=trace.hypotheses).risks[teachers])
    assert steps.max() == 0
    assert steps.min() < 0


@pytest.mark.parametrize("p", [0, 0.01, 0.3, 1])
def test_payoffs_are_bounded_and_never_biased_up_whatever_the_query_probability(p):
    X, H = np.linspace(-1, 1, 41)[:, None], Hyperplanes([[5, 1], [-2, 0.5]])
    passive = simulate(Passive(), H, X, Oracle(np.ones(41), classes=(-1, 1)))

    def payoff(sign, pair):
        return payoffs(replace(passive, p=np.full(41, p), signs=np.full(41, sign)), *pair)

    for y, pair in product((-1, 1), ((0, 1), (1, 0))):
        difference = H.loss(H.take(pair).scores(X[passive.rows]), y) @ [1, -1]
        skipped = payoff(0, pair)
        assert skipped.min() >= -1
        if p == 0:
            assert (skipped <= difference).all()
        else:
            assert payoff(y, pair).min() >= -1
            assert p * payoff(y, pair) + (1 - p) * skipped == pytest.approx(difference)


def test_a_short_run_keeps_its_teacher():
    trace = run(0, rounds=FIRST_DUEL)
    assert promotions(trace, 2).tolist() == [2] * FIRST_DUEL


@pytest.mark.parametrize(
    ("teacher", "delta", "message"),
    [(6, 0.1, "initial class of 6; got 6"), (-1, 0.1, "teacher"), (0, 1.5, "delta")],
)
def test_bad_arguments_are_named(teacher, delta, message):
    trace = run(0, rounds=20)
    with pytest.raises(ValueError, match=message):
        promotions(trace, teacher, delta=delta)
