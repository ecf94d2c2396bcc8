from dataclasses import replace

import numpy as np
import pytest

from teachal_lib.experiments.exact import Problem, duel, lopsided, noisy_thresholds, tilted_lines
from teachal_lib.pruning import IWAL, Hyperplanes, PaperLoss, Thresholds, ZeroOne, risks


@pytest.mark.parametrize("seed", range(3))
def test_quantities_match_their_definitions(seed):
    rng = np.random.default_rng(seed)
    X, positive = rng.random((7, 2)), rng.random(7)
    problem = Problem(X, positive, Hyperplanes.random(12, 2, norm=4, seed=seed), PaperLoss())
    scores = np.array([problem.H[i](X) for i in range(12)])
    loss = 1 / (1 + 2 * np.exp(scores[..., None] * [1, -1]))  # hypothesis, input, label
    chance = np.column_stack([positive, 1 - positive]) / 7
    R = (loss * chance).sum(axis=(1, 2))
    apart = np.abs(loss - loss[R.argmin()])
    rho = (apart * chance).sum(axis=(1, 2))
    radii = np.r_[rho[rho > 0], np.linspace(0.001, 1, 200)]
    theta = max(apart[rho <= r].max(axis=(0, 2)).mean() / r for r in radii)

    assert problem.risks == pytest.approx(R)
    assert problem.epsilons == pytest.approx(apart.max(axis=2).mean(axis=1))
    assert problem.rhos == pytest.approx(rho)
    assert problem.theta == pytest.approx(theta)


def test_thresholds_have_their_textbook_values():
    problem = noisy_thresholds(41, 0.1)
    assert (problem.risk, problem.theta) == pytest.approx((0.1, 2))
    assert problem.risks == pytest.approx(0.1 + 0.8 * problem.epsilons)


def test_theta_is_finite_under_the_hinge_and_zero_for_one_hypothesis():
    assert 1 <= tilted_lines().theta < np.inf
    assert Problem(np.ones((1, 1)), np.ones(1), Thresholds([0]), ZeroOne()).theta == 0


@pytest.mark.parametrize("epsilon", [0, 0.05, 0.3, 1])
def test_the_teacher_is_the_only_best_of_its_class(epsilon):
    whole = noisy_thresholds(41, 0.1)
    taught, distance = whole.teaching_class(epsilon)
    assert distance == pytest.approx(min(epsilon, 0.75))
    assert taught.risk == pytest.approx(0.1 + 0.8 * distance)
    assert np.isclose(taught.risks, taught.risk).sum() == 1
    feedback = [taught.teacher().feedback(taught.H[i], ZeroOne()) for i in range(len(taught.H))]
    assert feedback == pytest.approx(taught.epsilons)


@pytest.mark.parametrize("problem", [noisy_thresholds(), tilted_lines(), duel(0.3, 4), lopsided()])
def test_streams_have_the_exact_risks(problem):
    X, y = problem.draw(100_000, seed=1)
    assert risks(problem.H, X, y, problem.loss) == pytest.approx(problem.risks, abs=0.006)


def test_a_burst_inverts_the_first_labels_only():
    problem = noisy_thresholds()
    product = problem.draw(9)[1] * replace(problem, burst=4).draw(9)[1]
    assert product.tolist() == [-1] * 4 + [1] * 5


def test_a_stream_with_one_label_runs():
    problem = replace(noisy_thresholds(), positive=np.zeros(32))
    assert set(problem.run(IWAL(), 20)[0].signs) == {-1}


@pytest.mark.parametrize("make", [noisy_thresholds, tilted_lines])
@pytest.mark.parametrize("bad", [{"size": 1}, {"noise": 0.5}, {"noise": -0.1}])
def test_bad_settings_are_named(make, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        make(**bad)


@pytest.mark.parametrize("inputs", [1, 4])
def test_a_duel_has_the_risks_that_its_edge_says(inputs):
    problem = duel(0.3, inputs)
    assert problem.risks * inputs == pytest.approx([0.65, 0.35])
    assert (problem.distance(0, 1), problem.theta) == pytest.approx((1 / inputs, 1))


@pytest.mark.parametrize(("edge", "inputs"), [(0, 1), (1.1, 1), (0.5, 0)])
def test_impossible_duels_are_refused(edge, inputs):
    with pytest.raises(ValueError, match=f"edge={edge} and inputs={inputs}"):
        duel(edge, inputs)


def test_the_lopsided_duel_misleads_every_wrong_weighting():
    problem = lopsided()
    y = 2 * problem.positive - 1
    wins, p = [1, -1] @ problem.loss(problem.scores, y), problem.loss.spread(*problem.scores)
    assert (wins.mean(), np.mean(wins * p)) == pytest.approx((0.05, -0.13))
    assert np.mean(wins / p) == pytest.approx(0.5)
    for label in (1, -1):  # a learner that takes p for this label alone never sees some wins
        seen = np.ptp(problem.loss(problem.scores, label), axis=0) > 0
        assert np.mean(wins * seen) == pytest.approx(-0.1)
