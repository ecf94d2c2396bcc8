"""Split, reduce and scale a data set as Section 8 of the teaching paper does."""

from typing import NamedTuple

import numpy as np
lazy from sklearn.decomposition import PCA

from teachal_lib.data.dataset import Dataset

# Mixed into the seed, so that rows are independent of hypotheses and coins made from the same one.
_SPLIT, _DRAW = 7001, 7002


class Split(NamedTuple):
    """Shuffled rows with features in [0, 1]. `pool` is a random tenth of the training rows."""

    X_train: np.ndarray
    y_train: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    pool: np.ndarray


def split(dataset: Dataset, train: float = 0.7, seed: int = 0, *, pca: bool = True) -> Split:
    """Give a share `train` of the rows to training and the rest to testing.

    Wide tables keep their first `dataset.components` principal components, unless `pca` is off.
    Then each feature is scaled to [0, 1]. Both steps are fitted on the training rows alone, so
    a test value can fall outside the range: it is clipped. A constant feature becomes 0.
    """
    rows = len(dataset.y)
    if not 0 < train <= 1 or round(train * rows) < 1:
        raise ValueError(f"train must be a share in (0, 1] that leaves a training row, got {train}")
    n = round(train * rows)
    rng = np.random.default_rng([seed, _SPLIT])
    order = rng.permutation(rows)
    X, y = dataset.X.take(order, axis=0).astype(float), dataset.y[order]
    if pca and dataset.components:
        X -= X[:n].mean(axis=0)  # the solver would centre after squaring, and lose digits
        X = PCA(dataset.components, svd_solver="covariance_eigh").fit(X[:n]).transform(X)
    low, high = X[:n].min(axis=0), X[:n].max(axis=0)
    X -= low
    X /= np.where(high > low, high - low, np.inf)
    np.clip(X, 0, 1, out=X)
    pool = X[rng.choice(n, max(1, n // 10), replace=False)]
    return Split(X[:n], y[:n], X[n:], y[n:], pool)


def draw(X: np.ndarray, y: np.ndarray, rounds: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """A stream of `rounds` rows drawn with replacement, which makes the table the distribution."""
    if rounds < 1:
        raise ValueError(f"rounds must be at least 1, got {rounds}")
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows but y has {len(y)}")
    rows = np.random.default_rng([seed, _DRAW]).integers(len(y), size=rounds)
    return np.asarray(X)[rows], np.asarray(y)[rows]
