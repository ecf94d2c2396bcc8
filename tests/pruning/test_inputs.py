"""Awkward input works, and bad input gets an error that names the argument."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.special import expit, log_expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.tree import DecisionTreeClassifier

from teachal_lib import (
    BTAL,
    IWAL,
    IWALD,
    Betting,
    Hinge,
    Hyperplanes,
    Models,
    Oracle,
    Scores,
    Teacher,
    Thresholds,
    risks,
    simulate,
)  # fmt: skip

rng = np.random.default_rng(0)
X = np.column_stack([rng.random((400, 2)), np.ones(400)])  # with a constant column
y = np.where(X[:, 0] > 0.5, 1, -1)
H = Hyperplanes.random(50, 3)


def spoilt(value):
    copy = X.copy()
    copy[7, 1] = value
    return copy


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: simulate(IWAL(), H, spoilt(np.nan), y), "X holds NaN or infinity, first in row 7"),
        (lambda: simulate(IWAL(), H, spoilt(np.inf), y), "X holds NaN or infinity"),
        (lambda: simulate(IWAL(), H, [["a", "b", "c"]] * 400, y), "X must hold numbers"),
        (lambda: simulate(IWAL(), H, csr_array(X), y), "X is sparse"),
        (lambda: simulate(IWAL(), H, X, y, engine="fast"), "engine must be"),
        (lambda: simulate(IWAL(), H, X[:, :2], y), "X has 2 columns"),
        (lambda: simulate(IWAL(), H, X[:0], y), "X has no rows"),
        (lambda: simulate(IWAL(), H, X, y[1:]), "X has 400 rows, but y has 399"),
        (lambda: simulate(IWAL(), H, X, np.ones(400)), "y must have two classes, but has 1"),
        (lambda: simulate(IWAL(), H, X, np.arange(400)), "y must have two classes, but has 400"),
        (lambda: simulate(IWAL(), H, X, np.where(y > 0, 1, np.nan)), "y has missing"),
        (lambda: simulate(IWAL(), H, X, ["a", None] * 200), "y has missing"),
        (lambda: simulate(IWAL(), H, X, pd.array([1, pd.NA, 0, 1] * 100)), "y has missing"),
        (lambda: simulate(IWAL(), H, X, y, coins=np.zeros(3)), "coins must hold 400"),
        (lambda: simulate(IWAL(), H, X, y, coins=np.full(400, -1)), "coins must hold 400"),
        (lambda: simulate(IWAL(), H, X, y, budget=-1), "budget"),
        (lambda: simulate(IWAL(), H, X, y, loss=Hinge(1)), "bound"),
        (lambda: simulate(IWALD(100 * X), H, X, y, loss=Hinge(40)), "bound"),
        (lambda: simulate(IWALD(spoilt(np.nan)), H, X, y), "pool holds NaN"),
        (lambda: simulate(IWALD(X[:0]), H, X, y), "pool is empty"),
        (lambda: simulate(IWAL(n_new=1), Scores(X - 0.5), np.arange(400), y), "n_new"),
        (lambda: simulate(IWAL(), Scores(X - 0.5), X, y), "X must list row numbers"),
        (lambda: Teacher(H[0], X[:, :2]), "pool"),
        (lambda: Oracle([0, 1, 2], (0, 1)), "y holds 2"),
        (lambda: Hyperplanes(np.empty((0, 3))), "W is empty"),
        (lambda: Hyperplanes([1.0, 2.0]), "W must have shape"),
        (lambda: Thresholds([]), "cuts is empty"),
        (lambda: Models([]), "models is empty"),
        (lambda: Models([LogisticRegression()]), "fitted"),
        (lambda: Scores(X), "subtract 0.5"),
        (lambda: risks(Models([lambda X: X[:, 0]]), X, y), "subtract 0.5"),
        (lambda: risks(Models([lambda X: X - 1]), X, y), "one score for each row"),
        (lambda: simulate(IWAL(), H, X, y, seed=-1), "seed"),
        (lambda: IWAL(delta=0), "delta"),
        (lambda: IWALD(X, delta=1), "delta"),
        (lambda: Betting(delta=np.nan), "delta"),
        (lambda: Betting(n_new=1), "n_new"),
        (lambda: IWAL(scale=-1), "scale"),
    ],
)
def test_bad_values(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_bad_types():
    for rule, hypotheses, message in [
        (IWAL, H, "rule"),
        (IWAL(), H.W, "H"),
        (BTAL(H[0]), H, "teacher"),
    ]:
        with pytest.raises(TypeError, match=f"^{message} must"):
            simulate(rule, hypotheses, X, y)


def test_what_cannot_fit_is_refused_with_its_size():
    with pytest.raises(MemoryError, match=r"would need [\d,.]+ GB"):
        simulate(IWAL(n_new=10**9), H, X, y)
    with pytest.raises(MemoryError, match="GB"):
        Hyperplanes.random(10**12, 10)


@pytest.mark.parametrize("names", [("no", "yes"), (False, True), (0, 1), (1.5, 2.5)])
def test_any_two_labels_and_any_index(names):
    index = rng.integers(0, 50, 400)
    frame, labels = (
        pd.DataFrame(X, index),
        pd.Series([names[v > 0] for v in y.tolist()], index[::-1]),
    )
    a = simulate(BTAL(Teacher(H[0], X[:40]), scale=0.1), H, X, y)
    b = simulate(BTAL(Teacher(H[0], frame[:40]), scale=0.1), H, frame, labels)
    assert np.array_equal(a.signs, b.signs) and np.array_equal(a.dropped, b.dropped)


def test_inputs_are_left_alone():
    rows, labels, W = X.copy(), y.copy(), H.W.copy()
    simulate(BTAL(Teacher(H[0], rows), scale=0.1, n_new=1), H, rows, labels)
    assert np.array_equal(rows, X) and np.array_equal(labels, y) and np.array_equal(W, H.W)
    assert rows.flags.writeable


def test_fitted_models_are_a_class_under_the_zero_one_loss():
    words = np.where((y > 0) ^ (rng.random(400) < 0.2), "yes", "no")
    models = [m.fit(X[:99], words[:99]) for m in (LogisticRegression(), DecisionTreeClassifier())]
    errors = [1 - model.score(X, words) for model in models]
    np.testing.assert_allclose(risks(Models(models), X, words), errors)
    with pytest.raises(ValueError, match="y has the labels"):
        risks(Models(models), X, y)


def test_a_model_is_judged_by_what_it_predicts():
    tuned = FixedThresholdClassifier(LogisticRegression(), threshold=0.9).fit(csr_array(X), y)
    assert risks(Models([tuned]), csr_array(X), y) == pytest.approx(1 - tuned.score(X, y))


@pytest.mark.parametrize("seed", range(3))
def test_the_coins_differ_from_rows_drawn_with_the_same_seed(seed):
    x, cuts = np.random.default_rng(seed).random(3000), Thresholds(np.linspace(0, 1, 21), 4)
    assert 10 in simulate(Betting(delta=0.01), cuts, x, x > 0.5, seed=seed).survivors


def margins():
    return y[:, None] + np.random.default_rng(1).normal(size=(400, 3)) * [0.5, 1, 2]


@pytest.mark.parametrize("column", range(3))
@pytest.mark.parametrize(("scale", "cut"), [(expit, 0.5), (log_expit, np.log(0.5))])
def test_a_column_on_another_scale_is_named_and_can_be_cut(column, scale, cut):
    mixed, rows = margins(), np.arange(400)
    mixed[:, column] = scale(mixed[:, column])
    functions, cuts = [lambda r, j=j: mixed[r, j] for j in range(3)], cut * np.eye(3)[column]
    for make in (partial(Scores, mixed), partial(Models, functions)):
        with pytest.raises(ValueError, match=f"column {column} of"):
            risks(make(), rows, y)
        assert np.array_equal(risks(make(cut=cuts), rows, y), risks(Scores(margins()), rows, y))


def test_whole_tables_on_another_scale_are_refused():
    for table in (log_expit(margins()), 100 * expit(margins()), 1 + (margins() > 0)):
        with pytest.raises(ValueError, match="would always predict one class"):
            Scores(table)


def test_constant_models_predictions_and_one_sided_margins_are_scores():
    table = np.c_[margins(), np.ones(400), -np.ones(400), y > 0, 5 + y, -5 + y]
    assert len(Scores(table)) == 8
