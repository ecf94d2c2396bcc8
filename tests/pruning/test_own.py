"""Whatever a researcher overrides is honoured, by whichever loop can."""

import sys
from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from teachal_lib import (
    BTAL,
    IWAL,
    Betting,
    Hyperplanes,
    Hypotheses,
    Loss,
    Oracle,
    Rule,
    Scores,
    Teacher,
    TeacherFree,
    Thresholds,
    ZeroOne,
    btal_plus,
    excess_bound,
    risks,
    simulate,
)  # fmt: skip
from teachal_lib.pruning import Learner, named_rule, simulation

rng = np.random.default_rng(0)
x = rng.random(1500)
y = np.where((x > 0.5) ^ (rng.random(1500) < 0.1), 1, -1)
H = Thresholds(np.linspace(0, 1, 21), 30)
FACTOR = 1.0


def same(a, b):
    return np.array_equal(a.signs, b.signs) and np.array_equal(a.dropped, b.dropped)


class Logistic(Loss):
    def __call__(self, scores, y):
        return 1 / (1 + 2 * np.exp(y * scores))


def test_a_loss_from_scratch():
    assert same(simulate(Betting(), H, x, y, loss=Logistic()), simulate(Betting(), H, x, y))


def test_a_rule_may_bring_its_loss():
    rule = type("Mine", (IWAL,), {"loss": ZeroOne()})()
    assert same(simulate(rule, H, x, y), simulate(IWAL(), H, x, y, loss=ZeroOne()))


def test_a_misnamed_probability_is_refused():
    for name in ("probabilty", "query_probability"):
        with pytest.raises(TypeError, match="did you mean probability"):
            type("Mine", (IWAL,), {name: lambda self, run: 1})()


def test_an_overridden_loss():
    class Halved(ZeroOne):
        def __call__(self, scores, y):
            return super().__call__(scores, y) / 2

    assert risks(H, x, y, Halved()) == pytest.approx(risks(H, x, y, ZeroOne()) / 2)


def test_a_loss_that_rises_somewhere_gets_all_of_equation_2():
    class Bump(Loss):
        def __call__(self, scores, y):
            return 1.0 * (abs(scores) < 1)

    assert simulate(IWAL(), H, [0.5, 0.5], [0, 1], loss=Bump()).p.tolist() == [1, 1]


@pytest.mark.parametrize("formula", [lambda s: s**2, lambda s: 0.5, lambda s: s * np.nan])
def test_a_loss_outside_the_unit_interval_is_refused(formula):
    loss = type("Mine", (Loss,), {"__call__": lambda self, scores, y: formula(scores)})()
    with pytest.raises(ValueError, match=r"Mine must give a number in \[0, 1\]"):
        risks(H, x, y, loss)
    with pytest.raises(ValueError, match=r"Mine must give a number in \[0, 1\]"):
        btal_plus(LogisticRegression(), H[10], x[:, None], y, loss=loss)


def test_a_query_probability():
    class Floored(Betting):
        def probability(self, run):
            return max(run.spread, 0.3)

    trace = simulate(Floored(), H, x, y)
    assert trace.p.min() == 0.3 and not Floored().guaranteed
    with pytest.raises(ValueError, match="Betting as it is"):
        excess_bound(trace)
    with pytest.raises(ValueError, match="between 0 and 1"):
        simulate(type("Mine", (IWAL,), {"probability": lambda self, run: 2})(), H, x, y)


def test_an_oracle_is_asked_once_for_each_query_and_needs_no_table():
    class Person(Oracle):
        def label(self, i):
            asked.append(i)
            return y[i]

    asked, oracle = [], Person()
    trace = simulate(Betting(), H, x, oracle)
    assert asked == trace.rows[trace.queried].tolist() and oracle.count == len(asked)
    assert same(trace, simulate(Betting(), H, x, y))
    with pytest.raises(ValueError, match=r"answer -1 or \+1"):
        simulate(IWAL(), H, x, type("Mine", (Oracle,), {"label": lambda self, i: 0})())


