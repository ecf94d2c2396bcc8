import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_moons
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier, StackingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from teachal_lib import data
from teachal_lib.applied.classifier import PILOT, ActiveClassifier, opinions

X, Y = make_moons(6000, noise=0.2, random_state=0)
TRAIN, TEST = slice(4000), slice(4000, None)
QUICK = [LogisticRegression(), GaussianNB()]


@parametrize_with_checks([ActiveClassifier()])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_estimator_checks(estimator, check):
    check(estimator)


def test_unread_labels_change_nothing():
    first = ActiveClassifier(budget=50).fit(X[TRAIN], Y[TRAIN])
    flipped = 1 - Y[TRAIN]
    flipped[first.queried_] = Y[first.queried_]
    second = ActiveClassifier(budget=50).fit(X[TRAIN], flipped)
    assert len(set(first.queried_)) == len(first.queried_) == 50
    assert np.array_equal(first.queried_, second.queried_)
    assert np.array_equal(first.decision_function(X[TEST]), second.decision_function(X[TEST]))


def test_a_stage_is_fixed_before_its_rows():
    first = ActiveClassifier(QUICK, budget=90, shuffle=False).fit(X[TRAIN], Y[TRAIN])
    start = first.blends_[2].rows
    moved = np.vstack([X[:start], X[start:4000] + 0.3])
    second = ActiveClassifier(QUICK, budget=90, shuffle=False).fit(moved, Y[TRAIN])
    assert np.array_equal(first.stages_[2].candidates.W, second.stages_[2].candidates.W)
    assert not np.array_equal(first.queried_, second.queried_)
    assert np.all(np.diff(first.queried_) > 0)
    assert first.queried_[PILOT] >= 400  # the pilot and the pool stay out of the stream


def test_chosen_labels_beat_as_many_random_ones():
    active = ActiveClassifier(budget=64).fit(X[TRAIN], Y[TRAIN]).score(X[TEST], Y[TEST])
    passive = [
        ActiveClassifier(budget=64).fit(X[i : i + 64], Y[i : i + 64]).score(X[TEST], Y[TEST])
        for i in (0, 100, 200)
    ]
    assert active > max(0.955, np.mean(passive))


def test_each_leader_is_within_its_bound():
    excesses, bounds = [], []
    for seed in range(8):  # drawing with replacement makes the table's errors the true ones
        learner = ActiveClassifier(QUICK, budget=400, refit=False).fit(*data.draw(X, Y, 5000, seed))
        for stage in learner.stages_:
            Z = opinions(stage.leader.models, learner.scaler_.transform(X))
            errors = ((stage.candidates.scores(Z) > 0) != Y[:, None]).mean(axis=0)
            own = np.mean((stage.leader(learner.scaler_.transform(X)) > 0) != Y)
            excesses.append(own - errors.min())
            bounds.append(stage.excess)
        assert 1 - learner.score(X, Y) == pytest.approx(own)
    assert max(excesses) > 0
    assert np.all(np.array(excesses) <= bounds)
    assert min(bounds) < 0.1


def test_sorted_text_labels():
    order = np.argsort(Y[TRAIN])
    names = np.array(["no", "yes"])
    learner = ActiveClassifier(QUICK, budget=200).fit(X[order], names[Y[order]])
    assert learner.score(X[TEST], names[Y[TEST]]) > 0.8
    assert np.array_equal(list(learner.staged_predict(X[TEST]))[-1], learner.predict(X[TEST]))


