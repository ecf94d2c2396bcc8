"""Points and row numbers, as a caller passes them in."""

import numpy as np
from numpy.typing import ArrayLike

from teachal_lib.checks import finite
from teachal_lib.limits import reserve


def as_points(X: ArrayLike) -> np.ndarray:
    """X as a finite float array of shape (n, m)."""
    if isinstance(X, np.ndarray):
        reserve(9 * X.size, f"checking {X.size:,} coordinates")
    points = finite(X, "X", 2)
    if np.ndim(X) != 2 or points.shape[1] == 0:
        raise ValueError(f"X must have shape (n, m) with m at least 1, got {np.shape(X)}")
    if max(points.max(initial=0), -points.min(initial=0)) > 1e300:
        raise ValueError("X holds a number beyond ±1e300, where distances overflow: rescale it")
    return points


def as_indices(indices: ArrayLike, n: int) -> np.ndarray:
    """Row numbers as an array, each in 0..n-1."""
    rows = np.asarray(indices)
    if rows.size == 0:
        return np.empty(0, dtype=int)
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n:
        raise ValueError(f"indices must be a list of row numbers from 0 to {n - 1}, got {rows}")
    return rows.astype(int, copy=False)
