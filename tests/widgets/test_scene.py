import json

import numpy as np
import pytest

from teachal_lib.widgets.scene import Part, clock, each, pack, pack_in_pieces, table


def test_equal_parts_and_arrays_are_stored_once():
    twins = [Part(x=np.arange(3)), Part(x=np.arange(3))]
    assert json.loads(pack(Part(twins=twins))) == [
        [0, 1, 2],
        {"x": {"part": 0}},
        {"twins": [{"part": 1}, {"part": 1}]},
    ]


def test_arrays_keep_three_digits_or_more_and_whole_numbers_stay_exact():
    parts = json.loads(pack(Part(x=np.array([0.0012345, -1.2345, 0, np.nan]), t=np.array([12345]))))
    assert parts[:2] == [[0.00123, -1.234, 0, None], [12345]]


@pytest.mark.parametrize("value", [np.inf, np.array([1, -np.inf])])
def test_infinity_is_refused_in_python_and_not_in_the_browser(value):
    with pytest.raises(ValueError, match="float"):
        pack(Part(x=value))


def test_a_clock_opens_on_the_first_frame_to_reach_its_start():
    assert [clock("t", [1, 10, 100], t).fields["start"] for t in (1, 5, 100)] == [0, 1, 2]


@pytest.mark.parametrize("values", [[1e-12, 3.21e-9, 1.0], [0.99991, 0.99992, 0.99999]])
def test_rounding_keeps_tiny_values_and_narrow_ranges(values):
    assert json.loads(pack(Part(x=np.array(values))))[0] == pytest.approx(values, rel=1e-9, abs=0)


def test_a_tables_numbers_are_not_rounded():
    rows = each(np.array([[[12.3456, np.nan, np.inf]]]))
    assert json.loads(pack(table("", "abc", rows)))[0] == {"each": [[[12.3456, None, "∞"]]]}


def test_a_scene_lists_just_the_pieces_that_it_needs():
    shared = np.arange(50)
    scenes = [Part(a=shared, b=Part(c=np.arange(k, k + 50))) for k in range(1, 9)]
    pieces, index = pack_in_pieces(scenes, size=100)
    firsts, rows = json.loads(index).values()
    for k, (root, *needed) in enumerate(rows, 1):
        parts = {
            number: part
            for i in needed
            for number, part in enumerate(json.loads(pieces[i]), firsts[i])
        }
        a, b = (parts[parts[root][key]["part"]] for key in "ab")
        assert (a[0], parts[b["c"]["part"]][0]) == (0, k)
        assert len(needed) <= 3 < len(pieces)
