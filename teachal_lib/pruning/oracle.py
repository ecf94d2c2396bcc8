"""The two sources of information that a learner has: labels, and a teacher's feedback."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..checks import finite
from .arrays import Floats, count_rows
from .hypotheses import scorer
from .losses import Loss, PaperLoss, disagreement


def two_classes(values: Sequence[Any], name: str) -> tuple[Any, Any]:
    """`values` as the pair (label meaning −1, label meaning +1)."""
    if any(value is None or value != value for value in values):
        raise ValueError(f"{name} has missing labels")
    if len(values) != 2 or values[0] == values[1]:
        shown = ", ".join(map(repr, values[:5])) + ", …" * (len(values) > 5)
        raise ValueError(f"{name} must have two classes, but has {len(set(values))}: {shown}")
    return values[0], values[1]


class Oracle:
    """Holds the labels `y`, and counts those that it gives out.

    `classes` is (label meaning −1, label meaning +1); by default, y's two values in sorted order.
    For labels from elsewhere, subclass it and write `label`; it then needs no `y`.
    """

    classes: tuple[Any, Any] | None = None
    count = 0  # how many labels have been asked for

    def __init__(self, y: Any = None, classes: Sequence[Any] | None = None) -> None:
        if y is None and type(self).label is not Oracle.label:
            return
        labels = np.asarray(y)
        if labels.ndim == 2 and labels.shape[1] == 1:
            labels = labels[:, 0]
        if labels.ndim != 1:
            raise ValueError(f"y must hold one label for each row, but its shape is {labels.shape}")
        try:
            found = np.unique(labels).tolist() if classes is None else list(classes)
            self.classes = two_classes(found, "y" if classes is None else "classes")
            negative, positive = (labels == value for value in self.classes)
        except TypeError:
            raise ValueError("y has missing labels, or labels of different types") from None
        if not (known := negative | positive).all():
            raise ValueError(
                f"y holds {labels[~known].tolist()[0]!r}, which is not in {self.classes}"
            )
        self.signs = positive.astype(np.int8) - negative

    def __len__(self) -> int:
        return len(self.signs)

    def label(self, i: int) -> int:
        """The label of row `i`, as −1 or +1."""
        self.count += 1
        return int(self.signs[i])


def as_oracle(y: Any, rows: int) -> Oracle:
    """`y` as the oracle for a table of this many rows."""
    oracle = y if isinstance(y, Oracle) else Oracle(y)
    if hasattr(oracle, "signs") and len(oracle) != rows:
        raise ValueError(f"X has {rows} rows, but y has {len(oracle)} labels")
    return oracle


def ask(oracle: Oracle, row: int) -> int:
    """LABEL(x): one call of the oracle, checked and counted."""
    before, y = oracle.count, oracle.label(int(row))
    if y not in (-1, 1):
        raise ValueError(f"the oracle must answer -1 or +1, but for row {row} it gave {y!r}")
    oracle.count = max(oracle.count, before + 1)
    return int(y)


class Teacher:
    """A black box that tells how far a hypothesis is from its own.

    `model` is a function from rows to scores, such as ``H[i]``, or a fitted classifier. `pool`
    holds the unlabelled rows that estimate Eq. (1). The model is only ever called: on the pool
    and, for Eq. (9), on the stream.
    """

    def __init__(self, model: Any, pool: Any) -> None:
        if count_rows(pool) == 0:
            raise ValueError("pool is empty: Eq. (1) needs at least one row")
        self.pool = pool
        self._model = scorer(model)
        self.on_pool = self.scores(pool, "pool")

    def feedback(self, h: Any, loss: Loss | None = None) -> float:
        """𝓕(h) = 𝓛(teacher, h) of Section 5.2, by default under the paper's loss."""
        return float(disagreement(self.on_pool, scorer(h)(self.pool), loss or PaperLoss()))

    def scores(self, rows: Any, name: str) -> Floats:
        """The teacher's own scores on `rows`, which errors call `name`."""
        try:
            scores = finite(self._model(rows), "its output", 1)
        except ValueError as error:
            raise ValueError(f"the teacher cannot score {name}: {error}") from error
        if len(scores) != (count := count_rows(rows)):
            raise ValueError(f"the teacher gave {len(scores)} scores for {name}'s {count} rows")
        return scores
