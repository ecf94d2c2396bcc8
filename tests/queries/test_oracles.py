from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from teachal_lib.queries import METHODS, CountingOracle, OracleError, instances, learn

PROBLEM = instances.slab(1000, 3)


def faulty(**queries):
    honest = PROBLEM.oracle("first")
    return SimpleNamespace(**{"label": honest.label, "seed": honest.seed} | queries)


def test_policies_and_counts():
    y, depth, rows = [0, 1, 1, 1, 1], [9, 2, 1, 3, 8], [3, 2, 1, 0]
    for policy, answer in {"first": 1, "shallow": 2, "far": 3}.items():
        assert CountingOracle(y, policy, depth=depth).seed(rows, 1) == answer
    oracle = CountingOracle(y, "random")
    assert {oracle.seed(rows, 1) for _ in range(50)} == {1, 2, 3}
    assert oracle.seed([1, 2], 0) is None and oracle.seed([], 0) is None
    assert oracle.label(4) == 1
    assert (oracle.n_labels, oracle.n_seeds) == (1, 52)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CountingOracle(["a", "b"]), "integer classes"),
        (lambda: CountingOracle([0, np.nan]), "integer classes"),
        (lambda: CountingOracle([-1, 1]), "from 0"),
        (lambda: CountingOracle([0], "last"), "policy"),
        (lambda: CountingOracle([0], "far"), "needs depth"),
        (lambda: CountingOracle([0]).label(-1), "row numbers"),
        (lambda: CountingOracle([0]).seed([True], 0), "row numbers"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("method", ["fast", "plain", "seed_only", "one_sided"])
@pytest.mark.parametrize("answer", [-1, 1000, 1.0, True, "3", np.array([1, 2])])
def test_a_seed_that_is_no_row(method, answer):
    with pytest.raises(OracleError, match="outside the asked set"):
        learn(PROBLEM.X, faulty(seed=lambda rows, cls: answer), method=method)


@pytest.mark.parametrize("method", ["fast", "plain", "seed_only", "one_sided"])
def test_a_seed_of_the_right_class_from_outside_the_set(method):
    oracle = faulty(seed=lambda rows, cls: int(np.argmax(PROBLEM.y == cls)))
    with pytest.raises(OracleError, match="outside the asked set"):
        learn(PROBLEM.X, oracle, method=method)


@pytest.mark.parametrize("answer", [2, -1, None, np.nan, "0"])
def test_a_label_that_is_no_class(answer):
    with pytest.raises(OracleError, match="integer from 0 to 1"):
        learn(PROBLEM.X, faulty(label=lambda i: answer))


@pytest.mark.parametrize("method", ["fast", "plain", "warm", "one_sided"])
@pytest.mark.parametrize(
    "lie",
    [
        {"seed": lambda rows, cls: None},
        {"seed": lambda rows, cls: int(rows[0])},
        {"label": lambda i: 1 - int(PROBLEM.y[i])},
    ],
    ids=["finds nothing", "ignores the class", "swaps the classes"],
)
def test_an_oracle_that_contradicts_itself(method, lie):
    for seed in range(5):
        with pytest.raises(OracleError, match="contradicts itself"):
            learn(PROBLEM.X, faulty(**lie), method=method, seed=seed)


def test_an_oracle_may_overwrite_the_indices_it_is_given():
    def seed(rows, cls):
        answer = PROBLEM.oracle().seed(rows, cls)
        rows[:] = 0
        return answer

    np.testing.assert_array_equal(learn(PROBLEM.X, faulty(seed=seed)).labels, PROBLEM.y)


def own(y):
    """An oracle that does not say how many classes it has."""
    honest = CountingOracle(y)
    return SimpleNamespace(label=honest.label, seed=honest.seed)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("classes", [(0, 1, 2), (1, 2, 2), (0, 2, 1)])
def test_a_class_too_many_is_an_error(method, classes):
    X, y = np.c_[np.arange(90), np.arange(90) % 7], np.repeat(classes, [44, 1, 45])
    oracle = CountingOracle(y)
    with pytest.raises(ValueError, match="pass n_classes=3"):
        learn(X, oracle, method=method)
    assert oracle.n_labels == oracle.n_seeds == 0
    if method != "label_only_unchecked":  # which asks for no seed
        with pytest.raises(OracleError, match="n_classes=2"):
            learn(X, own(y), method=method)


@given(
    st.sampled_from([method for method in METHODS if method != "perceptron"]),
    st.sampled_from([own, CountingOracle]),
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.sampled_from([0, 0, 1, 1, 2, 7]))),
)
def test_certified_labels_are_right_whatever_the_classes(method, oracle, rows):
    table = np.array(rows, int).reshape(-1, 3)
    try:
        result = learn(table[:, :2], oracle(table[:, 2]), method=method)
    except ValueError as error:
        assert table[:, 2].max() > 1 and "n_classes" in str(error)
    else:
        assert not result.certified or (result.labels == table[:, 2]).all()


@pytest.mark.parametrize("method", ["fast", "seed_only", "one_sided", "label_only"])
def test_an_oracle_that_does_not_count_its_classes_costs_one_seed_and_the_certificate(method):
    oracle = own(PROBLEM.y)
    unsure = learn(PROBLEM.X, oracle, method=method)
    oracle.n_classes = 2
    sure = learn(PROBLEM.X, oracle, method=method)
    assert (unsure.n_labels, unsure.n_seeds) == (sure.n_labels, sure.n_seeds + 1)
    assert sure.certified and not unsure.certified
    np.testing.assert_array_equal(unsure.labels, PROBLEM.y)


def test_a_single_class_is_checked_too():
    with pytest.raises(OracleError, match="n_classes=1"):
        learn(np.eye(3), own([0, 1, 0]), n_classes=1)


def test_an_oracle_may_refuse_a_class_that_it_lacks():
    oracle = faulty(seed=lambda rows, cls: PROBLEM.oracle().seed(rows, [0, 1][cls]))
    np.testing.assert_array_equal(learn(PROBLEM.X, oracle).labels, PROBLEM.y)
