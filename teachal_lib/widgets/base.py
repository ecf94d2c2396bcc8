"""One widget class for both homes: a page with no kernel, and JupyterLab."""

import base64
import gzip
import hashlib
import itertools
import json
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from numbers import Real
from typing import Any

import anywidget
import numpy as np
import traitlets

from teachal_lib.widgets.scene import Part, pack, pack_in_pieces

RESERVED = ("at", "asked", "view")  # what a widget's address holds beside its controls


@cache
def _code() -> str:
    """The browser's side. It defines `teachal`, and nothing else."""
    assets = files(__package__) / "assets"
    names = ["draw.js", "layout.js", "drivers.js", "sources.js", "room.js", "widget.js"]
    css, *scripts = ((assets / name).read_text("utf-8") for name in ["widget.css", *names])
    return f'(() => {{\n"use strict";\nconst STYLE = {json.dumps(css)};\n{"".join(scripts)}}})();'


def _text(value: Any) -> str:
    return f"{float(f'{value:.3g}'):g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Control:
    """A setting of a widget: a slider if it has a `span` or five numbers, and otherwise a menu.

    One with a single preset appears only where there is a kernel.
    """

    name: str  # the keyword that the widget's `draw` takes
    label: str
    start: Any
    presets: Sequence[Any]  # the values on offer without a kernel
    span: tuple[float, float] | None = None  # with one, about a hundred more from this range
    log: bool = False

    def __post_init__(self) -> None:
        if self.start not in self.presets:
            raise ValueError(f"the presets of {self.name!r} must include its start, {self.start!r}")
        if len(self.stops()) < len(self.presets):
            raise ValueError(f"the presets of {self.name!r} must differ in their first 3 digits")
        if self.name in RESERVED:
            raise ValueError(f"a control may not be named {self.name!r}: addresses use that name")

    def stops(self, live: bool = False) -> dict[str, Any]:
        """The values on offer, under the text that shows each."""
        stops = {_text(value): value for value in self.presets}
        if not live or self.span is None:
            return stops
        more = (np.geomspace if self.log else np.linspace)(*self.span, 101)
        whole = all(isinstance(value, int | np.integer) for value in self.presets)
        values = [round(v) if whole else float(f"{v:.3g}") for v in more.tolist()]
        stops = {_text(value): value for value in values} | stops
        return dict(sorted(stops.items(), key=lambda stop: stop[1]))

    def described(self, live: bool = False) -> dict[str, Any]:
        """What the browser needs to show it."""
        numbers = all(isinstance(value, Real) for value in self.presets)
        return {
            "name": self.name,
            "label": self.label,
            "options": list(self.stops(live)),
            "start": _text(self.presets[list(self.presets).index(self.start)]),
            "slider": self.span is not None or (numbers and len(self.presets) >= 5),
        }


@dataclass(frozen=True)
class Widget:
    """Controls, and a function from their values to a scene.

    Displayed, it computes a scene for every mix of the presets, and then needs no kernel. While
    it has one, its sliders also offer the values in between.
    """

    name: str
    question: str  # something to try
    about: str  # how to read the picture
    controls: Sequence[Control]
    draw: Callable[..., Part]

    def presets(self) -> Iterator[dict[str, Any]]:
        """Yield the settings that work without a kernel: every mix of the presets."""
        for values in itertools.product(*(c.presets for c in self.controls)):
            yield {c.name: value for c, value in zip(self.controls, values, strict=True)}

    def html(self) -> str:
        """Return HTML that holds the whole widget and makes no request."""
        return self._html(f"teachal-{uuid.uuid4().hex}")

    def live(self) -> Link:
        """Return a Jupyter widget that computes nothing beforehand, and so needs its kernel."""
        return Link(self)

    def described(self, live: bool = False) -> dict[str, Any]:
        """Its words and controls, for the browser."""
        words = {"name": self.name, "question": self.question, "about": self.about}
        return words | {"controls": [control.described(live) for control in self.controls]}

    def _html(self, element: str) -> str:
        """The runs are in pieces, which publish/widgets.py finds and moves to files."""
        pieces, index = pack_in_pieces([self.draw(**settings) for settings in self.presets()])
        stored = [base64.b64encode(gzip.compress(p.encode(), 6, mtime=0)) for p in (index, *pieces)]
        names = [hashlib.sha256(piece).hexdigest()[:16] for piece in stored]
        head = json.dumps(self.described() | {"runs": names}).replace("<", r"\u003c")
        runs = "".join(
            f'<script type="text/plain" data-runs="{name}">{piece.decode()}</script>'
            for name, piece in zip(names, stored, strict=True)
        )
        return (
            f'<div id="{element}"><noscript>This interactive figure needs JavaScript.</noscript>'
            f"{runs}<script data-teachal-code>{_code()}</script>"
            f"<script>teachal.show(document.currentScript.parentElement, {head})</script></div>"
        )

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        # The link is never displayed. In JupyterLab it finds this HTML, and lends it the kernel.
        return {"text/plain": self.about, "text/html": self._html(Link(self).element)}


class Link(anywidget.AnyWidget):
    """Answers a browser's requests for the scenes of a widget."""

    _esm = f"{_code()}\nexport default teachal.link;"
    element = traitlets.Unicode().tag(sync=True)

    def __init__(self, widget: Widget) -> None:
        super().__init__(element=f"teachal-{uuid.uuid4().hex}")
        self.widget = widget
        self.on_msg(lambda _, asked, __: self.send(asked | self.answer(asked.get("values"))))

    def answer(self, values: Sequence[str] | None) -> dict[str, Any]:
        """The scene at these stops, or what kept it from being drawn. For None, the controls."""
        if values is None:
            return self.widget.described(live=True)
        chosen = zip(self.widget.controls, values, strict=True)
        try:
            return {
                "table": pack(self.widget.draw(**{c.name: c.stops(True)[v] for c, v in chosen}))
            }
        except Exception as error:  # Jupyter would only log it, and leave the reader waiting
            return {"error": f"{type(error).__name__}: {error}"}
