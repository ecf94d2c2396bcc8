"""Finite classes of hypotheses. A hypothesis maps rows to scores, and a score above 0 means +1."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..limits import reserve
from .arrays import Floats, Ints, check_count, check_size, count_rows, finite
from .losses import Loss, PaperLoss, ZeroOne

Hypothesis = Callable[[Any], Floats]


def scorer(model: Any) -> Hypothesis:
    """The scores of a fitted two-class classifier, or of a function of the rows."""
    if hasattr(model, "predict") and len(getattr(model, "classes_", ())) != 2:
        raise ValueError(f"{type(model).__name__} must be a classifier fitted to two classes")
    if not hasattr(model, "predict") and not callable(model):
        raise TypeError(f"a model must be a fitted classifier or a function; got {model!r}")
    return partial(_scores, model)


def _scores(model: Any, X: Any) -> Floats:
    if not hasattr(model, "predict"):
        return model(X)
    size = np.ones(count_rows(X))
    if hasattr(model, "decision_function"):
        size = model.decision_function(X)
    elif hasattr(model, "predict_proba"):
        size = np.subtract(*np.log(np.clip(model.predict_proba(X), 1e-12, None)).T)
    # The sign is that of `predict`, which may cut at a tuned threshold.
    return np.where(model.predict(X) == model.classes_[1], 1, -1) * np.maximum(abs(size), 1e-300)


def _refuse_probabilities(scores: Floats, name: str) -> Floats:
    if scores.size and scores.min() >= 0 and not np.isin(scores, (0, 1)).all():
        raise ValueError(
            f"{name} holds no negative score, so every hypothesis would always predict +1. "
            "If these are probabilities, subtract 0.5."
        )
    return scores


class Hypotheses(ABC):
    """A finite class. ``H[i]`` is hypothesis i, and ``H.loss`` the loss used by default."""

    loss: Loss = ZeroOne()

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, indices: ArrayLike) -> Hypotheses:
        """The class of the hypotheses at `indices`."""

    @abstractmethod
    def scores(self, X: Any, name: str = "X") -> Floats:
        """Every hypothesis's score on every row, shape (rows, len(H)). Errors say `name`."""

    def features(self, X: Any, name: str = "X") -> Floats:
        """The numbers that the loop needs for each row."""
        return self.scores(X, name)

    def stream(self, X: Any) -> tuple[Floats, Ints]:
        """A table of features, and the row of it that each row of `X` has."""
        table = self.features(X)
        return table, np.arange(len(table))

    def __getitem__(self, i: int) -> Hypothesis:
        return self.take([i])._only

    def _only(self, X: Any) -> Floats:
        return self.scores(X)[:, 0]

    def _refuse_empty(self, name: str) -> None:
        if len(self) == 0:
            raise ValueError(f"{name} is empty: a class needs at least one hypothesis")

    def _reserve(self, rows: int) -> None:
        reserve(8 * rows * len(self), f"scoring {len(self):,} hypotheses on {rows:,} rows")


class Hyperplanes(Hypotheses):
    """h(x) = w·x + b. `W` has shape (n, d + 1), with the bias b last."""

    loss = PaperLoss()

    def __init__(self, W: ArrayLike) -> None:
        self.W = finite(W, "W", 2).copy()
        self._refuse_empty("W")
        if self.W.shape[1] < 2:
            raise ValueError(f"W must have shape (n, d + 1), bias last; got {np.shape(W)}")

    @staticmethod
    def random(n: int, d: int, *, norm: float = 16.0, seed: Any = 0) -> Hyperplanes:
        """`n` hyperplanes for `d` features, uniform in the ball of radius `norm`, bias included."""
        check_count(n, "n", 1)
        check_count(d, "d", 1)
        check_size(norm, "norm")
        reserve(16 * n * (d + 1), f"{n:,} hyperplanes in {d:,} dimensions")
        rng = np.random.default_rng(seed)
        W = rng.standard_normal((n, d + 1))
        W *= (norm * rng.random(n) ** (1 / (d + 1)) / np.linalg.norm(W, axis=1))[:, None]
        return Hyperplanes(W)

    def __len__(self) -> int:
        return len(self.W)

    def take(self, indices: ArrayLike) -> Hyperplanes:
        return Hyperplanes(self.W[np.asarray(indices)])

    def features(self, X: Any, name: str = "X") -> Floats:
        rows, d = finite(X, name, 2), self.W.shape[1] - 1
        if rows.shape[1] != d:
            raise ValueError(f"{name} has {rows.shape[1]} columns, but the hypotheses take {d}")
        return rows

    def scores(self, X: Any, name: str = "X") -> Floats:
        rows = self.features(X, name)
        self._reserve(len(rows))
        scores = rows @ self.W[:, :-1].T
        scores += self.W[:, -1]
        return scores


