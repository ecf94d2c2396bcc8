"""A bound beside what was observed, with a caption that the numbers write."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import cycle
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from teachal_lib.plots.style import BLUE, BROWN, COLOURS, GREEN, GREY, INK, ORANGE, PURPLE
from teachal_lib.widgets.base import Control, Widget
from teachal_lib.widgets.scene import Part, axis, group, mark, panel, scene

LINES = 20  # more runs than this are drawn as their range and median
POINTS = 200  # a longer curve is drawn by its extremes in this many stretches
RED = "#d1242f"  # no series has it
TIE = 1e-9  # a relative excess that rounding alone could cause

type Named = ArrayLike | Mapping[str, ArrayLike] | None
type Limits = tuple[float, float]


class Band(NamedTuple):
    """An estimate at each x, between the ends of its interval."""

    low: ArrayLike
    middle: ArrayLike
    high: ArrayLike


@dataclass(frozen=True)
class Curves:
    """One state of `beside`. A curve is a number or has a value for each x; NaN means none there.

    Several curves go in a dict, under their names. A bound or floor with the name of an
    observation is compared with that one alone, and any other with all.
    """

    x: ArrayLike
    observed: ArrayLike | Band | Mapping[str, ArrayLike | Band]  # a curve, or a row for each run
    bound: Named = None  # what the observation should not exceed
    floor: Named = None  # what it should not fall below
    vacuous: ArrayLike | None = None  # a bound at or above this says nothing
    guides: Mapping[str, ArrayLike] = field(default_factory=dict)  # drawn, and not compared
    note: str = ""  # ends the caption
    warning: str = ""  # shown in red above the plot


@dataclass(frozen=True)
class _Series:
    name: str
    rows: np.ndarray  # a row for each run; for a band, its low, middle and high
    band: bool = False
    sign: int = 0  # +1 for a bound, −1 for a floor

    @property
    def label(self) -> str:
        return self.name or ("observed", "bound", "lower bound")[self.sign]

    def beyond(self, limit: _Series) -> np.ndarray:
        """Whether each value is on the wrong side of `limit`."""
        edge = limit.rows[0]
        return limit.sign * self.rows > limit.sign * edge + TIE * np.abs(np.nan_to_num(edge))


class _State:
    """Curves as arrays, in order of x."""

    def __init__(self, curves: Curves) -> None:
        x = np.asarray(curves.x, float)
        if x.ndim != 1 or not len(x) or not np.isfinite(x).all():
            raise ValueError("x must be a list of finite numbers")
        self.order = np.argsort(x, kind="stable")
        self.x, self.note, self.warning = x[self.order], curves.note, curves.warning
        self.observed = self._read(curves.observed, "observed")
        self.limits = self._read(curves.bound, "bound", 1) + self._read(curves.floor, "floor", -1)
        self.guides = self._read(curves.guides, "guides")
        self.vacuous = self._read(curves.vacuous, "vacuous")
        if not self.observed or not self.limits:
            raise ValueError("Curves needs an observation, and a bound or a floor")
        names = [series.name for series in self.observed]
        self.pairs = [
            (series, limit)
            for limit in self.limits
            for series in self.observed
            if not limit.name or limit.name not in names or limit.name == series.name
        ]

    def _read(self, given: Any, role: str, sign: int = 0) -> list[_Series]:
        named = given if isinstance(given, Mapping) else {} if given is None else {"": given}
        found = []
        for name, values in named.items():
            band = isinstance(values, Band)
            rows = np.broadcast_arrays(*map(np.atleast_1d, values)) if band else values
            rows = np.atleast_2d(np.asarray(rows, float))
            several = len(rows) > 1 and role != "observed"
            if rows.ndim > 2 or rows.shape[1] not in (1, len(self.x)) or several:
                raise ValueError(f"{role} has shape {rows.shape}, but x has {len(self.x)} values")
            rows = np.broadcast_to(rows, (len(rows), len(self.x)))[:, self.order]
            found.append(_Series(name, rows, band, sign))
        return found

    def extent(self, log: bool) -> Limits | None:
        """The least and greatest values that an axis can show."""
        series = self.observed + self.limits + self.guides
        values = np.concatenate([s.rows.ravel() for s in series])
        values = values[np.isfinite(values) & ((values > 0) | (not log))]
        return (values.min(), values.max()) if len(values) else None


def _number(value: float) -> str:
    return (f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}").replace("-", "−")


def _where(x: np.ndarray, hit: np.ndarray, label: str) -> str:
    first, last = np.flatnonzero(hit)[[0, -1]]
    if x[first] == x[last]:
        return f"at {label} = {_number(x[first])}"
    stretch = f"from {label} = {_number(x[first])} to {_number(x[last])}"
    return stretch if hit[first:last].all() else f"in places {stretch}"


def _closest(rows: np.ndarray, limit: _Series, x: np.ndarray, label: str) -> str:
    """Where values that keep to `limit` come nearest to it: by ratio, if that makes sense."""
    edge = limit.rows[0]
    with np.errstate(all="ignore"):
        by_ratio = not ((edge <= 0).any() or (rows < 0).any())
        nearness = limit.sign * (rows / edge if by_ratio else rows - edge)
    if not np.isfinite(nearness).any():
        return ""
    run, i = np.unravel_index(np.nanargmax(nearness), rows.shape)
    numbers = f"{_number(rows[run, i])} against {_number(edge[i])}"
    return f" (closest: {numbers}, at {label} = {_number(x[i])})"


def _sentence(series: _Series, limit: _Series, x: np.ndarray, label: str) -> str:
    """Whether and where the observation crosses the limit."""
    own = not limit.name or limit.name == series.name
    what = f"the {replace(limit, name='').label}" if own else limit.name
    side = "above" if limit.sign > 0 else "below"
    beyond, runs = series.beyond(limit), len(series.rows)
    if np.isnan(series.rows + np.where(np.isnan(limit.rows), np.nan, 0)).all():
        words = f"there is nothing to compare with {what}"
    elif series.band and beyond.all(axis=0).any():
        words = f"the whole interval is {side} {what} {_where(x, beyond.all(axis=0), label)}"
    elif series.band and beyond[1].any():
        where = _where(x, beyond[1], label)
        words = f"the estimate is {side} {what} {where}, but never its whole interval"
    elif series.band or (runs == 1 and not beyond.any()):
        closest = _closest(series.rows[[int(series.band)]], limit, x, label)
        words = (
            f"the {'estimate' if series.band else 'observation'} is never {side} {what}{closest}"
        )
    elif runs == 1:
        words = f"the observation is {side} {what} {_where(x, beyond[0], label)}"
    elif count := beyond.any(axis=1).sum():
        verb, where = "goes" if count == 1 else "go", _where(x, beyond.any(axis=0), label)
        words = f"{count:,} of {runs:,} runs {verb} {side} {what}, {where}"
    else:
        words = f"none of {runs:,} runs goes {side} {what}{_closest(series.rows, limit, x, label)}"
    return f"{series.name}: {words}. " if series.name else f"{words[0].upper()}{words[1:]}. "


def _caption(state: _State, label: str) -> str:
    sentences = [_sentence(series, limit, state.x, label) for series, limit in state.pairs]
    names = [series.name for series in state.observed]
    for level in state.vacuous:
        for limit in state.limits:
            empty = limit.rows[0] >= level.rows[0]
            if limit.sign > 0 and empty.any():
                own = f"the bound for {limit.name}" if limit.name in names else limit.name
                name = own if limit.name else "the bound"
                where = "throughout" if empty.all() else _where(state.x, empty, label)
                sentences.append(f"{name[:1].upper() if name[0].isascii() else name[0]}{name[1:]} "
                                 f"is vacuous {where}. ")  # fmt: skip
    return "".join(sentences) + state.note


def _axis(label: str, extent: Limits, log: bool, pad: float) -> Part:
    low, high = np.log(extent) if log else extent
    room = pad * (high - low) if high > low else 0.5
    ends = np.array([low - room, high + room])
    return axis(label, *(np.exp(ends) if log else ends).tolist(), log=log)


def _thinned(place: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The points of a long curve to draw: its ends, and the extremes of each stretch of `place`."""
    known = np.flatnonzero(~np.isnan(y))
    if len(known) <= 2 * POINTS:
        return known
    stretch = ((place[known] - place[0]) * POINTS / (np.ptp(place) or 1)).astype(int)
    by_height = known[np.lexsort((y[known], stretch))]
    starts = np.flatnonzero(np.diff(stretch, prepend=-1))
    return np.unique(np.r_[known[[0, -1]], by_height[starts], by_height[starts - 1]])


