"""Choose the best of several models with labels that a person gives, one at a time."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from .. import files
from ..limits import reserve
from ..pruning import (
    Betting,
    Hinge,
    Hyperplanes,
    Hypotheses,
    Loss,
    Models,
    PaperLoss,
    Scores,
    Trace,
    ZeroOne,
    excess_bound,
)
from ..pruning.arrays import check_count, check_size
from ..pruning.driver import Learner
from ..pruning.oracle import two_classes

FORMAT, VERSION = "teachal-selection", 1
_LOSSES = {loss.__name__: loss for loss in (PaperLoss, Hinge, ZeroOne)}


class Selection:
    """The betting rule behind `ask` and `tell`. The rows are visited in a shuffled order.

    Args:
        H: a list of fitted classifiers, or any class of hypotheses. None may have been fitted to X.
        X: the unlabelled rows.
        classes: (the label for scores up to 0, the label for scores above). Fitted classifiers
            bring their own; otherwise (-1, 1).
        ids: what `ask` calls the rows; by default a DataFrame's index, or else row numbers.
        delta: the probability with which `bound` may fail.
        tolerance: `ask` stops once `bound` is at most this.
        draws: by default each row is visited once, and "best" means best on the population that
            the rows came from. With this many draws with replacement it means best on this table.
        loss: by default that of `H`.
        seed: fixes the order and the coins.
    """

    def __init__(
        self,
        H: Any,
        X: Any,
        *,
        classes: Sequence[Any] | None = None,
        ids: Sequence[Any] | None = None,
        delta: float = 0.1,
        tolerance: float = 0.0,
        draws: int | None = None,
        loss: Loss | None = None,
        seed: int = 0,
    ) -> None:
        check_size(tolerance, "tolerance")
        check_count(seed, "seed", 0)
        H = H if isinstance(H, Hypotheses) else Models(H)
        own = getattr(H, "classes", None)
        given = (own or (-1, 1)) if classes is None else classes
        self.classes = two_classes([np.asarray(value).item() for value in given], "classes")
        if own not in (None, self.classes):
            raise ValueError(f"classes is {self.classes}, but the models have {own}")
        self.tolerance = float(tolerance)
        self._rule, self._loss, self._seed = Betting(delta=delta), loss or H.loss, int(seed)

        features = H.features(X)
        if ids is None and hasattr(X, "iloc"):
            ids = X.index
        elif ids is None:
            ids = X if isinstance(H, Scores) else range(len(features))
        self._ids = ids.tolist() if hasattr(ids, "tolist") else list(ids)
        self._rows = {name: row for row, name in enumerate(self._ids)}
        if not len(self._rows) == len(self._ids) == len(features):
            raise ValueError(f"ids (or X's index) must name each of the {len(features)} rows once")

        rng = np.random.default_rng([seed, 1])
        if draws is None:
            self._order, self._draws = rng.permutation(len(features)), None
        else:
            check_count(draws, "draws", 1)
            reserve(8 * draws * (features.shape[1] + 9), f"{draws:,} draws")
            self._order, self._draws = rng.integers(len(features), size=draws), int(draws)
        self._H: Hypotheses
        if isinstance(H, Hyperplanes):
            self._H, self._stream = H, features[self._order]
        else:  # the models are called once, here
            self._H, self._stream = Scores(features), self._order
        if self._loss.bound < np.inf:  # refuse now, not after a day's labelling
            self._loss.checked(H.scores(X))
        self._checks = [_checksum(table) for table in (features, getattr(H, "W", np.ones((1, 1))))]
        self._signs = np.zeros(len(features), np.int8)
        self._restart()

    def ask(self) -> Any:
        """The id of the row to label next. None once `bound` ≤ `tolerance`, or the rows run out."""
        t = self._learner.t
        return None if t == len(self._order) or self._settled() else self._ids[self._order[t]]

    def tell(self, row_id: Any, label: Any) -> None:
        """Give the label of the row that `ask` named, or correct an earlier one."""
        if label not in self.classes:
            raise ValueError(f"label must be one of {self.classes}; got {label!r}")
        row, t = self._rows.get(row_id), self._learner.t
        if row is None or not (self._signs[row] or row in self._order[t : t + 1]):
            raise ValueError(f"row {row_id!r} was not asked for: call ask() for the next row")
        corrects = self._signs[row] != 0
        self._signs[row] = 1 if label == self.classes[1] else -1
        if corrects:
            self._restart()
        else:
            self._play()

    @property
    def labels(self) -> dict[Any, Any]:
        """The labels given so far, by row id."""
        given = np.flatnonzero(self._signs)
        return {self._ids[row]: self.classes[int(self._signs[row] > 0)] for row in given}

    @property
    def trace(self) -> Trace:
        """The run so far."""
        return self._learner.trace()

    @property
    def best(self) -> int:
        """The position in `H` of the leading model."""
        return self.trace.best

    @property
    def survivors(self) -> list[int]:
        """The positions in `H` of the models that may still be the best."""
        return self.trace.survivors.tolist()

    @property
    def bound(self) -> float:
        """How much larger the leader's risk can be than the best model's."""
        return excess_bound(self.trace, self._stream)

    def save(self, path: str | Path) -> None:
        """Write the settings and the labels as JSON. A failed write leaves the old file whole."""
        state = {
            "format": FORMAT,
            "version": VERSION,
            "settings": {
                "classes": self.classes,
                "delta": float(self._rule.delta),
                "tolerance": self.tolerance,
                "draws": self._draws,
                "seed": self._seed,
            },
            "loss": {"name": type(self._loss).__name__, **vars(self._loss)},
            "checks": self._checks,
            "labels": [
                {"row": self._rows[name], "id": str(name), "label": label}
                for name, label in self.labels.items()
            ],
        }
        files.write_text(Path(path), json.dumps(state, indent=1, ensure_ascii=False))

    @classmethod
    def load(cls, path: str | Path, H: Any, X: Any, *, ids: Sequence[Any] | None = None) -> Self:
        """Resume from `save`, given the same models and rows."""
        try:
            state = json.loads(Path(path).read_bytes())
            if (state["format"], state["version"]) != (FORMAT, VERSION):
                raise ValueError(f"it is {state['format']} version {state['version']}")
            loss = _LOSSES[state["loss"].pop("name")](**state["loss"])
            settings, checks = state["settings"], state["checks"]
            labels = [(entry["row"], entry["id"], entry["label"]) for entry in state["labels"]]
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is not {FORMAT} version {VERSION}: {error}") from None
        selection = cls(H, X, ids=ids, loss=loss, **settings)
        if not np.allclose(selection._checks, checks, rtol=0, atol=1e-6):
            raise ValueError(f"{path} was saved with other models, other rows or another row order")
        for row, name, label in labels:
            if str(selection._ids[row]) != name:
                raise ValueError(f"{path} calls row {row} {name!r}: pass the same ids again")
            if label not in selection.classes:
                raise ValueError(f"{path} gives row {name} the unknown label {label!r}")
            selection._signs[row] = 1 if label == selection.classes[1] else -1
        selection._restart()
        return selection

    def _settled(self) -> bool:
        return self.bound <= self.tolerance if self.tolerance else len(self.survivors) == 1

    def _restart(self) -> None:
        self._learner = Learner(self._rule, self._H, self._stream, None, self._seed, self._loss)
        self._answers = np.zeros(len(self._order), np.int8)
        self._play()

    def _play(self) -> None:
        """Run on to the first query about a row with no label yet."""
        learner, count = self._learner, np.zeros(1, np.int64)
        while True:
            learner.play(self._answers, count, learner.rounds)
            ahead = slice(learner.t, learner.t + 1024)
            self._answers[ahead] = self._signs[self._order[ahead]]
            if not self._answers[ahead][:1].any():
                return


def _checksum(table: Any) -> list[float]:
    """The shape, and numbers that change with the entries and their order, not with rounding."""
    rows, columns = (np.cos(np.arange(size)) for size in table.shape)
    size = float(np.linalg.norm(table)) or 1.0
    return [*table.shape, float(rows @ table @ columns) / size, float(np.log(size))]
