"""Theorem 4: an instance and an oracle that make every exact learner ask many queries."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from teachal_lib.checks import check_count
from teachal_lib.limits import reserve
from teachal_lib.queries.inputs import as_indices


class Adversary:
    """An oracle that settles the classes as late as it can.

    There are m - 1 chains of `length` points; chain c holds e_c + j·e_m for j = 1..length, in rows
    c·length onward. The first t_c ≥ 1 points of each chain are in class 0 and the rest in class 1,
    which gives a margin above 1/length. More classes take further copies, stacked along e_m.

    Each t_c can still be anything from `low[c]` to `high[c]`. Every answer keeps as many of these
    labellings as it can, and that is always at least a share 1/m of them.
    """

    def __init__(self, m: int, length: int, n_classes: int = 2) -> None:
        check_count(m, "m", 2)
        check_count(length, "length", 2)
        check_count(n_classes, "n_classes", 2)
        self.m, self.length, self.n_classes = m, length, n_classes
        chains = (m - 1) * (n_classes // 2)
        reserve(64 * chains, f"an adversary with {chains:,} chains")
        self.n = chains * length
        self.low, self.high = np.full(chains, 1), np.full(chains, length)
        self.n_labels = self.n_seeds = 0

    @cached_property
    def X(self) -> np.ndarray:
        reserve(8 * self.n * (self.m + 4), f"{self.n:,} points in {self.m:,} dimensions")
        chain, height = self._place(np.arange(self.n))
        X = np.zeros((self.n, self.m))
        X[np.arange(self.n), chain % (self.m - 1)] = 1
        X[:, -1] = height + chain // (self.m - 1) * self.length
        return X

    @property
    def lower_bound(self) -> float:
        """⌊k/2⌋ (m - 1) log(length) / log(m): no exact learner finishes in fewer queries."""
        return len(self.low) * math.log2(self.length) / math.log2(self.m)

    @property
    def bits(self) -> float:
        """log₂ of the number of labellings that agree with every answer; 0 when one is left."""
        return float(np.log2(self.high - self.low + 1).sum())

    @property
    def known(self) -> np.ndarray:
        """The class of each row that the answers imply, and -1 for the others."""
        reserve(48 * self.n, f"the classes of {self.n:,} points")
        chain, height = self._place(np.arange(self.n))
        lower = 2 * (chain // (self.m - 1))
        return np.select(
            [height <= self.low[chain], height > self.high[chain]], [lower, lower + 1], -1
        )

    def label(self, i: int) -> int:
        rows = as_indices([i], self.n)
        self.n_labels += 1
        lower = 2 * (int(i) // self.length // (self.m - 1))
        return lower + (self._answer(rows, lower) is None)

    def seed(self, indices: ArrayLike, cls: int) -> int | None:
        rows = as_indices(indices, self.n)
        self.n_seeds += 1
        return self._answer(rows, cls)

    def _place(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return rows // self.length, rows % self.length + 1

    def _answer(self, rows: np.ndarray, cls: int) -> int | None:
        rows = np.sort(rows[rows // self.length // (self.m - 1) == cls // 2])
        if rows.size == 0:
            return None
        # In each chain, only the asked point likeliest to be in the class matters.
        upper = cls % 2 == 1
        rows = rows[::-1] if upper else rows
        rows = rows[np.diff(rows // self.length, prepend=-1) != 0]
        chain, height = self._place(rows)
        low, high = self.low[chain], self.high[chain]
        share = np.clip((height - low if upper else high - height + 1) / (high - low + 1), 0, 1)
        best = share.argmax()
        found = share[best] >= np.prod(1 - share)
        if found:
            chain, height = chain[best], height[best]
        if found == upper:  # the points that this answer is about lie above their thresholds
            self.high[chain] = np.minimum(self.high[chain], height - 1)
        else:
            self.low[chain] = np.maximum(self.low[chain], height)
        return int(rows[best]) if found else None
