"""Array types, rows of any kind of table, and the randomness of a run."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..checks import check_count, finite

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


def take_rows(X: Any, indices: Ints) -> Any:
    """Rows by position, of an array, a DataFrame, a sparse matrix or a list."""
    if hasattr(X, "iloc"):
        return X.iloc[indices]
    if hasattr(X, "tocsr"):
        return X.tocsr()[indices]
    return X[indices] if hasattr(X, "shape") else np.asarray(X)[indices]


def count_rows(X: Any) -> int:
    return X.shape[0] if hasattr(X, "shape") else len(X)


def span(values: Floats) -> float:
    """The greatest of `values` minus the least."""
    return values[values.argmax()] - values[values.argmin()]  # quicker than max and min


def batches(rounds: Ints, width: int) -> list[Ints]:
    """`rounds` in pieces, so that a table of `width` numbers for each stays small."""
    step = max(1, 2**18 // width)
    return [rounds[start : start + step] for start in range(0, len(rounds), step)]


def generator(seed: Any) -> np.random.Generator:
    """The randomness of a run. The guarantees need coins that are independent of the rows, so a
    whole number is salted: the rows may well have come from ``default_rng`` with the same one.
    """
    if isinstance(seed, Real):
        check_count(seed, "seed", 0)
        seed = [seed, 0xC014]
    return np.random.default_rng(seed)


def deal(
    rounds: int, coins: Any, shuffle: bool | None, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """Each round's row and uniform number. With the user's `coins`, rows keep their order."""
    shuffle = coins is None if shuffle is None else shuffle
    coins = rng.random(rounds) if coins is None else finite(coins, "coins", 1)
    if len(coins) != rounds or coins.min() < 0 or coins.max() >= 1:
        raise ValueError(f"coins must hold {rounds} numbers in [0, 1), one for each row")
    return rng.permutation(rounds) if shuffle else np.arange(rounds), coins