def test_btal_plus_shuffles_and_asks_about_rows_of_x():
    class Mean:
        def fit(self, X, y, sample_weight):
            self.cut = X.mean()

        def __call__(self, X):
            return 30 * (X - self.cut)

    order = y.argsort()
    trace = btal_plus(Mean(), H[10], x[order], y[order], budget=20)
    assert set(y[order][trace.rows[trace.queried]]) == {-1, 1}
    assert trace.model.cut == pytest.approx(x[order][trace.rows[trace.queried]].mean())


@pytest.mark.parametrize("engine", ["plain", "compiled"])
def test_a_class_of_hypotheses(engine):
    class Cuts(Hypotheses):
        def __len__(self):
            return 21

        def scores(self, X):
            return X[:, None] - H.cuts

    own, built_in = (
        simulate(BTAL(Teacher(G[10], x)), G, x, y, loss=ZeroOne(), engine=engine)
        for G in (Cuts(), H)
    )
    assert own.dropped.any() and same(own, built_in)


@pytest.mark.parametrize(
    ("kind", "given", "X"),
    [(Hyperplanes, H.W, x), (Scores, 3 * H.scores(x), np.arange(1500))],
    ids=["hyperplanes", "scores"],
)
def test_overridden_scores(kind, given, X):
    class Opposite(kind):
        def scores(self, X):
            return -super().scores(X)

    errors = risks(H, x, y, ZeroOne())
    assert risks(Opposite(given), X, y, ZeroOne()) == pytest.approx(1 - errors)
    assert risks(Opposite(given).take([3]), X, y, ZeroOne()) == pytest.approx(1 - errors[3])


def test_overridden_feedback():
    class Silent(Teacher):
        def feedback(self, h, loss=None):
            return 1.0

    assert same(simulate(BTAL(Silent(H[10], x)), H, x, y), simulate(IWAL(), H, x, y))


def test_a_slack_is_compiled_if_it_can_be_and_else_runs_as_it_is(monkeypatch):
    @dataclass(frozen=True)
    class Method(Rule):
        factor: float

        def slack(self, run):
            return self.factor * run.radius

    class Masked(Rule):
        @staticmethod
        def slack(run):
            run.drop(run.gap(np.arange(run.n)) > 2 * run.radius)
            return np.inf

    expected = simulate(IWAL(), H, x, y)
    assert same(simulate(Method(2), H, x, y), expected)
    assert same(simulate(Masked(), H, x, y, engine="plain"), expected)
    monkeypatch.delattr(simulation, "algorithm1")
    assert same(simulate(Masked(), H, x, y), expected)


def test_a_changed_global_is_seen(monkeypatch):
    class Global(Rule):
        @staticmethod
        def slack(run):
            return FACTOR * run.radius

    assert same(simulate(Global(), H, x, y), simulate(TeacherFree(), H, x, y))
    monkeypatch.setattr(sys.modules[__name__], "FACTOR", 2.0)
    assert same(simulate(Global(), H, x, y), simulate(IWAL(), H, x, y))


def test_a_setting_that_would_have_no_effect_is_refused():
    with pytest.raises(TypeError, match="sets scale where it has no effect"):
        type("Mine", (IWAL,), {"scale": 0.5})()


@pytest.mark.parametrize("loss", [None, Logistic()])
def test_labels_may_arrive_one_at_a_time(loss):
    learner, answers = Learner(Betting(), H, x[:200], seed=0, loss=loss), np.zeros(200, np.int8)
    while learner.t < 200:
        answers[learner.t] = y[learner.t]
        learner.play(answers)
    assert same(learner.trace(), simulate(Betting(), H, x[:200], y[:200], shuffle=False))


def test_a_rule_from_a_file(tmp_path):
    file = tmp_path / "my rules.py"
    file.write_text("from teachal_lib import IWALD\nclass Mine(IWALD): pass")
    rule = named_rule(f"{file}:Mine with generation", pool=x, teacher=None, delta=0.2, n_new=2)
    assert (rule.name, rule.delta, rule.n_new) == (
        "Mine with generation",
        0.2,
        2,
    ) and rule.pool is x
    for name, message in [
        (f"{file}:Other", "It has .*Mine"),
        ("no.py:A", "no file"),
        ("a", "IWAL-D"),
    ]:
        with pytest.raises(ValueError, match=message):
            named_rule(name)
    file.write_text("1 / 0")
    with pytest.raises(ValueError, match="failed with ZeroDivisionError"):
        named_rule(f"{file}:Mine")
