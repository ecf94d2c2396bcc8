"""What the widgets compute, against the library's own account of the same runs."""

import itertools
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teachal_lib import empirical_loss, widgets
from teachal_lib.queries import Adversary, instances, learn
from teachal_lib.widgets import candidates, game, guarantees, stepper
from teachal_lib.widgets.scene import pack
from tests.widgets.driving import PAGES


def values(control):
    if control.span is None:
        return st.sampled_from(control.presets)
    inside = st.integers if isinstance(control.start, int) else st.floats
    return st.sampled_from(control.span).map(type(control.start)) | inside(*control.span)


@pytest.mark.parametrize("name", PAGES)
@settings(max_examples=12)
@given(data=st.data(), seed=st.integers(0, 100))
def test_any_live_setting_gives_a_scene(name, data, seed):
    widget = getattr(widgets, name)(*[seed] * (name != "query_game"))
    chosen = {c.name: data.draw(values(c), label=c.name) for c in widget.controls}
    assert json.loads(pack(widget.draw(**chosen)))[-1]["groups"]


@pytest.mark.parametrize("name", PAGES)
def test_every_live_control_recomputes(name):
    link = getattr(widgets, name)().live()
    controls = link.answer(None)["controls"]
    start = [control["start"] for control in controls]
    opening = link.answer(start)["table"]
    for i, control in enumerate(controls):
        other = next(option for option in control["options"] if option != start[i])
        assert link.answer([*start[:i], other, *start[i + 1 :]])["table"] != opening, control


def test_presets_are_every_mix():
    controls = [widgets.Control(name, name, 0, [0, 1]) for name in "abc"]
    found = [tuple(s.values()) for s in widgets.Widget("", "", "", controls, dict).presets()]
    assert found == list(itertools.product([0, 1], repeat=3))


@pytest.mark.parametrize(
    ("name", "presets", "cause"),
    [("a", [0.1], "its start"), ("a", [0.3, 0.30001], "must differ"), ("at", [0.3], "named 'at'")],
)
def test_a_control_that_cannot_work_is_refused(name, presets, cause):
    with pytest.raises(ValueError, match=cause):
        widgets.Control(name, "Noise", 0.3, presets)


def test_live_stops_hold_the_presets_and_keep_their_type():
    whole = widgets.Control("n", "N", 3, [3, 7], (2, 9)).stops(live=True)
    assert list(whole.items()) == [(str(n), n) for n in range(2, 10)]
    real = widgets.Control("x", "X", 0, [0, 1 / 3], (0, 1)).stops(live=True)
    assert real["0.333"] == 1 / 3 and real["0.5"] == 0.5 and len(real) == 102


def test_a_displayed_widget_is_html_that_needs_nothing_else():
    data = widgets.front_page()._repr_mimebundle_()
    assert set(data) == {"text/plain", "text/html"}
    assert "<script src" not in data["text/html"]


@pytest.mark.parametrize("scale", [0.003, 0.3, 0.5, 1.0])
@pytest.mark.parametrize("name", candidates.RULES)
def test_a_rule_is_flagged_just_when_it_lacks_a_guarantee_or_has_lost_the_best(name, scale):
    side = candidates.Side(name, 0.25, 0.1, 1.0 if name == "Betting" else scale, 0, 0)
    unproved = scale < {"IWAL": 0.5, "Betting": 0, "Passive": 0}.get(name, 1)
    flags = side.heading["warning"].fields["each"]
    for t, flag, words in zip(candidates.ROUNDS, flags, side.sentences, strict=True):
        alive = side.run.trace.alive(t)
        lost = side.problem.best not in alive
        assert flag.startswith("h* lost") == ("has lost h*" in words) == lost
        assert lost or flag == "no guarantee" * unproved
        assert f"keeps {len(alive)} of" in words


