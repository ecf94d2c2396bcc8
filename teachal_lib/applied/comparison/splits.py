"""Divide a table's rows between the stream and the test, so that neither flatters a method."""

import numpy as np
import pandas as pd
from pandas.util import hash_array

from teachal_lib.applied.tables.table import MIN_CLASS, Table

STREAMED = 0.7


def copies(table: Table) -> np.ndarray:
    """Number the rows, with one number for a row and its copies.

    Rows are copies if whole rows repeat far more often than chance explains. Rows that repeat by
    chance, as among a few binary columns, are separate draws, and a model may learn from them.
    """
    n, columns = len(table.y), [table.y, *(values for _, values in table.features.items())]

    def hashed(j: int) -> np.ndarray:
        return hash_array(pd.factorize(columns[j])[0] + j * n)

    def pairs(values: np.ndarray) -> float:
        """The share of the pairs of rows that agree."""
        counts = np.bincount(pd.factorize(values)[0])
        return float(counts @ (counts - 1)) / (n * (n - 1))

    whole = sum(map(hashed, range(1, len(columns))), hashed(0))
    numbers, own = pd.factorize(whole)[0], np.arange(n)
    if not (equal := pairs(whole)):
        return own
    # Chance is what independent columns would give or, where columns go together, what the pairs
    # that differ in only one column suggest.
    agree = np.array([pairs(column) for column in columns])
    near = np.array([pairs(whole - hashed(j)) - equal for j in range(len(columns))])
    chance = max(agree.prod(), (near * agree / (1 - agree)).max())
    common = np.bincount(numbers)[numbers] > max(2, n / 20)  # a kind of row, such as all zeros
    numbers = np.where(common, n + own, numbers)
    return numbers if pairs(numbers) > 10 * chance else own


def split(
    y: np.ndarray, originals: np.ndarray, most: int, rng: np.random.Generator
) -> tuple[np.ndarray, int]:
    """Draw about `most` rows at most, and return them with the number that make up the stream.

    The stream comes first, in a random order. Each class is divided on its own, so a rare one is on
    both sides. No test row has a copy in the stream.
    """
    rank = rng.permutation(originals.max() + 1)[originals]
    stream, test = [], []
    for sign in (-1, 1):
        rows = rng.permutation(np.flatnonzero(y == sign))
        rows = rows[: max(MIN_CLASS, round(len(rows) * most / len(y)))]
        first, rest = np.split(rows[rank[rows].argsort(stable=True)], [round(STREAMED * len(rows))])
        stream += [*first]
        test += [*rest[rank[rest] != rank[first[-1]]]]
    return np.r_[rng.permutation(stream), test], len(stream)
