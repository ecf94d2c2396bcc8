"""A game against the lower bound's adversary, played on a table of all its answers."""

import itertools
import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from teachal_lib.plots.style import BLUE, GREEN, GREY, INK, ORANGE
from teachal_lib.queries import Adversary
from teachal_lib.widgets.base import Control, Widget
from teachal_lib.widgets.scene import Part, axis, each, group, mark, panel, scene

KINDS = ["LABEL", "SEED for class 0", "SEED for class 1"]
NAMES = "AB"
State = tuple[tuple[int, int], ...]  # for each chain, the least and greatest possible threshold


class Query(NamedTuple):
    """A position in KINDS, and a height on each chain, or 0 to leave that chain out.

    SEED for class 0 asks about the points from that height on, and for class 1 about those up to
    it. Other sets add nothing: the adversary looks only at a set's end on each chain.
    """

    kind: int
    heights: tuple[int, ...]

    def points(self, length: int) -> list[tuple[int, int]]:
        """The (chain, height) of the points that it asks about."""
        return [
            (chain, height)
            for chain, h in enumerate(self.heights)
            if h
            for height in ([h], range(h, length + 1), range(1, h + 1))[self.kind]
        ]


def useful(state: State) -> Iterator[Query]:
    """The queries whose answer is not yet implied."""
    choices = itertools.product(*([0, *range(low + 1, high + 1)] for low, high in state))
    for heights in sorted(choices, key=lambda heights: (all(heights), not heights[0])):
        chains = len(heights) - heights.count(0)
        yield from (Query(kind, heights) for kind in range(chains > 1, 3) if chains)


def ask(state: State, query: Query, length: int) -> tuple[State, int | None]:
    """Put a query to the adversary. Return the new state, and the class or the seed's chain."""
    adversary = Adversary(len(state) + 1, length)
    adversary.low, adversary.high = np.array(state).T.copy()
    rows = [chain * length + height - 1 for chain, height in query.points(length)]
    if query.kind == 0:
        answer: int | None = adversary.label(rows[0])
    else:
        row = adversary.seed(rows, query.kind - 1)
        answer = None if row is None else row // length
    return tuple(zip(adversary.low.tolist(), adversary.high.tolist(), strict=True)), answer


@cache
def _outcomes(widths: tuple[int, ...]) -> list[tuple[Query, State, int | None]]:
    """Every useful query and its outcome, for intervals that start at 1."""
    state = tuple((1, width) for width in widths)
    return [(query, *ask(state, query, max(2, *widths))) for query in useful(state)]


def outcomes(state: State) -> Iterator[tuple[Query, State, int | None]]:
    """The same for any state: the adversary goes by the widths of the intervals alone."""
    shift = [low - 1 for low, _ in state]
    for (kind, heights), after, answer in _outcomes(_widths(state)):
        query = Query(kind, tuple([h and h + s for h, s in zip(heights, shift, strict=True)]))
        yield query, tuple([(a + s, b + s) for (a, b), s in zip(after, shift, strict=True)]), answer


def _widths(state: State) -> tuple[int, ...]:
    return tuple(high - low + 1 for low, high in state)


@cache
def best_play(widths: tuple[int, ...]) -> int:
    """The fewest queries that finish from intervals of these widths, against this adversary."""
    return min((1 + best_play(_widths(after)) for _, after, _ in _outcomes(widths)), default=0)


def _describe(query: Query, length: int) -> Part:
    """A query's words, and how it shows before it is asked: on the chains and on the labellings."""
    parts = [(NAMES[chain], h) for chain, h in enumerate(query.heights) if h]
    form = ("{0}{1}", "{0}{1} and up", "up to {0}{1}")[query.kind]
    label = ", ".join(form.format(*part) for part in parts)
    chain, height = np.array(query.points(length)).T
    marks = [mark("dots", INK, height, -chain, shape="ring", size=9, label="next query")]
    if len(query.heights) == 2:
        a, b = (h - 0.5 if h else -1 for h in query.heights)
        marks.append(mark("segments", INK, [a, 0], [0, b], x2=[a, 99], y2=[99, b], dashed=True))
    call = f"SEED({label}; class {query.kind - 1})" if query.kind else f"LABEL({label})"
    spot = {} if query.kind else {"x": height[0], "y": -chain[0]}
    code = "-".join([("label", "seed0", "seed1")[query.kind], *(f"{c}{h}" for c, h in parts)])
    return Part(kind=query.kind, label=label, call=call, code=code, marks=marks, **spot)