def _marks(state: _State, up: Part, log: str, dots: bool) -> list[Part]:
    x, low, high = state.x, up.fields["low"], up.fields["high"]
    place = np.log(x) if "x" in log else x

    def points(y: np.ndarray) -> np.ndarray:
        """What no axis can show is drawn at its edge: infinity, and 0 on a logarithmic one."""
        kept, y = _thinned(place, y), np.where((y <= 0) & ("y" in log), low, y)
        return np.array([x, np.nan_to_num(y, nan=np.nan, posinf=high, neginf=low)])[:, kept]

    def curve(y: np.ndarray, colour: str, **options: Any) -> Part:
        return mark("dots" if dots or len(x) == 1 else "line", colour, *points(y), **options)

    def area(under: np.ndarray, over: np.ndarray, colour: str, **options: Any) -> Part:
        return mark("area", colour, *np.c_[points(under), points(over)[:, ::-1]], **options)

    marks, colours = [], {}
    for level in state.vacuous:
        if (level.rows < high).any():
            top = np.full(len(x), high)
            marks.append(
                area(level.rows[0], top, GREY, opacity=0.25, label="a bound here is vacuous")
            )
    taken = [COLOURS.get(series.name) for series in state.observed]
    spare = cycle([c for c in (BLUE, ORANGE, GREEN, PURPLE, BROWN) if c not in taken] or [BLUE])
    for series in state.observed:
        colour = colours[series.name] = COLOURS.get(series.name) or next(spare)
        rows, label = series.rows, series.label
        if series.band:
            marks.append(area(rows[0], rows[2], colour, opacity=0.25))
            marks.append(curve(rows[1], colour, width=2.5, label=f"{label}, with its interval"))
        elif len(rows) > LINES:
            median = np.ma.median(np.ma.masked_where(np.isnan(rows), rows), axis=0).filled(np.nan)
            marks.append(area(np.fmin.reduce(rows), np.fmax.reduce(rows), colour, opacity=0.25))
            marks.append(curve(median, colour, label=f"{label}: median and range of the runs"))
        else:
            style = {"width": 2.5} if len(rows) == 1 else {"width": 1.3, "opacity": 0.6}
            marks += [curve(row, colour, label=label, **style) for row in rows]
    for guide, colour in zip(state.guides, cycle([GREY, BROWN, PURPLE])):
        marks.append(mark("line", colour, *points(guide.rows[0]), width=1.5, label=guide.name))
    inks = cycle([INK, PURPLE, BROWN, GREEN])
    for limit in state.limits:
        own = bool(limit.name) and limit.name in colours
        label = f"{replace(limit, name='').label} for {limit.name}" if own else limit.label
        colour = colours[limit.name] if own else next(inks)
        line = mark("line" if len(x) > 1 else "dots", colour, *points(limit.rows[0]), width=2.5,
                    dashed=len(x) > 1, shape="diamond", label=label)  # fmt: skip
        marks.append(line)
    for series, limit in state.pairs:
        beyond, rows = series.beyond(limit), series.rows
        if series.band:
            beyond, rows = beyond.all(axis=0, keepdims=True), rows[[1]]
        if beyond.any():
            worst = limit.sign * np.fmax.reduce(np.where(beyond, limit.sign * rows, np.nan))
            marks.append(mark("dots", RED, *points(worst), size=3, label="past the bound"))
    return marks


