import numpy as np
import pytest

from teachal_lib import (
    IWAL,
    Hinge,
    Hyperplanes,
    PaperLoss,
    Teacher,
    Thresholds,
    ZeroOne,
    disagreement,
    radius,
    rho,
    risks,
    simulate,
)


def test_the_papers_loss_is_the_printed_one():
    scores = np.linspace(-30, 30, 2001)
    for y in (1, -1):
        np.testing.assert_allclose(
            PaperLoss()(scores, y), 1 / (1 + 2 * np.exp(y * scores)), rtol=1e-13
        )
        printed = 2 / (1 + np.exp(-np.log(1 + np.exp(-y * scores)))) - 1
        np.testing.assert_allclose(PaperLoss()(scores, y), printed, atol=1e-14)
    np.testing.assert_allclose(PaperLoss()([-1e300, 1e300], 1), [1, 0], atol=1e-200)


def test_hinge_and_zero_one():
    assert Hinge(3)([-3, 0, 1, 3], 1).tolist() == [1, 0.25, 0, 0]
    assert ZeroOne()([-1, 0, 1], [[1], [-1]]).tolist() == [[1, 1, 0], [0, 0, 1]]
    with pytest.raises(ValueError, match="exceeds the bound"):
        Hinge(3)(3.1, 1)
    with pytest.raises(ValueError, match="y must hold"):
        ZeroOne()(1, 0)


@pytest.mark.parametrize("loss", [PaperLoss(), Hinge(10), ZeroOne()])
def test_equal_scores_have_no_spread_at_all(loss):
    scores = np.random.default_rng(0).uniform(-10, 10, 999)
    assert not loss.spread(scores, scores).any()
    assert not simulate(IWAL(), Thresholds([0]), scores, scores > 0, loss=loss).p.any()


def test_equations_1_and_5():
    a, b, y = [2, 0], [3, -2], [1, 1]  # the losses differ by 0 and 2/4 at +1, by 1/4 and 1/4 at −1
    assert disagreement(a, b, Hinge(3)) == (1 / 4 + 2 / 4) / 2
    assert rho(a, b, y, Hinge(3)) == (0 + 2 / 4) / 2
    assert disagreement(a, b, Hinge(3), weights=[1, 0]) == 1 / 4


def test_radius():
    assert radius(1, 1, 4 / np.e**2) == pytest.approx(2)
    assert radius(np.array([10**10]), 10**6, 0.1) == pytest.approx(1.2386e-4, rel=1e-3)


def test_risks_and_feedback():
    rng = np.random.default_rng(0)
    H, X, y = Hyperplanes.random(70, 3), rng.random((300, 3)), rng.choice([-1, 1], 300)
    np.testing.assert_allclose(risks(H, X, y), PaperLoss()(H.scores(X), y[:, None]).mean(0))
    teacher = Teacher(H[3], X)
    assert teacher.feedback(H[3]) == 0 < teacher.feedback(H[4]) <= 1


def test_random_hyperplanes_fill_the_ball():
    norms = np.linalg.norm(Hyperplanes.random(4000, 2, norm=2).W, axis=1)
    assert norms.max() <= 2 and np.mean(norms < 1) == pytest.approx(1 / 8, abs=0.02)
