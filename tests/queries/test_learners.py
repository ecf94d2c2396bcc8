import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from teachal_lib.queries import METHODS, POLICIES, CountingOracle, bounds, instances, learn
from teachal_lib.queries.learners import TWO_CLASSES_ONLY

CERTIFIED = [method for method in METHODS if method != "label_only_unchecked"]
QUICK = [method for method in CERTIFIED if method != "perceptron"]


@pytest.mark.parametrize("method", ["fast", "plain", "seed_only", "seed_only_plain", "warm"])
def test_a_sample_of_mixed_instances_is_solved_by_geometry_alone(method):
    """`teachal reproduce --only query_sweep` runs all 1,500."""
    for seed in range(40):
        problem = instances.mixed(seed)
        oracle = problem.oracle(POLICIES[seed % 4], seed)
        result = learn(problem.X, oracle, problem.n_classes, method, seed)
        np.testing.assert_array_equal(result.labels, problem.y)
        assert result.certified and result.extra_queries == 0


@pytest.mark.parametrize("method", METHODS)
def test_contract(method):
    problem = instances.slab(120, 2, 0.1)
    problem.X.flags.writeable = False
    oracle = problem.oracle()
    result = learn(problem.X, oracle, method=method, seed=3)
    again = learn(pd.DataFrame(problem.X), problem.oracle(), method=method, seed=3, record=True)
    np.testing.assert_array_equal(result.labels, problem.y)
    assert (result.n_labels, result.n_seeds) == (oracle.n_labels, oracle.n_seeds)
    assert (result.n_labels, result.n_seeds) == (again.n_labels, again.n_seeds)
    assert result.extra_queries == 0 and result.steps == []
    assert result.certified == (method != "label_only_unchecked")
    assert (result.n_seeds == 0) == (method == "label_only_unchecked")
    if method.startswith(("seed_only", "perceptron", "halving")):
        assert result.n_labels == 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        (np.empty((0, 2)), []),
        ([[1, 2]], [1]),
        (np.zeros((60, 2)), [0] * 60),
        (np.c_[np.arange(60), np.ones(60)], [1] * 60),
        (np.c_[np.arange(60), np.arange(60)], [1] * 25 + [0] * 35),
    ],
    ids=["no rows", "one row", "one place", "one class", "one line"],
)
def test_degenerate_input(method, X, y):
    result = learn(X, CountingOracle(y), method=method)
    assert result.labels.tolist() == y and result.extra_queries == 0


@pytest.mark.parametrize("method", ["fast", "plain", "seed_only"])
@pytest.mark.parametrize("scale", [1e-200, 1e200, [1e-30, 1, 1e30]])
def test_units_do_not_matter(method, scale):
    problem = instances.slab(2000, 3)
    result = learn(problem.X * scale, problem.oracle(), method=method)
    np.testing.assert_array_equal(result.labels, problem.y)
    assert result.extra_queries == 0 and result.n_labels + result.n_seeds < 400


def test_one_class_needs_no_query():
    result = learn(np.eye(3), CountingOracle([0, 0, 0]), n_classes=1)
    assert result.labels.tolist() == [0, 0, 0] and result.n_labels == result.n_seeds == 0


def test_a_class_need_not_be_separable_from_the_union_of_the_others():
    y = np.arange(3000) % 3
    X = np.random.default_rng(0).random((3000, 2)) + np.c_[1.01 * y, 0 * y]
    for method in ("fast", "plain", "seed_only"):
        result = learn(X, CountingOracle(y), 3, method)
        assert (result.labels == y).all() and result.extra_queries == 0


@pytest.mark.parametrize("method", CERTIFIED)
@pytest.mark.parametrize("flips", [3, 100])
def test_without_a_margin_labels_are_right_and_the_cost_is_reported(method, flips):
    problem = instances.slab(200, 2, 0.05)
    y = problem.y ^ (np.arange(200) < flips)
    result = learn(problem.X, CountingOracle(y, "random"), method=method)
    np.testing.assert_array_equal(result.labels, y)
    assert 0 < result.extra_queries <= min(250, result.n_labels + result.n_seeds)


def test_a_few_outliers_cost_far_less_than_labelling_everything():
    problem = instances.slab(20_000)
    y = problem.y ^ (np.arange(20_000) < 5)
    result = learn(problem.X, CountingOracle(y, "random"))
    assert (result.labels == y).all() and 0 < result.extra_queries < 300


@given(st.data(), st.sampled_from(QUICK), st.integers(1, 80), st.integers(2, 4))
def test_any_labelling_of_a_small_grid_is_recovered(data, method, n, k):
    k = 2 if method in TWO_CLASSES_ONLY else k
    X = data.draw(arrays(int, (n, 2), elements=st.integers(-3, 3), fill=st.nothing()))
    y = data.draw(arrays(int, n, elements=st.integers(0, k - 1)))
    np.testing.assert_array_equal(learn(X, CountingOracle(y), k, method).labels, y)


