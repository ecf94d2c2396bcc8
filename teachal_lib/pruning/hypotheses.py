"""Finite classes of hypotheses. A hypothesis maps rows to scores, and a score above 0 means +1."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..checks import check_count, check_size, finite, inherits
from ..limits import reserve
from .arrays import Floats, Ints, count_rows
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


def _refuse_other_scales(scores: Floats, name: str, columns: Any = True) -> None:
    """Refuse scores that seem to be cut elsewhere than at 0, in all columns or one of `columns`.

    A hypothesis may well give one class throughout, so a single column must look the part.
    """
    low, high = scores.min(axis=0, initial=np.inf), scores.max(axis=0, initial=-np.inf)
    varied = (low < high) & columns
    positive, negative = (low >= 0).all(), (high <= 0).all()
    enough = len(scores) >= 20  # on fewer rows, a column could keep to one side by chance
    for j in np.flatnonzero(varied & ((low >= 0) | (high <= 0))):
        column = scores[:, j]
        if low[j] >= 0:
            if np.isin(column, (0, 1)).all() or not (positive or (enough and high[j] <= 1)):
                continue
            seen, mend = "no negative score", "probabilities, subtract 0.5 or pass cut=0.5"
        elif negative or (enough and np.mean(column > np.log(0.5)) >= 0.1):
            seen, mend = "no positive score", "log-probabilities, pass cut=np.log(0.5)"
        else:
            continue
        raise ValueError(
            f"column {j} of {name} holds {seen}, so that model would always predict one class. "
            f"If these are {mend} (cut may have an entry for each column). If not, pass cut=0."
        )


class Hypotheses(ABC):
    """A finite class. ``H[i]`` is hypothesis i, and ``H.loss`` the loss used by default.

    For a class of your own, subclass it and write ``__len__`` and `scores`.
    """

    loss: Loss = ZeroOne()

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def scores(self, X: Any) -> Floats:
        """Every hypothesis's score on every row, shape (rows, len(H))."""

    def take(self, indices: ArrayLike) -> Hypotheses:
        """The class of the hypotheses at `indices`."""
        return _Part(self, np.arange(len(self))[np.asarray(indices)])

    @property
    def linear(self) -> bool:
        """Are the scores linear in the `features`? If not, they are the features."""
        return False

    def features(self, X: Any, name: str = "X") -> Floats:
        """The numbers that the loop needs for each row. Errors say `name`."""
        self._refuse_empty("H")
        scores = finite(self.scores(X), f"the hypotheses' output on {name}", 2)
        if scores.shape != (shape := (count_rows(X), len(self))):
            raise ValueError(f"the scores on {name} must have shape {shape}; got {scores.shape}")
        return scores

    def score_features(self, features: Floats, indices: Any = slice(None)) -> Floats:
        """The scores of the hypotheses at `indices`, from the rows' `features`."""
        return features[:, indices]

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


