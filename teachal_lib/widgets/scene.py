"""What a widget shows, as plain data. Python fills it in, and assets/draw.js draws it.

A scene holds groups, a group holds panels, and a panel holds marks. A clock runs through the
scene's frames. Two things change with it: a value wrapped in `each`, and the items of a mark
that has `start` or `stop`, which show while start <= clock < stop. In any text, _{…} is a
subscript and ^{…} a superscript.
"""

import itertools
import json
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike


class Part:
    """A record that is stored once, however many scenes share it."""

    def __init__(self, **fields: Any) -> None:
        self.fields = fields


def each(values: Iterable[Any]) -> Part:
    """One value for each frame. It may stand for any value of a scene."""
    return Part(each=values if isinstance(values, np.ndarray) else list(values))


def mark(
    kind: Literal["dots", "segments", "line", "area", "text"],
    colour: str | Part,
    x: ArrayLike | Part,
    y: ArrayLike | Part,
    **options: Any,
) -> Part:
    """Items at (x, y), in the axes' units. A number stands for all items, and NaN hides one.

    Every kind takes `label` (for the legend), `opacity`, `start` and `stop`. Dots take `shape`
    (disc, ring, cross, square, diamond or star) and `size`. Segments end at `x2`, `y2`; they and
    lines take `width` and `dashed`. Text takes `text`, `anchor` and `dy`. Item i of all marks
    that have `linked` lights up when the pointer is on one of them.
    """
    return Part(kind=kind, colour=colour, x=x, y=y, **options)


def axis(label: str, low: float, high: float, **options: Any) -> Part:
    """An axis. It takes `log`, and `ticks` as a list of (value, text)."""
    return Part(label=label, low=low, high=high, **options)


def panel(
    title: str, x: Part, y: Part, marks: Any, aspect: float, note: str | Part = "", **options: Any
) -> Part:
    """A plot, with a `note` beside its title. If there is room, its height is `aspect` × its width.

    Every kind of panel takes a `weight`: its share of the group's width, 1 by default.
    """
    return Part(title=title, x=x, y=y, marks=marks, aspect=aspect, note=note, **options)


def code(title: str, lines: Sequence[str], current: Any, **options: Any) -> Part:
    """A panel of numbered pseudo-code. Leading spaces indent a line.

    `current` is the position of the lit line, a list of them, or None. It takes a `note`, and
    `numbers` to show in place of 1, 2, 3, …
    """
    return Part(title=title, lines=list(lines), current=current, **options)


def _exact(value: Any) -> Any:
    """Turn arrays into lists, which `pack` does not round, and NaN into None."""
    if isinstance(value, Part):
        return Part(**{name: _exact(inner) for name, inner in value.fields.items()})
    if isinstance(value, list | tuple | np.ndarray):
        return [_exact(inner) for inner in value]
    if isinstance(value, float | np.floating) and not np.isfinite(value):
        return None if np.isnan(value) else "∞" if value > 0 else "−∞"
    return value


def table(title: str, columns: Any, rows: Any, **options: Any) -> Part:
    """A panel of numbers. A cell is text, or a number to show to `digits` places; None is blank.

    The positions in `lit_rows` and `lit_columns` are lit, those in `lit_cells` as (row, column),
    and `struck` rows are crossed out. `colours` has a swatch for each row. It takes a `note`.
    """
    return Part(title=title, columns=columns, rows=_exact(rows), **options)


def group(panels: Sequence[Part], **heading: Any) -> Part:
    """A row of panels, under a heading of `title`, `colour`, `summary` and a `warning`.

    Two groups with `paired` stand side by side. Groups that name a `view` show only while it is
    chosen, from a menu that costs no further runs. A group's `text` ends the scene's.
    """
    return Part(panels=list(panels), **heading)


def clock(label: str, values: ArrayLike, start: float, pace: int = 160) -> Part:
    """The slider: its value in each frame, the value it opens on, and Play's ms for a frame."""
    frame = min(int(np.searchsorted(np.asarray(values), start)), np.size(values) - 1)
    return Part(label=label, values=np.asarray(values), start=frame, pace=pace)


def scene(groups: Sequence[Part], text: Sequence[str | Part], **driver: Part) -> Part:
    """The groups, pieces of `text` that say what they show, and perhaps a `clock` or a `game`."""
    return Part(groups=list(groups), text=text, **driver)


def counted(number: int, noun: str) -> str:
    """Such as "1 label" or "2,000 labels"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _rounded(values: np.ndarray) -> np.ndarray:
    """Keep three significant digits, and more where they would not resolve the array's range."""
    if values.dtype.kind != "f":
        return values
    if np.isinf(values).any():
        raise ValueError("a scene's floats must be finite, or NaN for an item that is hidden")
    known = values[~np.isnan(values)]
    coarsest = min(np.ptp(known) / 3 or 100, 100) if known.size else 100
    unit = 10 ** (2 - np.floor(np.log10(np.abs(values).clip(1e-18, max(coarsest, 1e-18)))))
    return np.round(values * unit) / unit


class _Packer:
    """Numbers the parts and arrays of scenes, equal ones alike, and cuts their list into pieces."""

    def __init__(self, piece: float) -> None:
        self.piece, self.filled = piece, 0
        self.pieces: list[list[str]] = [[]]
        self.numbers: dict[str, int] = {}
        self.seen: dict[int, int] = {}
        self.needs: list[int] = []  # for each part, a bit for each piece that it draws on
        self.open = [0]  # the same, for the parts that are being written
        self.encode = json.JSONEncoder(
            separators=(",", ":"), ensure_ascii=False, allow_nan=False, default=self.refer
        ).encode

    def refer(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if id(value) not in self.seen:
            self.open.append(0)
            if isinstance(value, Part):
                text = self.encode(value.fields)
            elif isinstance(value, np.ndarray):
                numbers = _rounded(value).tolist()
                text = json.dumps(numbers, separators=(",", ":")).replace("NaN", "null")
            else:
                raise TypeError(f"a scene cannot hold a {type(value).__name__}: pass an array")
            self.seen[id(value)] = self._number(text, self.open.pop())
        number = self.seen[id(value)]
        self.open[-1] |= self.needs[number]
        return {"part": number}

    def _number(self, text: str, needs: int) -> int:
        if text not in self.numbers:
            if self.filled > self.piece:
                self.pieces.append([])
                self.filled = 0
            self.filled += len(text)
            self.pieces[-1].append(text)
            self.numbers[text] = len(self.needs)
            self.needs.append(needs | 1 << (len(self.pieces) - 1))
        return self.numbers[text]


def pack(root: Part) -> str:
    """Return JSON for a list of parts, the root last. Equal parts and arrays are stored once."""
    return pack_in_pieces([root], np.inf)[0][0]


def pack_in_pieces(scenes: Sequence[Part], size: float = 100_000) -> tuple[list[str], str]:
    """Return JSON for one list of all parts, in pieces of about `size` characters, and an index.

    The index has the number of each piece's first part, and for each scene its own number followed
    by the pieces that it needs.
    """
    packer, rows = _Packer(size), []
    for root in scenes:
        number = packer.refer(root)["part"]
        bits = reversed(f"{packer.needs[number]:b}")
        rows.append([number, *(i for i, bit in enumerate(bits) if bit == "1")])
    firsts = [0, *itertools.accumulate(map(len, packer.pieces))]
    index = json.dumps({"firsts": firsts, "scenes": rows}, separators=(",", ":"))
    return [f"[{','.join(piece)}]" for piece in packer.pieces], index