def beside(
    name: str,
    question: str,
    controls: Sequence[Control],
    compute: Callable[..., Curves],
    *,
    x: str,
    y: str,
    log: Literal["", "x", "y", "xy"] = "",
    dots: bool = False,
    limits: Limits | Literal["shared", "each"] = "shared",
    about: str = "",
) -> Widget:
    """A widget that draws the `Curves` of `compute(**values)`, and says where they cross.

    Args:
        x, y: the axes' labels. The caption uses `x`, as in "at round t = 300".
        log: the axes that are logarithmic.
        dots: draw observations as points, not as lines.
        limits: of the y axis. By default all presets share them, so that a curve is seen to move.
        about: opens the text under "How to read this figure".
    """

    @lru_cache(maxsize=256)
    def state(**values: Any) -> _State:
        found = _State(compute(**values))
        if "x" in log and found.x[0] <= 0:
            raise ValueError(f"a logarithmic x axis needs x above 0, got {found.x[0]:g}")
        return found

    @cache
    def shared() -> list[Limits | None]:
        return [state(**values).extent("y" in log) for values in widget.presets()]

    def draw(**values: Any) -> Part:
        now = state(**values)
        if isinstance(limits, str):
            extents = [now.extent("y" in log), *(shared() if limits == "shared" else [])]
            ends = np.array([extent for extent in extents if extent] or [(1, 1)])
            up = _axis(y, (ends.min(), ends.max()), "y" in log, 0.04)
        else:
            up = _axis(y, limits, "y" in log, 0)
        along = _axis(x, (now.x[0], now.x[-1]), "x" in log, 0.03 * dots)
        plot = panel("", along, up, _marks(now, up, log, dots), 0.42)
        return scene([group([plot], warning=now.warning)], [_caption(now, x)])

    reading = "Dashed lines are bounds, and red dots mark where an observation is past one."
    reading += " A value of 0 is drawn at the foot of the logarithmic axis." * ("y" in log)
    widget = Widget(name, question, f"{about} {reading}".strip(), controls, draw)
    return widget
