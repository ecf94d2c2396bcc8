"""A table of rows with two classes, in an order that does not depend on where it came from."""

import hashlib
from dataclasses import dataclass, field
from typing import Self

import numpy as np


@dataclass(frozen=True, eq=False)
class Dataset:
    """Raw features `X` (rows, d) and labels `y` in {-1, +1}. Both arrays are read-only.

    Equal rows lie together, so take a random sample with `split` or `draw`, not with a slice.
    """

    name: str
    X: np.ndarray = field(repr=False)
    y: np.ndarray = field(repr=False)
    fingerprint: str  # the same for the same rows, in any order and of any number type
    classes: dict[str, int]  # rows per label of the source
    components: int | None = None  # principal components that `split` keeps

    @classmethod
    def from_rows(
        cls,
        name: str,
        X: np.ndarray,
        labels: np.ndarray,
        *,
        positive: object = None,
        components: int | None = None,
    ) -> Self:
        """Put rows in canonical order. The `positive` label, by default the commonest, is +1.

        Features are rounded to single precision, which hides the last-digit differences
        between one source's parser and another's.
        """
        X = np.asarray(X)
        if not np.isfinite(X).all():
            raise ValueError(f"X of {name} has missing or infinite values")
        values, counts = np.unique(labels, return_counts=True)
        y = np.where(labels == (values[counts.argmax()] if positive is None else positive), 1, -1)
        keys = _row_keys(X, y)
        order = np.argsort(keys)
        if X.shape[1] == 1:  # such keys are not mixed, and would sort the rows by label
            order = np.random.default_rng(0).permutation(order)
        X, y = X[order].astype(np.float32), y[order]
        X.flags.writeable = y.flags.writeable = False
        fingerprint = hashlib.sha256(np.sort(keys).astype("<u8").tobytes()).hexdigest()[:16]
        classes = {str(value): int(count) for value, count in zip(values, counts, strict=True)}
        return cls(name, X, y, fingerprint, classes, components)

    @property
    def minority(self) -> float:
        """The share of the smaller class: R in Table 1."""
        share = float(np.mean(self.y > 0))
        return min(share, 1 - share)


def _row_keys(X: np.ndarray, y: np.ndarray, block: int = 8192) -> np.ndarray:
    """A 64-bit hash of each row. Sorting by it is far quicker than sorting by every column."""
    keys = (y + 2).astype(np.uint64)
    for start in range(0, len(X), block):
        part = keys[start : start + block]
        columns = X[start : start + block].T.astype(np.float32, order="C") + 0  # -0.0 becomes 0.0
        for column in columns.view(np.uint32):
            part *= np.uint64(0x9E3779B97F4A7C15)
            part ^= part >> np.uint64(29)
            part += column
    return keys
