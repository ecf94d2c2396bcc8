"""One widget class for both homes: a page with no kernel, and JupyterLab."""

import base64
import gzip
import itertools
import json
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from math import log10
from typing import Any

import anywidget
import ipywidgets
import traitlets

from teachal_lib.widgets.scene import Part, pack


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


@dataclass(frozen=True)
class Control:
    """A setting of a widget: a menu, or a slider if it has a `span`."""

    name: str  # the keyword that the widget's `draw` takes
    label: str
    start: Any
    presets: Sequence[Any]  # the values on offer without a kernel
    span: tuple[float, float] | None = None  # the values on offer with one
    log: bool = False
    free: bool = False  # its presets combine with all others; the rest vary one at a time

    def __post_init__(self) -> None:
        if self.start not in self.presets:
            raise ValueError(f"the presets of {self.name!r} must include its start, {self.start!r}")


@dataclass(frozen=True)
class Widget:
    """Controls, and a function from their values to a scene.

    Displayed, it computes the scenes of its presets and then needs no kernel. `live` gives the
    form that computes a scene whenever a control moves.
    """

    name: str
    question: str  # something to try
    about: str  # how to read the picture
    controls: Sequence[Control]
    draw: Callable[..., Part]

    def presets(self) -> Iterator[dict[str, Any]]:
        """Yield the settings that work without a kernel."""
        free = [c for c in self.controls if c.free]
        changes = [
            {c.name: value}
            for c in self.controls
            for value in c.presets
            if not c.free and value != c.start
        ]
        for change, values in itertools.product(
            [{}, *changes], itertools.product(*(c.presets for c in free))
        ):
            chosen = {c.name: value for c, value in zip(free, values, strict=True)}
            yield {c.name: c.start for c in self.controls} | chosen | change

    def html(self) -> str:
        """Return HTML that holds the whole widget and makes no request."""
        return self._static().html()

    def live(self) -> ipywidgets.VBox:
        """Return the widget under ipywidgets controls that recompute it for any value."""
        inputs = {control.name: _input(control) for control in self.controls}

        def table() -> str:
            return self._table([], {"": self.draw(**{k: w.value for k, w in inputs.items()})})

        view = View(table=table())

        def recompute(_: Any) -> None:
            view.table = table()

        def reset(*_: Any) -> None:
            with view.hold_sync():
                for control in self.controls:
                    inputs[control.name].value = control.start

        view.on_msg(reset)
        for widget in inputs.values():
            widget.observe(recompute, "value")
        row = ipywidgets.Box(list(inputs.values()), layout={"flex_flow": "row wrap"})
        return ipywidgets.VBox([row, view])

    def _static(self) -> View:
        controls = [
            {
                "label": c.label,
                "options": [f"{v:.3g}" if isinstance(v, float) else str(v) for v in c.presets],
                "start": c.presets.index(c.start),
                "slider": c.span is not None,
                "free": c.free,
            }
            for c in self.controls
        ]
        scenes = {
            ",".join(str(c.presets.index(s[c.name])) for c in self.controls): self.draw(**s)
            for s in self.presets()
        }
        return View(table=self._table(controls, scenes))

    def _table(self, controls: list[dict[str, Any]], scenes: dict[str, Part]) -> str:
        words = {"name": self.name, "question": self.question, "about": self.about}
        return pack(Part(**words, controls=controls, scenes=scenes))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        view = self._static()
        data, metadata = view._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/plain": self.about, "text/html": view.html()}, metadata


class View(anywidget.AnyWidget):
    """The browser's side: it draws the scenes of `table`, and sends a message on Reset."""

    _esm = "\n".join(map(_asset, ["draw.js", "drivers.js", "widget.js"]))
    _css = _asset("widget.css")
    table = traitlets.Unicode().tag(sync=True)

    def html(self) -> str:
        """Return the same code and table, compressed, behind a loader that needs no Jupyter."""
        content = json.dumps([self._esm, self._css, self.table], ensure_ascii=False)
        payload = base64.b64encode(gzip.compress(content.encode(), 6)).decode()
        page = _asset("page.html").replace("ELEMENT", f"teachal-{uuid.uuid4().hex}")
        return page.replace("PAYLOAD", payload)


def _input(control: Control) -> ipywidgets.ValueWidget:
    shared = {
        "value": control.start,
        "description": control.label,
        "style": {"description_width": "11em"},
        "layout": {"width": "27em", "max_width": "100%"},
    }
    if control.span is None:
        return ipywidgets.Dropdown(options=control.presets, **shared)
    low, high = control.span
    if isinstance(control.start, int):
        return ipywidgets.IntSlider(min=low, max=high, **shared)
    shared["readout_format"] = ".3g"
    if control.log:
        return ipywidgets.FloatLogSlider(min=log10(low), max=log10(high), step=0.02, **shared)
    return ipywidgets.FloatSlider(min=low, max=high, step=(high - low) / 100, **shared)