def test_a_margin_below_double_precision_is_still_exact():
    problem = instances.arms(3000, 3, length=1e20).distorted(10)
    for method in ("fast", "seed_only", "seed_only_plain"):
        assert (learn(problem.X, problem.oracle(), method=method).labels == problem.y).all()


def test_label_only_finds_a_hidden_outlier_only_with_its_check():
    X, y = np.zeros((5, 1)), [0, 0, 0, 0, 1]
    trusting = learn(X, CountingOracle(y), method="label_only_unchecked")
    assert not trusting.certified and trusting.n_labels == 1
    assert learn(X, CountingOracle(y), method="label_only").labels.tolist() == y


@pytest.mark.parametrize("method", QUICK)
def test_coordinates_at_the_ends_of_the_float_range(method):
    problem = instances.slab(60, 2)
    result = learn(problem.X * 1e-310, problem.oracle(), method=method)
    np.testing.assert_array_equal(result.labels, problem.y)
    with pytest.raises(ValueError, match=r"X holds a number beyond"):
        learn(problem.X * 1e308, problem.oracle(), method=method)


@pytest.mark.parametrize("policy", POLICIES)
def test_the_plain_learners_keep_their_bounds(policy):
    problem = instances.slab(5000, 3, 1e-4)
    result = learn(problem.X, problem.oracle(policy), method="plain")
    labels, seeds = bounds.two_phase(5000, 3, 1e-4)
    assert result.n_labels <= labels < 5000 and result.n_seeds <= seeds < 1000
    problem = instances.one_sided(5000, 3, 1e-3, 1e9).distorted(100)
    result = learn(problem.X, problem.oracle(policy), method="one_sided_plain")
    labels, seeds = bounds.one_sided(5000, 3, 1e-3, 100 * 3**0.5)
    assert result.n_labels <= labels < 20 and result.n_seeds <= seeds < 400
    assert (result.labels == problem.y).all() and result.extra_queries == 0


def test_recorded_steps_replay_the_run():
    problem = instances.slab(400, 2, 0.01)
    result = learn(problem.X, problem.oracle(), record=True)
    kinds = [step.kind for step in result.steps]
    assert set(kinds) == {"label", "ellipsoid", "piece", "guess", "seed", "free cut"}
    assert (kinds.count("label"), kinds.count("seed")) == (result.n_labels, result.n_seeds)
    lifted = np.c_[problem.X, np.ones(400)]
    for step in result.steps:
        assert ((step.known == problem.y) | (step.known == -1)).all()
        if step.kind == "ellipsoid":
            assert step.ellipsoid.radii(problem.X[step.rows]).max() <= 1 + 1e-9
        elif step.kind == "guess":
            guess = step
            assert (step.cuts @ step.w > 0).all()
        elif step.kind == "seed":  # a class is sought where the guess denies it
            positive = lifted[step.rows] @ guess.frame @ guess.w > 0
            assert (positive == (step.cls == guess.other)).all()
    np.testing.assert_array_equal(result.steps[-1].known, problem.y)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[0, 1], [2, np.nan]]}, "NaN.* row 1"),
        ({"X": [[np.inf, 1], [2, 3]]}, "infinity.* row 0"),
        ({"X": [1, 2]}, "shape"),
        ({"X": [["a"], ["b"]]}, "numbers"),
        ({"X": sparse.eye_array(2)}, "sparse"),
        ({"X": sparse.csr_matrix(np.eye(2))}, "sparse"),
        ({"n_classes": 1}, "pass n_classes=2"),
        ({"X": [[1j], [2]]}, "complex"),
        ({"n_classes": 0}, "n_classes"),
        ({"n_classes": 2.5}, "n_classes"),
        ({"seed": -1}, "seed"),
        ({"method": "quick"}, "method must be one of fast"),
        ({"method": "one_sided", "n_classes": 3}, "n_classes=2"),
        ({"method": "halving", "X": np.eye(2, 3)}, "2 columns"),
    ],
)
def test_bad_arguments_are_refused_before_any_query(change, message):
    oracle = CountingOracle([0, 1])
    with pytest.raises(ValueError, match=message):
        learn(**{"X": np.eye(2), "oracle": oracle} | change)
    assert oracle.n_labels == oracle.n_seeds == 0


def test_labels_in_place_of_an_oracle():
    with pytest.raises(TypeError, match="CountingOracle"):
        learn(np.eye(2), np.array([0, 1]))


@pytest.mark.parametrize(
    "call",
    [
        lambda: learn(np.eye(2), CountingOracle([0, 1]), n_classes=10**14),
        lambda: learn(np.broadcast_to(0.0, (10**11, 50)), CountingOracle([0])),
        lambda: learn(np.zeros((10**5, 2)), CountingOracle([0]), method="halving"),
        lambda: instances.slab(10**13),
        lambda: instances.cube(50),
    ],
)
def test_what_cannot_fit_is_refused_with_its_size(call):
    with pytest.raises(MemoryError, match="GB"):
        call()
