"""The experiment of Figure 5."""

import numpy as np
import pytest

from teachal_lib.experiments import figure5
from teachal_lib.experiments.cnn import CNN
from teachal_lib.pruning import Oracle

SMALL = {
    "dataset": "digits35",
    "border": 0,
    "checkpoints": [6, 12],
    "teacher_labels": 6,
    "teacher_steps": 50,
}


def test_the_measures_of_doubt():
    votes = np.array([[50, 50, 50, 50], [50, 50, 50, -50], [1, -1, 1, -1]])
    np.testing.assert_allclose(figure5.variation_ratio(votes), [0, 0.25, 0.5])
    expected = [0, -0.25 * np.log(0.25) - 0.75 * np.log(0.75), np.log(2)]
    np.testing.assert_allclose(figure5.entropy(votes), expected, atol=1e-12)


@pytest.mark.parametrize("name", figure5.BASELINES)
def test_a_baseline_pays_once_for_each_label(name):
    X, oracle = np.random.default_rng(0).random((10, 64)), Oracle([0, 1] * 5)
    kept = figure5.baseline(name, CNN(64, steps=1), X, oracle, [3, 10], sample=8, votes=10, seed=0)
    assert (list(kept), oracle.count) == ([3, 10], 10)
    assert (kept[3](X) != kept[10](X)).all()


def test_a_run_depends_on_its_seed_alone():
    first, other, again = (
        figure5.EXPERIMENT.live("Taught", repeats=1, seed=seed, **SMALL)["Taught"]
        for seed in (0, 1, 0)
    )
    np.testing.assert_equal(first, again)
    assert first["rise"] != other["rise"]


def test_a_paid_teacher_is_randoms_network_and_its_labels_count():
    paid, random = (figure5.EXPERIMENT.live(c, repeats=2, **SMALL)[c] for c in ("Paid", "Random"))
    np.testing.assert_array_equal(paid["teacher"], random["accuracy"][:, 0])
    assert (paid["labels"] + paid["teacher_labels"] <= 12).all()


def test_more_labels_than_rows_are_refused():
    with pytest.raises(ValueError, match="checkpoints"):
        figure5.EXPERIMENT.live("Random", repeats=1, **SMALL | {"checkpoints": [1000]})


def test_cropping_keeps_the_middle():
    assert figure5.cropped(np.arange(16)[None], 1).tolist() == [[5, 6, 9, 10]]


def test_a_schedule_gives_every_label_the_same_steps():
    settings = figure5.EXPERIMENT.settings | SMALL
    fixed = figure5.run("ME", 0, **settings | {"steps": 7, "fitted": None})
    assert figure5.on_schedule("7", 0, **settings)["ME"] == fixed["accuracy"]
    assert fixed["steps"] % 7 == 0 and 0 < fixed["steps"] < 12 * 7


@pytest.mark.parametrize(
    ("case", "key", "labels"),
    [
        ("MVR", "accuracy", 25),
        ("ME", "accuracy", 25),
        ("Narrow", "accuracy", 25),
        ("Paid", "accuracy", 125),
        ("Taught", "teacher", 25),
    ],
)
def test_the_stored_curves_start_as_the_code_does(paper_data, case, key, labels):
    """Rounding differs between processors and grows with training, so only the start compares.

    It changes which rows a long-trained teacher picks, so "Paid" stands for BTAL⁺ here.
    """
    experiment = figure5.EXPERIMENT
    now = experiment.live(case, repeats=1, checkpoints=[labels])[case][key].item()
    assert now == pytest.approx(experiment.stored()[case][key].flat[0], abs=0.003)
