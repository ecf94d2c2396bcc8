"""The two queries, and an oracle that answers them from known labels."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from teachal_lib.queries.inputs import as_indices

POLICIES = ("first", "random", "far", "shallow")


class Oracle(Protocol):
    """All that a learner sees of the classes.

    An oracle that knows how many classes it has says so in an attribute, `n_classes`.
    """

    def label(self, i: int) -> int:
        """LABEL: the class of row i."""

    def seed(self, indices: np.ndarray, cls: int) -> int | None:
        """SEED: any of these rows that is in class `cls`, or None (the paper's NIL)."""


class OracleError(ValueError):
    """An oracle gave an answer that is not allowed, or that contradicts an earlier one."""


class CountingOracle:
    """Answers from the classes `y` (0..k-1), and counts in `n_labels` and `n_seeds`.

    The paper lets SEED return any member of the class. `policy` picks one: the "first" row, a
    "random" one, the one of greatest `depth` ("far", which tells a learner least) or of least
    ("shallow"). `depth` is each point's distance from the boundary of its class.
    """

    def __init__(
        self, y: ArrayLike, policy: str = "first", *, depth: ArrayLike | None = None, seed: int = 0
    ) -> None:
        self._y = np.array(y)
        if self._y.ndim != 1 or (self._y.size and self._y.dtype.kind not in "iub"):
            raise ValueError("y must list integer classes: see np.unique(y, return_inverse=True)")
        if (self._y < 0).any():
            raise ValueError(f"y must hold classes numbered from 0, got {self._y.min()}")
        if policy not in POLICIES:
            raise ValueError(f"policy must be one of {', '.join(POLICIES)}, got {policy!r}")
        self._depth = np.asarray(depth, dtype=float)
        if policy in ("far", "shallow") and self._depth.shape != self._y.shape:
            raise ValueError(f"policy {policy!r} needs depth, with one number for each entry of y")
        self.n_classes = int(self._y.max(initial=0)) + 1
        self._policy = policy
        self._rng = np.random.default_rng(seed)
        self.n_labels = self.n_seeds = 0

    def label(self, i: int) -> int:
        (row,) = as_indices([i], len(self._y))
        self.n_labels += 1
        return int(self._y[row])

    def seed(self, indices: ArrayLike, cls: int) -> int | None:
        rows = as_indices(indices, len(self._y))
        self.n_seeds += 1
        members = rows[self._y[rows] == cls]
        if members.size == 0:
            return None
        if self._policy == "first":
            return int(members.min())
        if self._policy == "random":
            return int(self._rng.choice(members))
        depth = self._depth[members]
        return int(members[depth.argmax() if self._policy == "far" else depth.argmin()])
