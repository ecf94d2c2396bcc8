"""Ellipsoids around point sets, and the maps that turn them into the unit ball."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

ROUNDING_ERROR = 3e-15  # spread below this share of a coordinate's size is not a dimension
TINY = 1e-290  # a smaller size counts as zero, since dividing by it may overflow
BLOCK = 4096  # rows handled at once, to stay in cache


@dataclass(frozen=True)
class Ellipsoid:
    """The points x with |(x - centre) @ to_ball| ≤ 1.

    The first `rank` columns of `to_ball` span the fitted points. In the other directions the
    ellipsoid is only as thick as rounding error.
    """

    centre: np.ndarray
    to_ball: np.ndarray
    rank: int

    def radii(self, X: np.ndarray) -> np.ndarray:
        """How many times the ellipsoid must be enlarged to reach each point."""
        images = ((block - self.centre) @ self.to_ball for block in _blocks(X))
        return np.sqrt(np.concatenate([np.einsum("ij,ij->i", Z, Z) for Z in images]))

    def enlarged(self, factor: float) -> Ellipsoid:
        return Ellipsoid(self.centre, self.to_ball / factor, self.rank)

    def project(self, X: np.ndarray) -> np.ndarray:
        """Coordinates in which the ellipsoid is the unit ball of its own `rank` dimensions."""
        return (X - self.centre) @ self.to_ball[:, : self.rank]

    def lift(self, X: np.ndarray) -> np.ndarray:
        """Project, append a 1 and normalise: a hyperplane becomes a vector w."""
        lifted = np.ones((len(X), self.rank + 1))
        for block, out in zip(_blocks(X), _blocks(lifted), strict=True):
            out[:, :-1] = self.project(block)
            out /= np.sqrt(np.einsum("ij,ij->i", out, out))[:, None]
        return lifted

    @property
    def frame(self) -> np.ndarray:
        """The matrix F for which lift(x) is a positive multiple of [x, 1] @ F."""
        A = self.to_ball[:, : self.rank]
        return np.block([[A, np.zeros((len(A), 1))], [-self.centre @ A, 1]])


def covariance_ellipsoid(X: np.ndarray, weights: np.ndarray | None = None) -> Ellipsoid:
    """The points within one standard deviation (in Mahalanobis distance) of the mean of X."""
    n, m = X.shape
    root = np.sqrt(np.full(n, 1 / n) if weights is None else weights)[:, None]
    size = np.maximum(X.max(axis=0), -X.min(axis=0))
    size[size < TINY] = 1
    # Forming the covariance would square the condition number. QR of [1, X] centres X instead.
    blocks = zip(_blocks(root), _blocks(X), strict=True)
    parts = [triangle(np.hstack([r, block / size * r])) for r, block in blocks]
    R = triangle(np.vstack([*parts, np.zeros((m, m + 1))]))
    _, spread, directions = np.linalg.svd(R[1:, 1:])
    floor = ROUNDING_ERROR * np.sqrt(m)
    to_ball = directions.T / np.maximum(spread, floor) / size[:, None]
    return Ellipsoid(R[0, 1:] / R[0, 0] * size, to_ball, int((spread > floor).sum()))


def leverage_ellipsoid(X: np.ndarray) -> Ellipsoid:
    """The covariance ellipsoid of radius √(s - 1) for s points, which holds them all.

    A new point falls outside just when its leverage among the s + 1 exceeds 1/2. Leverages sum to
    at most m + 1, so that has probability below 2(m + 1)/(s + 1), whatever the distribution.
    """
    return covariance_ellipsoid(X).enlarged(np.sqrt(len(X) - 1))


def smallest_ellipsoid(X: np.ndarray, tolerance: float = 0.05) -> Ellipsoid:
    """The minimum-volume enclosing ellipsoid (MVEE), by Khachiyan's method.

    It is a weighted covariance ellipsoid. Weight moves to the farthest point until no squared
    lifted norm exceeds its mean by a share `tolerance`, and the result is enlarged to hold all.
    """
    Q = np.linalg.qr(np.c_[covariance_ellipsoid(X).project(X), np.ones(len(X))]).Q
    n, d = Q.shape
    weights, inverse = np.full(n, 1 / n), n * np.eye(d)
    norms = n * np.einsum("ij,ij->i", Q, Q)
    while (worst := norms[far := norms.argmax()]) > (1 + tolerance) * d:
        step = (worst - d) / (d * (worst - 1))
        weights *= 1 - step
        weights[far] += step
        # Sherman-Morrison, for the inverse of the weighted moment matrix.
        v, gain = inverse @ Q[far], step / (1 - step + step * worst)
        inverse = (inverse - gain * np.outer(v, v)) / (1 - step)
        norms = (norms - gain * (Q @ v) ** 2) / (1 - step)
    ellipsoid = covariance_ellipsoid(X, weights)
    return ellipsoid.enlarged(ellipsoid.radii(X).max(initial=1))


def triangle(A: np.ndarray) -> np.ndarray:
    """The R of A = QR, for which RᵀR = AᵀA."""
    return np.asarray(np.linalg.qr(A, mode="r"))


def _blocks(X: np.ndarray) -> Iterator[np.ndarray]:
    return (X[start : start + BLOCK] for start in range(0, len(X), BLOCK))