class _Part(Hypotheses):
    def __init__(self, whole: Hypotheses, indices: Ints) -> None:
        self._whole, self._indices, self.loss = whole, indices, whole.loss

    def __len__(self) -> int:
        return len(self._indices)

    def scores(self, X: Any) -> Floats:
        if inherits(self._whole, Scores, "scores"):  # spare the other columns
            return self._whole.scores(X, self._indices)  # type: ignore[call-arg]
        return np.asarray(self._whole.scores(X))[:, self._indices]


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

    def take(self, indices: ArrayLike) -> Hypotheses:
        if not inherits(self, Hyperplanes, "scores", "features"):
            return super().take(indices)
        part = Hyperplanes(self.W[np.asarray(indices)])
        part.loss = self.loss
        return part

    @property
    def linear(self) -> bool:
        return inherits(self, Hyperplanes, "scores")

    def features(self, X: Any, name: str = "X") -> Floats:
        return self._inputs(X, name) if self.linear else super().features(X, name)

    def score_features(self, features: Floats, indices: Any = slice(None)) -> Floats:
        return self._dot(features, self.W[indices]) if self.linear else features[:, indices]

    def scores(self, X: Any) -> Floats:
        rows = self.features(X) if self.linear else self._inputs(X, "X")
        self._reserve(len(rows))
        return self._dot(rows, self.W)

    def _inputs(self, X: Any, name: str) -> Floats:
        rows, d = finite(X, name, 2), self.W.shape[1] - 1
        if rows.shape[1] != d:
            raise ValueError(f"{name} has {rows.shape[1]} columns, but the hypotheses take {d}")
        return rows

    @staticmethod
    def _dot(rows: Floats, W: Floats) -> Floats:
        scores = rows @ W[:, :-1].T
        scores += W[:, -1]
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
    """Fitted two-class classifiers, or functions from rows to scores. They get X as it is.

    A function predicts +1 above `cut`, which is as in `Scores`.
    """

    def __init__(self, models: Iterable[Any], *, cut: ArrayLike | None = None) -> None:
        self.models = list(models)
        self._refuse_empty("models")
        self._scorers = [scorer(model) for model in self.models]
        self._functions = np.array([not hasattr(model, "predict") for model in self.models])
        self._cut = None if cut is None else _cuts(cut, len(self)) * self._functions
        classes = {
            tuple(np.asarray(m.classes_).tolist()) for m in self.models if hasattr(m, "classes_")
        }
        if len(classes) > 1:
            raise ValueError(f"models were fitted to different labels: {classes}")
        self.classes = classes.pop() if classes else None

    def __len__(self) -> int:
        return len(self.models)

    def take(self, indices: ArrayLike) -> Hypotheses:
        if not inherits(self, Models, "scores"):
            return super().take(indices)
        chosen = np.arange(len(self))[np.asarray(indices)]
        cut = None if self._cut is None else self._cut[chosen]
        return Models((self.models[i] for i in chosen), cut=cut)

    def scores(self, X: Any) -> Floats:
        self._reserve(2 * (rows := count_rows(X)))
        columns = np.column_stack([score(X) for score in self._scorers])
        if columns.shape != (rows, len(self)):
            raise ValueError("each of the models must give one score for each row")
        scores = finite(columns, "the models' output", 2)
        return scores if self._cut is None else scores - self._cut

    def features(self, X: Any, name: str = "X") -> Floats:
        scores = super().features(X, name)
        if self._cut is None and name == "X" and self._functions.any():
            _refuse_other_scales(scores, "the models' output", self._functions)
        return scores


class Scores(Hypotheses):
    """A matrix of scores with a column for each hypothesis. Its "rows" X are row numbers.

    A score above `cut`, a number or one for each column, predicts +1. Without it the cut is 0,
    and a column that looks like probabilities or their logarithms is refused.
    """

    def __init__(self, matrix: ArrayLike, *, cut: ArrayLike | None = None) -> None:
        self.matrix = finite(matrix, "matrix", 2)
        self._refuse_empty("matrix")
        if cut is None:
            _refuse_other_scales(self.matrix, "matrix")
        elif (cuts := _cuts(cut, len(self))).any():
            self.matrix = self.matrix - cuts

    def __len__(self) -> int:
        return self.matrix.shape[1]

    def stream(self, X: Any) -> tuple[Floats, Ints]:
        shared = inherits(self, Scores, "scores", "features")
        return (self.matrix, self._rows(X)) if shared else super().stream(X)

    def scores(self, X: Any, columns: Ints | None = None) -> Floats:
        rows = self._rows(X)
        if columns is not None:
            return self.matrix[np.ix_(rows, columns)]
        self._reserve(len(rows))
        return self.matrix[rows]

    def _rows(self, X: Any) -> Ints:
        rows, count = np.asarray(X), len(self.matrix)
        if rows.ndim != 1 or rows.dtype.kind not in "iu" or ((rows < 0) | (rows >= count)).any():
            raise ValueError(f"X must list row numbers of the matrix, from 0 to {count - 1}")
        return rows.astype(np.int64)


def _cuts(cut: ArrayLike, count: int) -> Floats:
    cuts = finite(np.atleast_1d(cut), "cut", 1)
    if len(cuts) not in (1, count):
        raise ValueError(f"cut must be a number, or one for each of {count} models; got {cut!r}")
    return np.broadcast_to(cuts, count)
