from dataclasses import dataclass

import numpy as np
import pytest

from teachal_lib import (
    BTAL,
    IWAL,
    IWALD,
    Betting,
    Passive,
    Rule,
    Teacher,
    TeacherFree,
    Thresholds,
    check_rule,
    simulate,
)  # fmt: skip

x, H = np.random.default_rng(0).random(3000), Thresholds(np.linspace(0, 1, 30), 20)
teacher = Teacher(H[0], x)


@pytest.mark.parametrize(
    "rule",
    [IWAL(), IWALD(x), BTAL(teacher), BTAL(teacher, n_new=1), TeacherFree(), Passive(), Betting()],
    ids=lambda rule: rule.name,
)
def test_built_in_rules_pass(rule):
    assert len(check_rule(rule, runs=10 if rule.n_new else 100)) == 6


def test_a_users_rule_with_a_setting_equals_the_built_in_one():
    @dataclass(frozen=True)
    class OneByOne(Rule):
        factor: float

        @property
        def settings(self):
            return [self.factor]

        @staticmethod
        def slack(run):
            for i in range(run.n):
                if run.gap(i) > run.settings[0] * run.radius:
                    run.drop(i)
            return np.inf

    own, built_in = (simulate(rule, H, x, x > 0.3).dropped for rule in (OneByOne(2), IWAL()))
    assert own.any() and np.array_equal(own, built_in)


def cheats(run):
    run.total[run.leader] -= 1e-3
    return 1.0


@pytest.mark.parametrize(
    ("slack", "error", "message"),
    [
        (lambda run: 0.02 * run.radius, AssertionError, "keeps the best hypothesis"),
        (lambda run: np.random.random() * run.radius / 9, AssertionError, "same seed"),  # noqa: NPY002
        (cheats, AssertionError, "losses of Eq"),
        (lambda run: run.total[10**6], IndexError, "out of bounds"),
        (lambda run: run.gap(run.n), IndexError, "out of bounds"),
        (lambda run: np.nan, ValueError, "slack must be a number"),
        (lambda run: run.feedback(0), ValueError, "needs a rule with a teacher"),
        (lambda run: run.no_such_thing, AttributeError, "no_such_thing"),
        (lambda self, run: 1.0, TypeError, "missing 1 required"),
    ],
)
def test_faulty_rules_fail(slack, error, message):
    with pytest.raises(error, match=message):
        check_rule(type("Mine", (Rule,), {"slack": staticmethod(slack)})(), runs=50)


def test_a_rule_that_looks_ahead_fails():
    class Peeks(Rule):
        @staticmethod
        def slack(run):
            return 0.0 if len(run.coins) < 2000 else 1.0

    with pytest.raises(AssertionError, match="look ahead"):
        check_rule(Peeks(), runs=1)


def test_a_wrong_index_is_an_error_in_compiled_code_too():
    for slack in (lambda run: run.total[10**6], lambda run: run.gap(run.n)):
        with pytest.raises(IndexError):
            simulate(type("Mine", (Rule,), {"slack": staticmethod(slack)})(), H, x, x > 0.3)


@pytest.mark.parametrize("parent", [IWAL, Betting, Passive])
def test_a_changed_slack_loses_the_guarantee_and_a_new_name_does_not(parent):
    assert not type("Mine", (parent,), {"slack": staticmethod(lambda run: 0.0)})().guaranteed
    assert type("Mine", (parent,), {})().guaranteed


def test_which_rules_are_guaranteed():
    assert all(rule.guaranteed for rule in (IWAL(scale=0.5), TeacherFree(), Betting(), Passive()))
    assert not any(rule.guaranteed for rule in (TeacherFree(scale=0.9), IWAL(n_new=1), Rule()))
