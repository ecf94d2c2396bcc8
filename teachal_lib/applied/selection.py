"""Choose the best of several models with labels that a person gives, one at a time."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..checks import check_count, check_size
from ..limits import reserve
from ..pruning import (
    Betting,
    Hyperplanes,
    Hypotheses,
    Learner,
    Loss,
    Models,
    Scores,
    Trace,
    excess_bound,
)
from ..pruning.oracle import two_classes
from .selection_file import Saved, describe, disputed, lock, merge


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
            self._H, self._stream = Scores(features, cut=0), self._order
        if self._loss.bound < np.inf:  # refuse now, not after a day's labelling
            self._loss.checked(H.scores(X))
        self._checks = _checksum(features) + _checksum(getattr(H, "W", np.ones((1, 1))))
        self._given: dict[int, list[Any]] = {}  # each row's answers, of which the last stands
        self._asked: int | None = None
        self._restart()

    def ask(self) -> Any:
        """The id of the row to label next. None once `bound` ≤ `tolerance`, or the rows run out."""
        t = self._learner.t
        if t == len(self._order) or self._settled():
            return None
        self._asked = int(self._order[t])
        return self._ids[self._asked]

    def tell(self, row_id: Any, label: Any) -> None:
        """Give the label of the row that `ask` named, or correct an earlier one."""
        if label not in self.classes:
            raise ValueError(f"label must be one of {self.classes}; got {label!r}")
        row, t = self._rows.get(row_id), self._learner.t
        if row is None or not (row in self._given or row in (self._asked, *self._order[t : t + 1])):
            raise ValueError(f"row {row_id!r} was not asked for: call ask() for the next row")
        earlier = self._given.get(row, [])
        if earlier[-1:] != [label]:
            self._accept({row: [*earlier, self.classes[self.classes.index(label)]]})

    @property
    def labels(self) -> dict[Any, Any]:
        """The labels given so far, by row id."""
        return {self._ids[row]: answers[-1] for row, answers in sorted(self._given.items())}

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
        return excess_bound(self.trace)

    def save(self, path: str | Path) -> None:
        """Add the labels to the JSON file at `path`, and take up those that it holds already.

        Any other file is refused, and so is one saved with other models or rows. Where two people
        gave a row different labels, the file keeps both, the first saved stands, and this warns.
        """
        path = Path(path)
        with lock(path):
            held = (
                self._fitting(Saved.read(path), path)
                if path.exists() and path.stat().st_size
                else {}
            )
            own = {row: self._given.get(row, []) for row in held}
            answers = self._given | {row: merge(held[row], own[row]) for row in held}
            settings = {
                "classes": self.classes,
                "delta": float(self._rule.delta),
                "tolerance": self.tolerance,
                "draws": self._draws,
                "seed": self._seed,
            }
            ids = {row: str(self._ids[row]) for row in answers}
            Saved(settings, describe(self._loss), self._checks, ids, answers).write(path)
        self._accept(answers)
        if rows := [self._ids[row] for row in held if disputed(held[row], own[row])]:
            warnings.warn(
                f"{path} already had another label for the rows {rows}, and that one stands. "
                "To overrule it, tell yours again and save.",
                stacklevel=2,
            )

    @classmethod
    def load(
        cls,
        path: str | Path,
        H: Any,
        X: Any,
        *,
        ids: Sequence[Any] | None = None,
        loss: Loss | None = None,
    ) -> Self:
        """Resume from `save`, given the same models and rows, and the `loss` if it is your own."""
        saved = Saved.read(Path(path))
        selection = cls(H, X, ids=ids, loss=loss or saved.built_in_loss(), **saved.settings)
        selection._accept(selection._fitting(saved, path))
        return selection

    def __getstate__(self) -> dict[str, Any]:
        """All but the run, which the labels determine."""
        return vars(self) | {"_learner": None, "_given": dict(self._given)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._restart()

    def _fitting(self, saved: Saved, path: str | Path) -> dict[int, list[Any]]:
        """The file's answers, if they are about these rows."""
        if len(saved.checks) != len(self._checks) or not np.allclose(
            saved.checks, self._checks, rtol=0, atol=1e-6
        ):
            raise ValueError(f"{path} was saved with other models, other rows or another row order")
        if (classes := saved.settings["classes"]) != list(self.classes):
            raise ValueError(f"{path} has the classes {classes}, not {list(self.classes)}")
        for row, name in saved.ids.items():
            if type(row) is not int or not 0 <= row < len(self._ids) or str(self._ids[row]) != name:
                raise ValueError(f"{path} calls row {row!r} {name!r}: pass the same ids again")
            if (label := saved.answers[row][-1]) not in self.classes:
                raise ValueError(f"{path} gives row {name} the unknown label {label!r}")
        return saved.answers

    def _accept(self, answers: dict[int, list[Any]]) -> None:
        """Take up `answers` and run on; from the start, if they correct a label."""
        self._given |= answers
        rows, signs = list(answers), self._signs_of(answers)
        if (self._signs[rows] == -signs).any():
            self._restart()
        else:
            self._signs[rows] = signs
            self._play()

    def _signs_of(self, answers: dict[int, list[Any]]) -> np.ndarray:
        return np.where([given[-1] == self.classes[1] for given in answers.values()], 1, -1)

    def _settled(self) -> bool:
        return self.bound <= self.tolerance if self.tolerance else len(self.survivors) == 1

    def _restart(self) -> None:
        self._learner = Learner(self._rule, self._H, self._stream, seed=self._seed, loss=self._loss)
        self._answers = np.zeros(len(self._order), np.int8)
        self._signs = np.zeros(len(self._ids), np.int8)
        self._signs[list(self._given)] = self._signs_of(self._given)
        self._play()

    def _play(self) -> None:
        """Run on to the first query about a row with no label yet."""
        learner = self._learner
        while True:
            learner.play(self._answers)
            ahead = slice(learner.t, learner.t + 1024)
            self._answers[ahead] = self._signs[self._order[ahead]]
            if not self._answers[ahead][:1].any():
                return


def _checksum(table: Any) -> list[float]:
    """The shape, and numbers that change with the entries and their order, not with rounding."""
    rows, columns = (np.cos(np.arange(size)) for size in table.shape)
    size = float(np.linalg.norm(table)) or 1.0
    return [*table.shape, float(rows @ table @ columns) / size, float(np.log(size))]