def test_the_pilot_goes_on_until_it_has_both_classes():
    y = np.arange(4000) >= 40
    learner = ActiveClassifier(QUICK, budget=45, shuffle=False).fit(X[TRAIN], y)
    assert learner.blends_[0].labels == 41
    with pytest.warns(UserWarning, match="all 30 labels were of one class"):
        learner.set_params(budget=30).fit(X[TRAIN], y)
    assert not learner.predict(X[TEST]).any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 0}, "budget must"),
        ({"delta": 1}, "delta must"),
        ({"estimators": []}, "1 to 6 classifiers"),
        ({"estimators": GaussianNB()}, "must list"),
        ({"estimators": [LogisticRegression(tol=-1)], "budget": 30}, "'tol' parameter"),
        ({"estimators": [LinearSVC()]}, "predict_proba"),
        ({"budget": 10, "refit": False}, "the pilot took all 10"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        ActiveClassifier(**options).fit(X, Y)


def test_no_budget_reads_every_label():
    for budget in (None, 300, 999):
        learner = ActiveClassifier(QUICK, budget=budget).fit(X[:300], Y[:300])
        assert sorted(learner.queried_) == list(range(300)) and learner.stages_
        assert learner.blends_[-1].models[1].class_count_.sum() == 300


def test_a_model_gets_the_users_columns_and_labels():
    frame = pd.DataFrame({"x": X[:, 0], "side": np.where(X[:, 1] > 0.25, "up", "down")})
    frame.index, labels = frame.index[::-1], np.array(["no", "yes"])[Y]
    columns = make_column_transformer((OneHotEncoder(), ["side"]), ("passthrough", ["x"]))
    model = make_pipeline(columns, LogisticRegression(class_weight={"no": 2, "yes": 1}))
    learner = ActiveClassifier([model], budget=60).fit(frame, labels)
    model.fit(frame.iloc[learner.queried_], labels[learner.queried_])
    np.testing.assert_allclose(
        learner.decision_function(frame), model.predict_proba(frame) @ [-1, 1]
    )
    assert learner.score(frame, labels) > 0.8


def test_a_model_of_counts_reads_a_list_of_texts():
    texts = [f"{'good' if label else 'bad'} film{i % 7}" for i, label in enumerate(Y[:300])]
    model = make_pipeline(CountVectorizer(), MultinomialNB())
    assert ActiveClassifier([model], budget=40).fit(texts, Y[:300]).score(texts, Y[:300]) == 1


class ZeroOrOne(GaussianNB):
    def fit(self, X, y):
        if set(y) != {0, 1}:
            raise ValueError("the labels must be 0 and 1")
        return super().fit(X, y)


def test_a_model_that_takes_only_0_and_1_gets_them():
    names = np.array(["no", "yes"])
    named = ActiveClassifier([ZeroOrOne()], budget=40).fit(X, names[Y])
    plain = ActiveClassifier([GaussianNB()], budget=40).fit(X, Y)
    assert np.array_equal(named.predict(X), names[plain.predict(X)])


@pytest.mark.parametrize(
    "model",
    [
        CalibratedClassifierCV(LinearSVC()),
        KNeighborsClassifier(25),
        StackingClassifier([("a", QUICK[0])]),
    ],
)
@pytest.mark.filterwarnings("ignore:The least populated class")
def test_a_model_survives_few_labels(model):
    rare = X[:, 0] > 1.9
    learner = ActiveClassifier([model], budget=60).fit(X, rare)
    assert min(np.bincount(rare[learner.queried_[:PILOT]], minlength=2)) < 5
    assert learner.score(X, rare) > 1 - rare.mean() / 2


def test_a_model_that_needs_more_labels_waits_for_them():
    wide = np.random.default_rng(0).normal(size=(2000, 12)) + 2 * Y[:2000, None]
    learner = ActiveClassifier([QuadraticDiscriminantAnalysis()], budget=150).fit(wide, Y[:2000])
    assert learner.score(wide, Y[:2000]) > 0.9
    with pytest.raises(ValueError, match="could not be fitted to 16 labels"):
        learner.set_params(budget=16).fit(wide, Y[:2000])


def test_a_model_is_seeded_unless_it_has_a_seed():
    models = [make_pipeline(RandomForestClassifier(3)), RandomForestClassifier(3, random_state=7)]
    first, second = (ActiveClassifier(models, budget=32).fit(X, Y) for _ in range(2))
    assert np.array_equal(first.decision_function(X), second.decision_function(X))
    assert first.blends_[-1].models[1].random_state == 7 and models[0][0].random_state is None


@pytest.mark.parametrize("models", [None, [LogisticRegression()]])
def test_sparse_rows(models):
    rows = sparse.coo_array(X)
    assert ActiveClassifier(models, budget=32).fit(rows, Y).score(rows, Y) > 0.8
