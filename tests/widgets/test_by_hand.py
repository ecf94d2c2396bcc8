"""The steppers' numbers, against rounds worked with a pencil and against their own arithmetic."""

import math
import re
from itertools import pairwise

import numpy as np
import pytest

from teachal_lib import BTAL, IWAL, IWALD, Teacher, widgets
from teachal_lib.widgets.by_hand import algorithm1, algorithm2, queries, toys
from teachal_lib.widgets.by_hand.moves import above

WALKS = [algorithm1.walk(name, 1) for name in algorithm1.SLACKS] + [algorithm2.walk(11)]


def number(text):
    return float(text.replace("−", "-"))


def column(numbers, name):
    j = numbers.fields["columns"].index(name)
    return [number(row[j]) for row in numbers.fields["rows"] if row[j]]


@pytest.mark.parametrize(
    ("rule", "factors", "struck"),
    [
        (IWAL(scale=0.15), [2] * 5, []),
        (IWALD(toys.POOL, scale=0.15), [1, 1.2, 1.4, 1.6, 1.8], []),
        (BTAL(Teacher(toys.limits().H[2], toys.POOL), scale=0.15), [1.4] * 5, [4]),
    ],
)
def test_a_round_agrees_with_one_worked_by_hand(rule, factors, struck):
    # Round 1 isn't asked. Round 2 has x = 4 and y = +1, so D loses ½ and E loses 1. Round 3 isn't
    # asked. Round 4 has x = 5, where E alone can't say: p = ½, so E gains 2 × ½. A leads by a tie.
    stream = toys.POOL[[0, 3, 0, 4]], np.array([-1, 1, -1, 1]), np.array([0.5, 0.9, 0.7, 0.4])
    story = algorithm1.Record(rule, toys.limits(), stream, 2, 0.5, 0)
    assert [(r.p, r.y) for r in story.rounds] == [(0.5, 0), (1, 1), (0.5, 0), (0.5, 1)]
    *_, (step, _, numbers, _) = story.moves(story.rounds[3])
    radius = 0.15 * math.sqrt(math.log(10_000) / 2)  # 0.322, so E's 0.5 is above 1.4 times it
    assert step == "8"
    assert column(numbers, "total before") == [0, 0, 0, 0.5, 1]
    assert column(numbers, "total after") == [0, 0, 0, 0.5, 2]
    assert column(numbers, "gap") == [0, 0, 0, 0.125, 0.5]
    assert column(numbers, "slack") == pytest.approx(radius * np.array(factors), abs=5e-4)
    assert numbers.fields["struck"] == struck


def test_a_promotion_agrees_with_one_worked_by_hand():
    # A loses ½ in three of six rounds, and the even mixture of A and B loses nothing.
    steps = algorithm1.walk("Self-improvement", 1)
    beta = 1.5 / 6 - 1.45 * 0.1 * math.sqrt(math.log(2 * 6 * 7 * 4 / 0.1) / 3)
    assert steps.round(6)[-1].words.endswith(f"= {beta:.3f}: M6 becomes the teacher.")


def test_a_backtrack_agrees_with_one_worked_by_hand():
    # Two earlier labels say −1 at x = 2, with weight 2. B loses ½ on each, and C nothing.
    words = algorithm2.walk(11).prose(11)
    slack = 1.1 * 0.05 * math.sqrt(math.log(2 * 10 * 11 * 25 / 0.1) / 5)
    assert "proposes B" in words
    assert f"Since 0.2 > {slack:.3f}, backtrack: keep C." in words


@pytest.mark.parametrize("steps", WALKS)
def test_the_arithmetic_in_every_sentence_is_right(steps):
    sums = [
        found
        for move in steps.moves
        for found in re.findall(
            r"(?:is|:|=|by|gains|feedback) ([−(\d][−+×/√²()\d. log]*) = (−?[\d.]*\d)", move.words
        )
    ]
    assert len(sums) > 15
    for left, right in sums:
        code = left.translate(str.maketrans({"−": "-", "×": "*", "√": "sqrt", "²": "**2"}))
        assert eval(code, vars(math).copy()) == pytest.approx(number(right), abs=2e-3), left


@pytest.mark.parametrize("name", algorithm1.SLACKS)
@pytest.mark.parametrize("scale", [0.05, 0.2])
def test_a_row_is_struck_just_when_its_gap_is_above_its_slack(name, scale):
    tables = [m.numbers for m in algorithm1.walk(name, 3, scale=scale).moves]
    tables = [table for table in tables if "struck" in table.fields]
    assert tables
    for table in tables:
        over = np.subtract(column(table, "gap"), column(table, "slack"))
        struck = np.isin(np.arange(len(over)), table.fields["struck"])
        assert (over[struck] >= 0).all() and (over[~struck] <= 0).all()


@pytest.mark.parametrize("seed", range(8, 14))
def test_the_black_boxs_decisions_follow_from_the_numbers_shown(seed):
    story = algorithm2.Record(seed, "B", 0.05)
    for k in np.flatnonzero(story.trace.queried):
        words = " ".join(words for _, words, _, _ in story.moves(k + 1))
        beta = number(re.search(r"= (\S+): the", words)[1])
        assert beta >= 0 if story.trace.promoted[k] else beta <= 0
        if slack := re.search(r"The slack is .*? = ([\d.]*\d)", words):
            over = story.trace.rise[k] - number(slack[1])
            assert over > -5e-4 if story.trace.backtracked[k] else over < 5e-4


@pytest.mark.parametrize("tilt", [-1, 0, 0.5])
def test_a_guess_gets_the_last_cut_wrong_and_the_earlier_ones_right(tilt):
    moves = queries.walk(tilt=tilt).moves
    cutting = [move for move in moves if move.step in "56"]
    assert cutting and moves[-1].summary.endswith("441 of 441 classes known.")
    for move in cutting:
        x1, x2, cls, scores = (
            np.array([*map(number, row[1:])]) for row in move.below[0].fields["rows"]
        )
        assert (cls == (x1 > tilt * x2 + 0.025)).all()
        if guessed := re.search(r"is class (\d) where", move.words):
            margins = np.where(cls == int(guessed[1]), scores, -scores)
            assert (margins[:-1] >= 0).all() and margins[-1] <= 0


@pytest.mark.parametrize("steps", [*WALKS, queries.walk()])
def test_the_slider_only_moves_forward(steps):
    assert all(a.time < b.time for a, b in pairwise(steps.moves))


def test_a_near_tie_gets_more_places():
    assert [above(0.75, 0.6012), above(0.23812, 0.23791)] == ["0.75 > 0.601", "0.2381 > 0.2379"]


def test_an_unknown_algorithm_is_refused():
    with pytest.raises(ValueError, match="IWAL-D"):
        widgets.step_algorithm1("CAL")
