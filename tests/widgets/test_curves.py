"""What `beside` says and marks, against the numbers that it was given."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from teachal_lib.widgets import Band, Control, Curves, beside
from teachal_lib.widgets.scene import pack

X, NAN, INF = [1, 2, 3, 4], np.nan, np.inf


def drawn(curves, **options):
    scene = beside("", "", [], lambda: curves, x="t", y="y", **options).draw()
    assert json.loads(pack(scene))
    return scene.fields["text"][0].strip(), scene.fields["groups"][0].fields["panels"][0].fields


def past(plot):
    marks = [mark.fields for mark in plot["marks"]]
    return {x for mark in marks if mark.get("label") == "past the bound" for x in mark["x"]}


@pytest.mark.parametrize(
    ("curves", "words"),
    [
        (Curves(X, [1, 3, 2, 1], 4),
         "The observation is never above the bound (closest: 3 against 4, at t = 2)."),
        (Curves(X, [1, 5, 5, 1], 4), "The observation is above the bound from t = 2 to 3."),
        (Curves(X, [5, 1, 1, 5], 4),
         "The observation is above the bound in places from t = 1 to 4."),
        (Curves([4, 3, 2, 1], [1, 3, 3, 3], floor=2),
         "The observation is below the lower bound at t = 4."),
        (Curves(X, [[1, 1, 1, 5], [1, 1, 1, 1]], 4), "1 of 2 runs goes above the bound, at t = 4."),
        (Curves(X, [[1, 2, NAN, 1], [0, 0, 0, 0]], [INF, 8, 1, 8], vacuous=9),
         "None of 2 runs goes above the bound (closest: 2 against 8, at t = 2). "
         "The bound is vacuous at t = 1."),
        (Curves(X, 0.1 + 0.2, 0.3),
         "The observation is never above the bound (closest: 0.3 against 0.3, at t = 1)."),
        (Curves(X, Band(3, 5, 6), 4),
         "The estimate is above the bound from t = 1 to 4, but never its whole interval."),
        (Curves(X, Band([3, 5, 3, 3], 5, 6), 4), "The whole interval is above the bound at t = 2."),
        (Curves(X, {"a": 1, "b": 3}, {"a": 0.5, "b": 3}),
         "a: the observation is above the bound from t = 1 to 4. "
         "b: the observation is never above the bound (closest: 3 against 3, at t = 1)."),
        (Curves(X, NAN, {"Lemma 7": 1}, note="So."),
         "There is nothing to compare with Lemma 7. So."),
    ],
)  # fmt: skip
@pytest.mark.parametrize("log", ["", "xy"])
def test_the_caption(curves, words, log):
    assert drawn(curves, log=log)[0] == words


@given(st.integers(0, 10**6), st.sampled_from([1, 3, 30]), st.floats(-1, 5), st.booleans())
def test_caption_and_marks_agree_with_the_numbers(seed, runs, level, lower):
    x, rows = np.arange(1, 31), np.random.default_rng(seed).normal(size=(runs, 30))
    beyond = rows < -level if lower else rows > level
    words, plot = drawn(Curves(x, rows, floor=-level) if lower else Curves(x, rows, level))
    assert past(plot) == set(x[beyond.any(axis=0)])
    assert ("never" in words or "None" in words) == (not beyond.any())
    assert runs == 1 or not beyond.any() or words.startswith(f"{beyond.any(axis=1).sum()} of ")


def test_a_long_curve_is_thinned_but_keeps_its_spike():
    y = np.zeros(50_000)
    y[31_415] = 2
    _, plot = drawn(Curves(np.arange(50_000), y, 1))
    line = plot["marks"][0].fields
    assert len(line["y"]) < 500 and line["y"].max() == 2 and past(plot) == {31_415}


def test_all_presets_share_the_y_axis_and_are_computed_once():
    calls = []

    def compute(top):
        calls.append(top)
        return Curves(X, 0, top)

    widget = beside("", "", [Control("top", "", 1, [1, 9])], compute, x="t", y="y")
    plots = [widget.draw(**s).fields["groups"][0].fields["panels"][0] for s in widget.presets()]
    assert [plot.fields["y"].fields["high"] for plot in plots] == [pytest.approx(9.36)] * 2
    assert calls == [1, 9]


@pytest.mark.parametrize(
    ("curves", "cause"),
    [
        (Curves(X, [1, 2], 1), "observed has shape"),
        (Curves(X, 1, np.ones((2, 4))), "bound has shape"),
        (Curves(X, 1), "a bound or a floor"),
        (Curves([NAN], 1, 1), "finite"),
        (Curves([0, 1], 1, 1), "logarithmic"),
    ],
)
def test_bad_curves_are_refused(curves, cause):
    with pytest.raises(ValueError, match=cause):
        drawn(curves, log="x")