@pytest.mark.parametrize("teacher", guarantees.LEANS)
@pytest.mark.parametrize("epsilon", [0.3, 1.0, 20.0])
@pytest.mark.parametrize("feedback", [0.0, 1.0])
def test_teaching_is_said_to_pay_where_the_dot_is_in_the_green(teacher, epsilon, feedback):
    drawn = widgets.bounds().draw(teacher, 64, 0.1, 1.0, epsilon, feedback)
    for group in (group.fields for group in drawn.fields["groups"]):
        green, _, dot = (mark.fields for mark in group["panels"][1].fields["marks"])
        said = ["teaching pays" in words for words in group["text"].fields["each"]]
        assert said == list(dot["y"] < green["y"][:-2])
        assert bool(group["warning"]) == (epsilon < 1)


@pytest.mark.parametrize("name", ["IWAL", "IWAL-D", "BTAL", "Teacher-free"])
def test_losses_are_those_of_equation_3_and_candidates_lie_under_the_slack(name):
    run = candidates.Side(name, 0.1, 0.1, 1.0, 30, 1).run
    X, early = run.problem.X[run.stream[0]], run.rounds <= 3000
    losses = run.losses()
    expected = empirical_loss(run.trace, run.problem.H, X, run.rounds[early])
    np.testing.assert_allclose(losses[early], expected)
    gaps = np.where(run.alive, losses, np.nan)
    assert (np.nanmax(gaps, 1) - np.nanmin(gaps, 1) <= run.latest(run.trace.slack)).all()
    assert (run.alive.sum(axis=1) == run.seen(run.trace.n_candidates)).all()


def test_a_stopped_run_is_the_start_of_the_whole_run():
    run = candidates.Side("Betting", 0.1, 0.1, 1.0, 0, 1).run
    np.testing.assert_array_equal(run.until(100).p, run.trace.p[:100])


@pytest.mark.parametrize("teacher", guarantees.LEANS)
def test_btal_is_stuck_with_its_teachers_risk_and_generation_is_not(teacher):
    risk, theta, epsilon, runs = guarantees.measure(teacher, 64, 0.1, 0)
    assert 1 <= theta < np.inf
    assert runs[3].risk[-1] == pytest.approx(risk)
    assert risk < runs[9].risk[-1] <= risk + epsilon
    assert runs[13].risk[-1] < runs[9].risk[-1]


@pytest.mark.parametrize("method", ["plain", "fast"])
def test_the_drawn_version_space_holds_just_the_lines_that_pass_the_cuts(method):
    slab = instances.slab(250, 2, 0.01)
    steps = learn(slab.X, slab.oracle(), method=method, record=True).steps
    guesses = [step for step in steps if step.kind == "guess" and len(step.cuts)]
    assert len(guesses) > 3
    for guess in guesses:
        corners = stepper.version_space(guess)
        lines = (2 * guess.cls - 1) * np.c_[np.ones(len(corners)), -corners]
        least = (guess.cuts @ np.linalg.solve(guess.frame, lines.T)).min(axis=0)
        on_frame = np.isclose(np.abs(corners).max(axis=1), stepper.CHART.max())
        assert (least > -1e-9).all() and (on_frame | (least < 1e-9)).all()
        a, b = corners.T, np.roll(corners, -1, axis=0).T
        assert (a[0] * b[1] - a[1] * b[0] > -1e-12).all()  # it holds the true boundary, (0, 0)


@given(st.integers(1, 2), st.integers(2, 6), st.randoms(use_true_random=False))
def test_the_games_table_answers_as_the_adversary_does(chains, length, rng):
    adversary, state = Adversary(chains + 1, length), ((1, length),) * chains
    while moves := list(game.outcomes(state)):
        query, state, answer = rng.choice(moves)
        rows = [chain * length + height - 1 for chain, height in query.points(length)]
        if query.kind == 0:
            assert adversary.label(*rows) == answer
        else:
            row = adversary.seed(rows, query.kind - 1)
            assert answer == (None if row is None else row // length)
        assert state == tuple(zip(adversary.low, adversary.high, strict=True))
    assert adversary.bits == 0


def test_best_play_lies_between_the_lower_bound_and_binary_search():
    for length in range(2, 7):
        halvings = np.ceil(np.log2(length))
        assert game.best_play((length,)) == halvings
        assert Adversary(3, length).lower_bound <= game.best_play((length, length)) <= 2 * halvings
