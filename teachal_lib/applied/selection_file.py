"""The JSON file in which a `Selection` keeps its labels (see book/manual/selection.md)."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from filelock import SoftFileLock

from .. import files
from ..pruning import Hinge, Loss, PaperLoss, ZeroOne

FORMAT, VERSION = "teachal-selection", 1
PATIENCE = 60.0  # seconds to wait for another writer
_SETTINGS = ("classes", "delta", "tolerance", "draws", "seed")
_LOSSES = {loss.__name__: loss for loss in (PaperLoss, Hinge, ZeroOne)}


@dataclass(frozen=True)
class Saved:
    """What the file holds. `ids` and `answers` go by row number, and a row's last answer stands."""

    settings: dict[str, Any]
    loss: dict[str, Any]
    checks: list[float]
    ids: dict[int, str]
    answers: dict[int, list[Any]]

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            state = json.loads(path.read_bytes())
            if (state["format"], state["version"]) != (FORMAT, VERSION):
                raise ValueError(f"it is {state['format']} version {state['version']}")
            ids = {entry["row"]: entry["id"] for entry in state["labels"]}
            answers = {e["row"]: [*e.get("overruled", ()), e["label"]] for e in state["labels"]}
            if len(ids) < len(state["labels"]):
                raise ValueError("it lists a row twice")
            settings = {name: state["settings"][name] for name in _SETTINGS}
            checks = [float(number) for check in state["checks"] for number in check]
            return cls(
                settings, {"name": state["loss"]["name"]} | state["loss"], checks, ids, answers
            )
        except (ValueError, KeyError, TypeError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ValueError(f"{path} is not {FORMAT} version {VERSION}: {cause}") from None

    def write(self, path: Path) -> None:
        labels = [
            {"row": row, "id": self.ids[row], "label": label}
            | ({"overruled": overruled} if overruled else {})
            for row, (*overruled, label) in sorted(self.answers.items())
        ]
        state = {
            "format": FORMAT,
            "version": VERSION,
            "settings": self.settings,
            "loss": self.loss,
            "checks": [self.checks[:4], self.checks[4:]],
            "labels": labels,
        }
        files.write_text(path, json.dumps(state, indent=1, ensure_ascii=False))

    def built_in_loss(self) -> Loss:
        fields = dict(self.loss)
        if (name := fields.pop("name")) not in _LOSSES:
            raise ValueError(
                f"the selection was saved with your own loss, {name}: pass it as loss="
            )
        return _LOSSES[name](**fields)


def describe(loss: Loss) -> dict[str, Any]:
    """A built-in loss in full, and any other by its name alone: the file holds no code."""
    kind = type(loss)
    if kind in _LOSSES.values():
        return {"name": kind.__name__, **vars(loss)}
    return {"name": f"{kind.__module__}.{kind.__qualname__}"}


def lock(path: Path) -> SoftFileLock:
    """One writer at a time. A soft lock leaves no file behind that another account can't open."""
    target = path.resolve()
    return SoftFileLock(target.with_name(f".{target.name}.lock"), PATIENCE, poll_interval=0.01)


def merge(saved: list[Any], own: list[Any]) -> list[Any]:
    """One row's answers from two sources. The more corrected stands, and in a tie the saved."""
    return own + saved if disputed(saved, own) else max(saved, own, key=len)


def disputed(saved: list[Any], own: list[Any]) -> bool:
    """Do the two end differently, with neither a correction of the other?"""
    return len(saved) == len(own) and saved[-1] != own[-1]