def _game(chains: int, length: int) -> tuple[list[State], Part]:
    """Every state that play can reach, the opening first, and the moves between them."""
    states: list[State] = [((1, length),) * chains]
    places, moves = {states[0]: 0}, []
    queries: dict[Query, int] = {}
    answers: dict[tuple[bool, int | None], int] = {}
    for state in states:
        row = []
        for query, after, answer in outcomes(state):
            if after not in places:
                places[after] = len(states)
                states.append(after)
            said = answers.setdefault((query.kind > 0, answer), len(answers))
            row.append([queries.setdefault(query, len(queries)), places[after], said])
        moves.append(row)
    words = [
        "NIL" if answer is None else f"a point of {NAMES[answer]}" if seed else f"class {answer}"
        for seed, answer in answers
    ]
    described = [_describe(query, length) for query in queries]
    return states, Part(kinds=KINDS, queries=described, answers=words, moves=moves)


def _panels(states: list[State], length: int) -> list[Part]:
    low, high = np.array(states).transpose(2, 0, 1)
    chains, heights, size = low.shape[1], np.arange(1, length + 1), 6 if length <= 16 else 3.6
    marks = []
    for c in range(chains):
        spans = [state[c] for state in states]
        marks += [
            mark("segments", GREY, 1, -c, x2=length, y2=-c, width=1),
            mark("dots", GREY, each(list(range(a + 1, b + 1)) for a, b in spans), -c,
                 shape="ring", size=0.7 * size, label="class unknown"),
            mark("dots", BLUE, each(heights[:a] for a, _ in spans), -c, size=size, label="class 0"),
            mark("dots", ORANGE, each(heights[b:] for _, b in spans), -c, shape="square",
                 size=size, label="class 1"),
        ]  # fmt: skip
    ticks = [(h, str(h)) for h in range(1, length + 1) if length < 10 or h % 5 == 0]
    names = axis("chain", 0.3 - chains, 0.7, ticks=[(-c, NAMES[c]) for c in range(chains)])
    x = axis("point", 0.3, length + 0.7, ticks=ticks)
    panels = [panel("Points", x, names, marks, 0.55 if chains == 2 else 0.1)]
    if chains == 2:
        x, y = (
            np.c_[low[:, c] - 0.45, high[:, c] + 0.45][:, corners]
            for c, corners in enumerate([[0, 1, 1, 0], [0, 0, 1, 1]])
        )
        grid = [
            mark("area", GREEN, each(x), each(y), opacity=0.4, label="labellings still possible"),
            mark("dots", GREY, np.tile(heights, length), np.repeat(heights, length)),
        ]
        a, b = (axis(f"class 0 ends on {n}", 0.4, length + 0.6, ticks=ticks) for n in NAMES)
        panels.append(panel("Labellings", a, b, grid, 0.55))
    return panels


def _draw(chains: str, labellings: int) -> Part:
    count = 1 + (chains == "two")
    length = round(labellings ** (1 / count))
    states, game = _game(count, length)
    widths = [_widths(state) for state in states]
    scores = (
        f"Binary search takes {count * math.ceil(math.log2(length))} queries, and the best play "
        f"against this adversary takes {best_play(widths[0])}. The lower bound is "
        f"{Adversary(count + 1, length).lower_bound:.2f}."
    )
    progress = each(
        f"From here, the best play needs {best_play(w)} more. " if best_play(w) else "Solved! "
        for w in widths
    )
    summary = each(f"{math.prod(w)} of {length**count} labellings left" for w in widths)
    return scene([group(_panels(states, length), colour=GREEN, summary=summary)],
                 [progress, scores], game=game)  # fmt: skip


def query_game() -> Widget:
    """The student asks LABEL and SEED queries, and the adversary of Theorem 4 answers."""
    return Widget(
        "Query game",
        "Find the class of every point in as few queries as you can. Can seeds beat binary search "
        "on two chains? On one?",
        "Each chain starts in class 0 and may switch, once, to class 1. The adversary has not "
        "decided where: it gives whichever answer leaves the most labellings possible. LABEL tells "
        "one point's class. SEED names a point of the asked class among the ringed ones, or says "
        "NIL if there is none. Choose a query and press Ask, or click a point to LABEL it. With "
        "two chains, each dot of the second panel is a labelling, and the dashed lines show where "
        "the query can cut. Two chains round the number of labellings to a square.",
        [
            Control("chains", "Chains", "two", ["one", "two"]),
            Control("labellings", "Labellings", 25, [4, 9, 16, 25, 36], (4, 36)),
        ],
        _draw,
    )
