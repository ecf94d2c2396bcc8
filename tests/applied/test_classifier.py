import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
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


def test_sorted_text_labels_without_a_budget():
    order = np.argsort(Y[TRAIN])
    names = np.array(["no", "yes"])
    learner = ActiveClassifier(QUICK).fit(X[order], names[Y[order]])
    assert len(learner.queried_) < 800
    assert learner.blends_[-1].rows == 4000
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
        ({"budget": 0}, "'budget' parameter"),
        ({"delta": 1}, "'delta' parameter"),
        ({"estimators": []}, "1 to 6 classifiers"),
        ({"estimators": [LinearSVC()]}, "predict_proba"),
        ({"budget": 10, "refit": False}, "the pilot took all 10"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        ActiveClassifier(**options).fit(X, Y)
