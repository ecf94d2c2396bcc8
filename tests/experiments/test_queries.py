import numpy as np
import pytest

from teachal_lib.experiments import queries
from teachal_lib.queries import POLICIES, bounds, instances


def test_the_stored_sweep_has_no_wrong_label_in_1500_instances():
    stored = queries.SWEEP.stored()
    wrong = np.concatenate([stored[policy]["wrong"] for policy in POLICIES])
    assert wrong[..., 0].size == 1500 and not wrong.any()


@pytest.mark.parametrize(
    ("make", "labels", "seeds"),
    [
        (lambda seed: instances.slab(seed=seed).distorted(1e6, seed), 120, 18),
        (lambda seed: instances.slab(m=20, seed=seed).distorted(1e6, seed), 200, 28),
        (lambda seed: instances.rare(seed=seed), 170, 15),
        (lambda seed: instances.arms(k=3, seed=seed), 350, 50),
    ],
)
def test_the_fast_learner_keeps_its_query_budgets(make, labels, seeds):
    runs = queries.repeat(queries.on(make), ["fast"], 15, 0)
    assert runs.labels.median() <= labels and runs.seeds.median() <= seeds
    assert runs.wrong.sum() == runs.extra.sum() == 0


def test_a_scan_varies_one_setting_and_can_exceed_its_bound():
    base, values = {"n": 300, "m": 2, "gamma": 0.01}, {"m": [2, 3], "gamma": [0.1]}
    run = queries.on(instances.slab)
    runs = queries.scan(run, ["plain", "perceptron"], base, values, 2, 0, bounds.two_phase)
    assert len(runs) == 12 and set(runs[runs.varied == "m"].gamma) == {0.01}
    shares = [queries.share_of_bound(runs, method, "seeds") for method in ("plain", "perceptron")]
    assert shares[0].at_most(1) and shares[1].mean > 1


def test_a_tail_is_in_multiples_of_the_mean_and_a_quarter_of_blind_searches_are_long():
    tail = queries.tail(instances.slab(200, 2), "plain", "far", 4, 0)
    assert len(tail["Plain"]) == 4 and tail["Plain"].mean() == pytest.approx(1)
    assert np.mean(tail["Blind search"] >= 1.5) == pytest.approx(0.25, abs=0.05)
