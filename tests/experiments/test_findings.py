import numpy as np
import pytest

from teachal_lib.evidence import Gap
from teachal_lib.experiments import findings
from teachal_lib.experiments.store import Results


def results(arrays):
    cases = {"case": {key: np.array(values) for key, values in arrays.items()}}
    return Results("toy", {}, [4, 7], {}, {}, cases)


def test_rules_are_compared_where_every_run_of_both_has_a_value():
    runs = {
        "A/curve": np.array([[9, 5, 1, 0], [9, 6, np.nan, np.nan]]),
        "B/curve": np.array([[9, 8, 7, 6], [9, 9, 8, 7]]),
    }
    assert findings.lead(runs, "curve", "A", "B") == Gap(3, 0)
    assert findings.lead(runs, "curve", "B", "A") == Gap(-3, 0)


@pytest.mark.parametrize(
    ("values", "ordered", "first"),
    [((7, 8, 9), 1, 1), ((7, 9, 8), 0, 1), ((8, 9, 7), 0, 0), ((9, 9, 9), 0, 0)],
)
def test_several_leads_are_clear_only_if_all_are(values, ordered, first):
    runs = {f"{n}/curve": np.full((3, 1), v) for n, v in zip("ABC", values, strict=True)}
    assert findings.lead(runs, "curve", "A", "B", "C").clear == ordered
    assert findings.lead(runs, "curve", "A", over=["B", "C"]).clear == first


def test_a_mean_curve_stops_with_the_shortest_run_and_ends_at_the_mean_end():
    arrays = {
        "by_label": [[1, 2], [1, 2]],
        "a/b.py:A/error_by_label": [[4, 3], [6, np.nan]],
        "a/b.py:A/error": [2, 6],
        "a/b.py:A/labels": [3, 1],
    }
    frame = findings.mean_curves(results(arrays), "error_by_label", ["a/b.py:A"])
    assert frame.to_numpy().tolist() == [
        ["case", "A (yours)", 1, 5, 1, False],
        ["case", "A (yours)", 2, 4, 2, True],
    ]


def test_a_frame_has_each_value_with_its_place():
    arrays = {
        "by_label": [[1, 8], [1, 8]],
        "A/error_by_label": [[0.4, 0.3], [0.2, 0.1]],
        "A/labels": [10, 20],
        "grid": np.arange(12).reshape(2, 3, 2),
    }
    frame = results(arrays).to_frame()
    assert len(frame) == 4 + 2 + 12
    assert frame.query("seed == 7 and by_label == 1").value.tolist() == [0.2]
    assert frame.query("method == 'A' and quantity == 'labels'").value.tolist() == [10, 20]
    assert frame.query("seed == 7 and index_1 == 2 and index_2 == 0").value.tolist() == [10]


@pytest.mark.parametrize(
    ("values", "text"),
    [
        ([1000, 3000], "2,000 ± 1,000"),
        ([0.1, 0.2], "0.1500 ± 0.0500"),
        ([3], "3.0"),
        ([1, np.nan], "–"),
    ],
)
def test_summary(values, text):
    assert findings.summary(np.array(values)).split() == text.split()
