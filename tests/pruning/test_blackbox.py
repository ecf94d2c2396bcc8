"""BTAL⁺ against Algorithm 2 written out row by row."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from teachal_lib.pruning import Oracle, ZeroOne, btal_plus, scorer
from teachal_lib.pruning.arrays import generator


class Ridge:
    """Weighted least squares. On each number of labels in `slips` it returns the opposite."""

    def __init__(self, slips=()):
        self.slips = slips

    def fit(self, X, y, sample_weight):
        A = np.c_[X, np.ones(len(X))]
        self.w = np.linalg.solve(A.T * sample_weight @ A + np.eye(3), A.T * sample_weight @ y)
        self.w *= -8 if len(y) in self.slips else 8
        return self

    def __call__(self, X):
        return X @ self.w[:-1] + self.w[-1]


def problem(seed, rows=150):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 2))
    return X, np.where(X[:, 0] + 0.2 * rng.normal(size=rows) > 0, 1, -1), rng.random(rows)


def good(X):
    return 6 * np.asarray(X)[:, 0]


def poor(X):
    return 3 * X[:, 1] - X[:, 0]


def constant(score):
    return lambda X: np.full(len(X), float(score))


def mixture(share, h, g):
    return lambda X: share * h(X) + (1 - share) * g(X)


def transcription(slips, teacher, X, y, coins, pool, size, scale, n_new, seed):
    def loss(h, X, y):
        return 2 / (1 + np.exp(-np.log1p(np.exp(-y * h(X))))) - 1

    def spread(h, g, X):
        return np.maximum(*(abs(loss(h, X, y) - loss(g, X, y)) for y in (-1, 1)))

    def L(h, t):
        k = [k for k in asked if k < t]
        return np.sum(loss(h, X[k], y[k]) / np.array(p)[k]) / t

    def slack(teacher, h, t):
        radius = scale * np.sqrt(2 / t * np.log(2 * t * (t + 1) * size**2 / 0.1))
        return (1 + spread(teacher, h, pool).mean()) * radius

    rng = generator(seed)
    h, teachers, p, asked, backtracked, promoted = constant(0), {1: teacher}, [], [], [], []
    for t in range(1, len(X) + 1):
        teacher = teachers[t + 1] = teachers[t]
        p.append(spread(teacher, h, X[[t - 1]])[0])
        if coins[t - 1] >= p[-1]:
            continue
        asked.append(t - 1)
        weights = 1 / np.array(p)[asked]
        new = constant(y[t - 1])
        if len(set(y[asked])) == 2:
            new = Ridge(slips).fit(X[asked], y[asked], weights / weights.mean())
        if t > 1 and L(new, t - 1) > L(h, t - 1) + slack(teachers[t - 1], h, t - 1):
            backtracked.append(t - 1)
        else:
            h = new
        mixtures = [mixture(rng.random(), teacher, h) for _ in range(n_new)]
        betas = [L(teacher, t) - L(g, t) - slack(teacher, g, t) for g in mixtures]
        if max(betas, default=0) > 0:
            teachers[t + 1] = mixtures[np.argmax(betas)]
            promoted.append(t - 1)
    return p, asked, backtracked, promoted, h, teachers[len(X) + 1]


@pytest.mark.parametrize(
    ("teacher", "slips", "rows", "scale", "n_new", "runs", "fires"),
    [
        (good, (), 600, 1, 1, 2, (False, False)),
        (poor, range(50, 600, 5), 600, 1, 2, 2, (True, True)),  # both, at the paper's own Δ_t
        (poor, range(3, 150, 3), 150, 0.3, 0, 2, (True, False)),
        (poor, range(3, 40, 2), 40, 0.2, 3, 30, (True, True)),
        (lambda X: -good(X), range(3, 10), 10, 0.2, 3, 70, (True, True)),  # in successive rounds
    ],
)
def test_matches_the_transcription(teacher, slips, rows, scale, n_new, runs, fires):
    backtracks = promotions = 0
    for seed in range(runs):
        X, y, coins = problem(seed, rows)
        oracle = Oracle(y)
        same = dict(coins=coins, pool=X[:20], size=1, scale=scale, n_new=n_new, seed=seed)
        trace = btal_plus(Ridge(slips), teacher, X, oracle, **same)
        p, asked, backtracked, promoted, h, last = transcription(slips, teacher, X, y, **same)
        np.testing.assert_allclose(trace.p, p, atol=1e-9)
        assert np.flatnonzero(trace.queried).tolist() == asked
        assert np.flatnonzero(trace.backtracked).tolist() == backtracked
        assert np.flatnonzero(trace.promoted).tolist() == promoted
        np.testing.assert_allclose(trace.model(X), h(X), atol=1e-6)
        np.testing.assert_allclose(trace.teacher(X), last(X), atol=1e-6)
        assert oracle.count == len(asked)
        backtracks, promotions = backtracks + len(backtracked), promotions + len(promoted)
    assert (backtracks > 0, promotions > 0) == fires


def test_labels_that_were_not_asked_for_make_no_difference():
    X, y, _ = problem(0)
    trace = btal_plus(Ridge(), good, X, y, shuffle=False)
    again = btal_plus(Ridge(), good, X, np.where(trace.queried, y, -y), shuffle=False)
    assert not trace.queried.all()
    np.testing.assert_array_equal(again.p, trace.p)


def test_a_kept_model_is_the_one_that_a_smaller_budget_returns():
    X, y, _ = problem(0)
    trace = btal_plus(Ridge(), good, X, y, budget=12, keep=[8, 500])
    assert (trace.queried.sum(), trace.queried[-1], list(trace.kept)) == (12, True, [8])
    np.testing.assert_array_equal(trace.kept[8].w, btal_plus(Ridge(), good, X, y, budget=8).model.w)
    assert len(btal_plus(Ridge(), good, X, y, budget=0).p) == 0


@pytest.mark.parametrize(
    "learner",
    [
        LogisticRegression(),
        SVC(),
        GaussianNB(),
        DecisionTreeClassifier(random_state=0),
        make_pipeline(StandardScaler(), LogisticRegression()),
    ],
    ids=lambda learner: type(learner).__name__,
)
def test_scikit_learn_learners_with_a_frame_and_text_labels(learner):
    X, y, _ = problem(1, 400)
    X, y = pd.DataFrame(X, columns=["a", "b"], index=range(400, 0, -1)), np.where(y > 0, "y", "n")
    teacher = RandomForestClassifier(5, random_state=0).fit(X, y)
    trace = btal_plus(learner, teacher, X, y, budget=30)
    assert not hasattr(learner, "classes_")
    asked, weights = trace.rows[trace.queried], 1 / trace.p[trace.queried]
    keyword = ("logisticregression__" if hasattr(learner, "steps") else "") + "sample_weight"
    refit = clone(learner).fit(X.iloc[asked], y[asked], **{keyword: weights / weights.mean()})
    np.testing.assert_array_equal(scorer(trace.model)(X), scorer(refit)(X))
    assert set(trace.model.predict(X)) == {"y", "n"}


def test_sparse_rows_give_the_same_run():
    X, y, _ = problem(0)
    teacher = LogisticRegression().fit(X, y)
    dense, thin = (
        btal_plus(LogisticRegression(), teacher, rows, y, budget=10)
        for rows in (X, sparse.csr_array(X))
    )
    np.testing.assert_allclose(thin.p, dense.p, atol=1e-6)


def test_the_zero_one_loss_gets_past_the_first_class():
    X, _, _ = problem(0)
    y = np.sign(X[:, 0])
    trace = btal_plus(Ridge(), good, X, y, loss=ZeroOne())
    assert set(trace.p) == {0, 1}
    assert np.mean(np.sign(trace.model(X)) == y) > 0.9


def test_a_stream_of_one_class_gives_a_constant():
    X, _, _ = problem(0, 20)
    trace = btal_plus(LogisticRegression(), good, X, Oracle([1] * 20, classes=(-1, 1)))
    assert (trace.model(X) > 0).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"learner": KNeighborsClassifier()}, "sample_weight"),
        ({"teacher": LogisticRegression()}, "fitted"),
        ({"teacher": GaussianNB().fit([[0, 0], [1, 1]], ["a", "b"])}, "y has the labels"),
        ({"teacher": constant(np.nan)}, "NaN"),
        ({"teacher": lambda X: np.zeros(3)}, "3 scores for 150 rows"),
        ({"X": np.zeros((5, 2))}, "5 rows"),
        ({"pool": np.zeros((0, 2))}, "pool"),
        ({"coins": [0.5]}, "coins"),
        ({"budget": -1}, "budget"),
        ({"size": 0}, "size"),
        ({"n_new": 0.5}, "n_new"),
        ({"scale": -1}, "scale"),
        ({"delta": 1}, "delta"),
    ],
)
def test_bad_input_is_refused_before_a_label_is_spent(change, message):
    X, y, _ = problem(0)
    oracle = Oracle(y)
    with pytest.raises((TypeError, ValueError), match=message):
        btal_plus(**{"learner": Ridge(), "teacher": good, "X": X, "y": oracle, **change})
    assert oracle.count == 0
