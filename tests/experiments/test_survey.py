from dataclasses import replace

import numpy as np
import pytest

from teachal_lib.experiments.exact import duel, noisy_thresholds
from teachal_lib.experiments.survey import Survey, earlier, leads, repeat, stated_radius
from teachal_lib.pruning import IWAL, PaperLoss, Thresholds, radius

PROBLEM = replace(noisy_thresholds(7, 0.2), H=Thresholds(np.linspace(0, 1, 7), 8), loss=PaperLoss())
RULE = IWAL(scale=0.03)  # prunes within a few rounds, and sometimes wrongly
SETTING = PROBLEM, RULE, 50, 8, 3


def test_every_array_matches_a_round_by_round_transcription():
    survey, R = Survey(*SETTING), PROBLEM.risks
    assert 0 < survey.lost.sum() < 8
    for run, (trace, _) in enumerate(repeat(*SETTING)):
        for k in range(50):
            alive, leader = trace.alive(k), trace.leader[k]
            expected = [
                (survey.size, len(alive)),
                (survey.worst_risk, R[alive].max()),
                (survey.leader_risk, R[leader]),
                (survey.feedback, PROBLEM.distance(leader, PROBLEM.best)),
                (survey.spent, np.count_nonzero(trace.signs[: k + 1])),
            ]
            for array, value in expected:
                assert array[run, k] == pytest.approx(value, abs=1e-12)
        assert survey.lost[run] == (PROBLEM.best not in trace.survivors)
        assert survey.labels[run] == trace.queried.sum()


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_a_lead_is_the_mean_label_up_to_the_round_that_ends_the_duel(order):
    problem = duel(0.5)
    setting = replace(problem, H=problem.H.take(np.array(order))), IWAL(scale=0.3), 400, 5, 0
    for lead, (trace, _) in zip(leads(*setting), repeat(*setting), strict=True):
        end = trace.dropped.max()
        assert 0 < end < 400
        assert lead[:end] == pytest.approx(trace.signs[:end].cumsum() / np.arange(1, end + 1))
        assert np.isnan(lead[end:]).all()


def test_the_stated_radius_is_the_learners():
    assert stated_radius(1, 2, 0.1) == pytest.approx(np.sqrt(2 * np.log(160)))
    t = np.geomspace(1, 1e9, 30).astype(int)
    assert stated_radius(t, 10_000, 0.05) == pytest.approx(radius(t, 10_000, 0.05))


def test_earlier_shifts_each_run_by_a_round():
    assert earlier(np.array([[1, 2, 3], [4, 5, 6]]), 9).tolist() == [[9, 1, 2], [9, 4, 5]]


@pytest.mark.parametrize(("rounds", "runs"), [(1, 5), (10, 0)])
def test_empty_surveys_are_refused(rounds, runs):
    with pytest.raises(ValueError, match=f"rounds={rounds} and runs={runs}"):
        Survey(PROBLEM, RULE, rounds, runs, 0)
