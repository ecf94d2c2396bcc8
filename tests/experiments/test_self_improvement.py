import numpy as np
import pytest

from teachal_lib.experiments.exact import tilted_lines
from teachal_lib.experiments.self_improvement import (
    History,
    held_back,
    much_to_gain,
    nothing_to_gain,
)
from teachal_lib.pruning import empirical_loss

PROBLEM, WIDE = tilted_lines(), 300


@pytest.mark.parametrize("n_new", [1, 2, 3])
def test_history_matches_a_round_by_round_transcription(n_new):
    run = History(PROBLEM, 300, 0.1, n_new, scale=0.25, n_new=n_new, parents=WIDE)
    trace, R, distance = run.trace, run.grown.risks, run.grown.distance
    L = empirical_loss(trace, trace.hypotheses, trace.X, run.t)
    teachers, promised = [PROBLEM.best], [0.0]
    for k in range(300):
        teacher, alpha = teachers[k], 0.0
        assert run.teacher[k] == teacher
        assert run.promised[k] == pytest.approx(promised[k])
        if len(new := np.flatnonzero(trace.born == k + 1)):
            beta = L[k, teacher] - L[k, new] - (1 + distance(teacher, new)) * run.radius[k]
            assert run.beta[k] == pytest.approx(beta.max())
            assert run.gains[1][k] == pytest.approx(R[teacher] - R[new])
            if beta.max() > 0:
                teacher, alpha = new[beta.argmax()], beta.max()
        teachers.append(teacher)
        promised.append(promised[k] + alpha)
    assert promised[-1] > 0


def test_the_teacher_is_pruned_for_trailing_by_more_than_the_papers_slack():
    run = History(PROBLEM, 2000, 0.1, 0, parents=WIDE)
    t = int(run.t[run.trace.dropped[run.teacher] == run.t][0])
    pair = [run.teacher[t - 1], run.trace.leader[t - 1]]
    teacher, leader = empirical_loss(run.trace, run.grown.H.take(pair), run.trace.X, t)[0]
    assert teacher - leader > (1 + run.grown.distance(*pair)) * run.radius[t - 1]
    assert run.beta[t - 1] <= 0


def test_only_the_tilted_lines_have_a_mixture_that_beats_the_first_teacher():
    lines, coin = (History(p(), 300, 0.1, 0, parents=WIDE) for p in (much_to_gain, nothing_to_gain))
    assert lines.grown.risks.min() < lines.problem.risk - 0.4
    assert coin.grown.risks.min() == coin.problem.risk


def test_a_mixture_held_back_promises_nearly_its_gain():
    t, beta, gain = held_back(50_000, 0.1, 0)
    assert t[-1] == 50_000
    assert (beta < gain).all()
    assert beta[-1] > 0.85 * gain


def test_too_short_a_run_is_refused():
    with pytest.raises(ValueError, match="rounds must be at least 3"):
        History(PROBLEM, 2, 0.1, 0)
