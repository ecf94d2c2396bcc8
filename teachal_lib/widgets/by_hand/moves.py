"""A run told a line of pseudo-code at a time, as a scene or as prose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from teachal_lib.widgets.scene import Part, clock, code, each, group, scene, table

type Columns = Mapping[str, Any]


def show(value: Any, places: int = 3) -> str:
    """A rounded number, with no trailing zero. Text stays as it is, and NaN is blank."""
    if isinstance(value, str):
        return value
    return "" if value != value else f"{round(float(value), places) + 0:.12g}".replace("-", "−")


def above(a: float, b: float) -> str:
    """Such as "0.75 > 0.6", to as many places as tell the two apart."""
    places = next((n for n in range(3, 10) if round(a, n) != round(b, n)), 10)
    return f"{show(a, places)} > {show(b, places)}"


def signed(label: Any) -> str:
    """A label, as +1 or −1."""
    return "+1" if label > 0 else "−1"


def listed(names: Sequence[str]) -> str:
    """Such as "A, B and C"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def sheet(title: str, columns: Columns, lit: Sequence[str] = (), **options: Any) -> Part:
    """A table panel, from its columns. Those named in `lit` are lit."""
    rows = [list(map(show, row)) for row in zip(*columns.values(), strict=True)]
    lit_columns = [list(columns).index(name) for name in lit]
    return table(title, list(columns), rows, lit_columns=lit_columns, **options)


@dataclass(frozen=True)
class Move:
    """One frame of a stepper."""

    time: float  # on the slider
    step: str  # the number of the lit line
    words: str
    summary: str
    numbers: Part  # the table beside the pseudo-code
    below: Sequence[Part]  # the panels under those two
    aside: str = ""  # opens the words, in the stepper alone


@dataclass(frozen=True)
class Walk:
    """The moves through some pseudo-code, whose `lines` are keyed by their numbers."""

    lines: Mapping[str, str]
    moves: Sequence[Move]
    notable: int  # the round most worth working by hand
    warning: str = ""

    def scene(self, slider: str = "Round.move") -> Part:
        """The pseudo-code with its lit line, beside every number."""
        moves, numbers = self.moves, list(self.lines)
        current = each(numbers.index(move.step) for move in moves)
        listing = code("", list(self.lines.values()), current, numbers=numbers, weight=0.75)
        summary = each(move.summary for move in moves)
        top = [listing, each(move.numbers for move in moves)]
        below = [each(panels) for panels in zip(*(move.below for move in moves), strict=True)]
        groups = [group(top, summary=summary, warning=self.warning), group(below)]
        times = np.array([move.time for move in moves])
        words = each(move.aside + move.words for move in moves)
        return scene(groups, [words], clock=clock(slider, times, times[0], pace=2500))

    def round(self, t: int) -> list[Move]:
        """The moves of round `t`."""
        return [move for move in self.moves if int(move.time) == t]

    def prose(self, t: int) -> str:
        """Round `t` as a Markdown list."""
        text = "\n".join(f"- **Step {move.step}.** {move.words}" for move in self.round(t))
        return text.replace("_{", "<sub>").replace("}", "</sub>")

    def frame(self, t: int, move: int = -1, below: int | None = None) -> pd.DataFrame:
        """The main table at a move of round `t`, by default its last, or one of those `below`."""
        chosen = self.round(t)[move]
        fields = (chosen.numbers if below is None else chosen.below[below]).fields
        return pd.DataFrame(fields["rows"], columns=fields["columns"])
