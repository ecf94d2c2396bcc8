"""A paired trial, as in Section 8: its rules share hypotheses, stream and coin flips."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from teachal_lib import data
from teachal_lib.pruning import (
    BTAL,
    IWAL,
    IWALD,
    Betting,
    Hyperplanes,
    Hypotheses,
    Oracle,
    Passive,
    Rule,
    Teacher,
    TeacherFree,
    Trace,
    ZeroOne,
    risks,
    simulate,
)

DRAWS = 32_768  # rounds for a table outside Table 1: one pass over a small table prunes nothing
GENERATION = " with generation"


@dataclass(frozen=True, eq=False)
class Trial:
    """One split of a data set, a class `H` of random hyperplanes, and a stream `X`, `y`."""

    rows: data.Split
    H: Hyperplanes
    X: np.ndarray
    y: np.ndarray
    seed: int

    @classmethod
    def make(
        cls,
        dataset: str,
        seed: int,
        *,
        hypotheses: int = 10_000,
        norm: float = 16.0,
        train: float = 0.7,
        rounds: int | None = None,
    ) -> Self:
        """By default a Table 1 set streams each training row once, and others `DRAWS` rows.

        A stream that is longer than the training set is drawn from it with replacement.
        """
        rows = data.split(data.load(dataset), train, seed)
        X, y = rows.X_train, rows.y_train
        if rounds is None:
            rounds = len(y) if dataset in data.TABLE1 else DRAWS
        X, y = (X[:rounds], y[:rounds]) if 0 < rounds <= len(y) else data.draw(X, y, rounds, seed)
        H = Hyperplanes.random(hypotheses, X.shape[1], norm=norm, seed=[seed, 1])
        return cls(rows, H, X, y, seed)

    @cached_property
    def passive(self) -> Trace:
        """The run that labels the whole stream."""
        return simulate(Passive(), self.H, self.X, self.y, shuffle=False)

    @cached_property
    def teacher(self) -> int:
        """The index of the paper's teacher: the least loss over all training rows."""
        if len(self.y) == len(self.rows.y_train):
            return self.passive.best
        return int(risks(self.H, self.rows.X_train, self.rows.y_train).argmin())

    def run(self, name: str, *, cap: int | None = None, n_new: int = 1, **options: Any) -> Trace:
        """Run the rule of this name, such as "IWAL-D" or "BTAL with generation".

        A run with generation stops after `cap` rounds, since its cost is quadratic in the labels.
        `options` are those of `Rule`.
        """
        if name == "Passive":
            return self.passive
        generates = name.endswith(GENERATION)
        rule = self._rule(name.removesuffix(GENERATION), n_new=n_new * generates, **options)
        end = cap if generates else None
        return simulate(
            rule, self.H, self.X[:end], self.y[:end], shuffle=False, seed=[self.seed, 2]
        )

    def _rule(self, name: str, **options: Any) -> Rule:
        if name == "BTAL":
            return BTAL(Teacher(self.H[self.teacher], self.rows.pool), **options)
        if name == "IWAL-D":
            return IWALD(self.rows.pool, **options)
        if name == "Betting":
            return Betting(delta=options.get("delta", Betting.delta))
        if name in ("IWAL", "Teacher-free"):
            return (IWAL if name == "IWAL" else TeacherFree)(**options)
        raise ValueError(
            f"rule must be IWAL, IWAL-D, BTAL, Teacher-free, Betting or Passive; got {name!r}"
        )

    def test(self, H: Hypotheses, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The test error and test loss of the hypotheses at `indices`; NaN without test rows."""
        X, y = self.rows.X_test, Oracle(self.rows.y_test, classes=(-1, 1))
        distinct, back = np.unique(indices, return_inverse=True)
        if len(y) == 0:
            return np.full(len(back), np.nan), np.full(len(back), np.nan)
        chosen = H.take(distinct)
        errors = risks(chosen, X, y, ZeroOne())
        return errors[back], risks(chosen, X, y)[back]