class Thresholds(Hyperplanes):
    """h(x) = sharpness·(x − cut) on a line, one hypothesis for each of `cuts`."""

    def __init__(self, cuts: ArrayLike, sharpness: float = 1.0) -> None:
        self.cuts = finite(cuts, "cuts", 1)
        if len(self.cuts) == 0:
            raise ValueError("cuts is empty: a class needs at least one hypothesis")
        check_size(sharpness, "sharpness")
        super().__init__(sharpness * np.column_stack([np.ones(len(self.cuts)), -self.cuts]))


class Models(Hypotheses):
    """Fitted two-class classifiers, or functions from rows to scores. They get X as it is."""

    def __init__(self, models: Iterable[Any]) -> None:
        self.models = list(models)
        self._refuse_empty("models")
        self._scorers = [scorer(model) for model in self.models]
        classes = {
            tuple(np.asarray(m.classes_).tolist()) for m in self.models if hasattr(m, "classes_")
        }
        if len(classes) > 1:
            raise ValueError(f"models were fitted to different labels: {classes}")
        self.classes = classes.pop() if classes else None

    def __len__(self) -> int:
        return len(self.models)

    def take(self, indices: ArrayLike) -> Self:
        return type(self)(self.models[i] for i in np.arange(len(self))[np.asarray(indices)])

    def scores(self, X: Any, name: str = "X") -> Floats:
        self._reserve(2 * (rows := count_rows(X)))
        columns = np.column_stack([score(X) for score in self._scorers])
        if columns.shape != (rows, len(self)):
            raise ValueError(f"each of the models must give one score for each row of {name}")
        return finite(columns, f"the models' output on {name}", 2)

    def stream(self, X: Any) -> tuple[Floats, Ints]:
        table, order = super().stream(X)
        return table if self.classes else _refuse_probabilities(table, "the models' output"), order


class Scores(Hypotheses):
    """A matrix of scores with a column for each hypothesis. Its "rows" X are row numbers."""

    def __init__(self, matrix: ArrayLike) -> None:
        self.matrix = _refuse_probabilities(finite(matrix, "matrix", 2), "matrix")
        self._columns = np.arange(self.matrix.shape[1])
        self._refuse_empty("matrix")

    def __len__(self) -> int:
        return len(self._columns)

    def take(self, indices: ArrayLike) -> Self:
        part = copy.copy(self)  # shares the matrix
        part._columns = self._columns[np.asarray(indices)]
        return part

    def stream(self, X: Any) -> tuple[Floats, Ints]:
        whole = np.array_equal(self._columns, np.arange(self.matrix.shape[1]))
        return (self.matrix, self._rows(X, "X")) if whole else super().stream(X)

    def scores(self, X: Any, name: str = "X") -> Floats:
        rows = self._rows(X, name)
        self._reserve(len(rows))
        return self.matrix[np.ix_(rows, self._columns)]

    def _rows(self, X: Any, name: str) -> Ints:
        rows, count = np.asarray(X), len(self.matrix)
        if rows.ndim != 1 or rows.dtype.kind not in "iu" or ((rows < 0) | (rows >= count)).any():
            raise ValueError(f"{name} must list row numbers of the matrix, from 0 to {count - 1}")
        return rows.astype(np.int64)
