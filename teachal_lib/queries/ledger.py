"""What a learner knows. Every query passes through here, to be checked, counted and recorded."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from teachal_lib.limits import reserve
from teachal_lib.queries.ellipsoids import Ellipsoid
from teachal_lib.queries.oracles import Oracle, OracleError


@dataclass(frozen=True)
class Step:
    """One recorded event of a run, with the classes `known` (-1: not yet) and the counts after it.

    ============  ================================================================================
    `kind`        fields
    ============  ================================================================================
    "label"       LABEL(`point`) gave `cls`
    "ellipsoid"   `ellipsoid` was fitted to the `sample` of `cls`; `rows` joined that class's piece
    "piece"       cutting planes start on `rows`, for `cls` against `other`
    "guess"       the version space is {w: `cuts` @ w > 0}, with centre `w`; it guesses `cls` at x
                  where [x, 1] @ `frame` @ w > 0, and `other` elsewhere
    "seed"        SEED(`rows`, `cls`) gave `point`, or None
    "free cut"    the known points in `rows` were on the wrong side, and cut without a query
    ============  ================================================================================
    """

    kind: str
    known: np.ndarray
    n_labels: int
    n_seeds: int
    cls: int
    other: int | None = None
    point: int | None = None
    rows: np.ndarray | None = None
    sample: np.ndarray | None = None
    ellipsoid: Ellipsoid | None = None
    w: np.ndarray | None = None
    cuts: np.ndarray | None = None
    frame: np.ndarray | None = None


class Ledger:
    """Which classes each point can still be in, going by the oracle's answers alone.

    Geometry only chooses the questions. So bad geometry costs queries, but never a wrong label.
    """

    def __init__(
        self, X: np.ndarray, oracle: Oracle, n_classes: int, seed: int, record: bool
    ) -> None:
        self.X, self.n_classes = X, n_classes
        self.rng = np.random.default_rng(seed)
        self.possible = np.ones((n_classes, len(X)), dtype=bool)
        self.known = np.full(len(X), -1 if n_classes > 1 else 0)
        self.named = np.zeros(len(X), dtype=bool)  # by an answer, and not by exclusion
        self.n_labels = self.n_seeds = self.extra_queries = 0
        self.steps: list[Step] = []
        self._oracle, self._record = oracle, record
        self._seeds: list[int] = []

    @property
    def n_queries(self) -> int:
        return self.n_labels + self.n_seeds

    def undecided(self, rows: np.ndarray, i: int, j: int) -> np.ndarray:
        """Which of `rows` could still be in either of two classes."""
        return self.possible[i][rows] & self.possible[j][rows]

    def label(self, point: int) -> int:
        """The class of a point, by a LABEL query unless it is known."""
        if self.known[point] < 0:
            self._ask_label(int(point))
        return int(self.known[point])

    def seed(self, rows: np.ndarray, cls: int) -> int | None:
        """SEED(rows, cls). An empty set needs no query."""
        if rows.size == 0:
            return None
        point = self._oracle.seed(rows.copy(), cls)
        self.n_seeds += 1
        if point is None:
            self._exclude(rows, cls)
        elif _is_whole(point) and point in rows:
            self._settle(point, cls, "seed")
            self._seeds.append(int(point))
        else:
            raise OracleError(
                f"oracle.seed returned {point!r}, which is outside the asked set: "
                "it must return one of the indices it was given, or None"
            )
        self.note("seed", cls, rows=rows, point=point)
        return point

    def cross_check(self) -> None:
        """Ask something whose answer is known, since a thrifty learner never asks twice.

        One query exposes a SEED that finds nothing or disagrees with LABEL. Answers that fit no
        hyperplane are more suspect, and get up to ten.
        """
        if self.n_seeds and not self._seeds:
            self.seed(np.array([0]), int(self.known[0]))
        elif self.n_labels:
            for count, point in enumerate(self._seeds[: 10 if self.extra_queries else 1]):
                self._ask_label(point)
                self.extra_queries += count > 0

    def seek_further_class(self) -> None:
        """One SEED for the class after the last, among the rows whose class no answer named."""
        rows, point = np.flatnonzero(~self.named), None
        if rows.size == 0:
            return
        self.n_seeds += 1
        with suppress(LookupError, ValueError):  # an oracle may refuse a class that it lacks
            point = self._oracle.seed(rows.copy(), self.n_classes)
        if point is not None:
            raise OracleError(
                f"oracle.seed puts row {point} in class {self.n_classes}, but with "
                f"n_classes={self.n_classes} the last class is {self.n_classes - 1}"
            )
        self.note("seed", self.n_classes, rows=rows, point=None)

    def note(self, kind: str, cls: int, **fields: Any) -> None:
        if self._record:
            reserve(2 * self.known.nbytes * (len(self.steps) + 1), "recording every step")
            counts = self.n_labels, self.n_seeds
            self.steps.append(Step(kind, self.known.copy(), *counts, cls, **fields))

    def _ask_label(self, point: int) -> None:
        cls = self._oracle.label(point)
        self.n_labels += 1
        if not _is_whole(cls) or not 0 <= cls < self.n_classes:
            raise OracleError(
                f"oracle.label({point}) returned {cls!r}, but with n_classes={self.n_classes} "
                f"a class is an integer from 0 to {self.n_classes - 1}"
            )
        self._settle(point, cls, "label")
        self.note("label", int(cls), point=point)

    def _clash(self, detail: str) -> OracleError:
        cause = f"the oracle contradicts itself, or has more than n_classes={self.n_classes}"
        return OracleError(f"{cause}: {detail}")

    def _settle(self, point: int, cls: int, query: str) -> None:
        if not self.possible[cls, point]:
            raise self._clash(
                f"{query} puts row {point} in class {cls}, which its earlier answers rule out"
            )
        self.possible[:, point] = False
        self.possible[cls, point] = True
        self.known[point], self.named[point] = cls, True

    def _exclude(self, rows: np.ndarray, cls: int) -> None:
        members = rows[self.known[rows] == cls]
        if members.size:
            raise self._clash(
                f"seed finds no point of class {cls} in a set with "
                f"row {members[0]}, which its earlier answers put in that class"
            )
        self.possible[cls][rows] = False
        left = self.possible.take(rows, axis=1)
        alone = left.sum(axis=0) == 1
        self.known[rows[alone]] = left.argmax(axis=0)[alone]


def _is_whole(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)
