"""Families of labelled points whose margin is known by construction."""

from dataclasses import dataclass, replace

import numpy as np

from teachal_lib.checks import check_count
from teachal_lib.limits import reserve
from teachal_lib.queries.oracles import CountingOracle


@dataclass(frozen=True)
class Instance:
    """Points, their classes, and each point's `depth`: its distance from its class's boundary."""

    X: np.ndarray
    y: np.ndarray
    depth: np.ndarray
    n_classes: int = 2

    def oracle(self, policy: str = "far", seed: int = 0) -> CountingOracle:
        return CountingOracle(self.y, policy, depth=self.depth, seed=seed)

    def distorted(self, condition: float, seed: int = 0) -> Instance:
        """The image under a random affine map of this condition number. The margin is the same."""
        if not 1 <= condition < np.inf:
            raise ValueError(f"condition must be a finite number of at least 1, got {condition!r}")
        rng = np.random.default_rng(seed)
        m = self.X.shape[1]
        left, right = np.linalg.qr(rng.standard_normal((2, m, m))).Q
        X = self.X @ (left * np.geomspace(1, condition, m) @ right)
        X += rng.standard_normal(m)
        return replace(self, X=X)


def slab(n: int = 10_000, m: int = 5, gamma: float = 0.01, seed: int = 0) -> Instance:
    """Two classes of width 1 on either side of a gap γ. Points crowd the gap, so that γ matters."""
    rng = _start(n, m, seed, gamma)
    X, y = rng.uniform(-1, 1, (n, m)), rng.integers(2, size=n)
    depth = _log_uniform(rng, gamma, 1 + gamma, n) - gamma / 2
    X[:, 0] = (2 * y - 1) * depth
    return Instance(X, y, depth)


def arms(
    n: int = 10_000,
    m: int = 5,
    k: int = 2,
    gamma: float = 0.1,
    length: float = 1e6,
    seed: int = 0,
    *,
    remote: float = 0,
) -> Instance:
    """Class i runs along axis i from γ to `length`, and lies in [-1, 0] on the other classes' axes.

    Each class has margin γ in its own seminorm, but the SVM margin is only about γ/length. A share
    `remote` of the points is moved to the far half of its arm.
    """
    rng = _start(n, m, seed, gamma, length)
    check_count(k, "k", 1)
    if k > m:
        raise ValueError(f"k must be at most m, as each class has an axis; got k={k} and m={m}")
    X, y = rng.uniform(-length, length, (n, m)), rng.integers(k, size=n)
    X[:, :k] = rng.uniform(-1, 0, (n, k))
    far = rng.uniform(max(gamma, length / 2), length, n)
    depth = np.where(rng.random(n) < remote, far, _log_uniform(rng, gamma, length, n))
    X[np.arange(n), y] = depth
    return Instance(X, y, depth, k)


def rare(n: int = 100_000, m: int = 5, length: float = 1e9, seed: int = 0) -> Instance:
    """Two arms with 99% of the points far out, so that random labels miss the boundary."""
    return arms(n, m, length=length, seed=seed, remote=0.99)


def one_sided(
    n: int = 10_000, m: int = 5, gamma: float = 0.1, length: float = 1e6, seed: int = 0
) -> Instance:
    """Class 0, a tenth of the points, fills a unit cube; the rest spreads from γ to `length` away.

    Class 0 has margin γ in the maximum norm, whose distortion is √m. The rest has almost none.
    """
    rng = _start(n, m, seed, gamma, length)
    X, y = rng.uniform(-0.5, 0.5, (n, m)), (rng.random(n) > 0.1).astype(int)
    X *= np.where(y, _log_uniform(rng, 1, length, n), 1)[:, None]
    X[:, 0] = np.where(y, _log_uniform(rng, gamma, length, n), -rng.random(n))
    return Instance(X, y, np.abs(X[:, 0]))


def ring(n: int = 100, seed: int = 0) -> Instance:
    """A regular polygon with one corner in class 1. For even n the margin is tan²(π/n)."""
    rng = _start(n, 2, seed)
    angle, odd = 2 * np.pi * np.arange(n) / n, rng.integers(n)
    y = (np.arange(n) == odd).astype(int)
    return Instance(np.c_[np.cos(angle), np.sin(angle)], y, 1 - np.cos(angle - angle[odd]))


def cube(m: int = 8, seed: int = 0) -> Instance:
    """The 2^m corners of a cube, with one in class 1. The margin is 1/(m - 1)."""
    check_count(m, "m", 1)
    if m > 62:
        raise ValueError(f"m must be at most 62, as the cube has 2^m corners; got {m}")
    rng = _start(2**m, m, seed)
    X = (np.arange(2**m)[:, None] >> np.arange(m) & 1).astype(float)
    depth = np.abs(X - rng.choice(X)).sum(axis=1)
    return Instance(X, (depth == 0).astype(int), depth)


def grid(
    n: int = 2000, m: int = 3, k: int = 2, bits: int = 30, seed: int = 0, *, rational: bool = False
) -> Instance:
    """Points of [-1, 1]^m on the grid of step 2^(-bits/m), crowding k - 1 parallel boundaries.

    With `rational`, each coordinate is a fraction with its own denominator instead, and spends
    half of its bits on that.
    """
    rng = _start(n, m, seed)
    check_count(k, "k", 2)
    if not 2 * m <= bits <= 45 * m:
        raise ValueError(f"bits must be from 2 to 45 a coordinate, got {bits!r} for m={m}")
    normal = rng.standard_normal(m)
    normal /= np.linalg.norm(normal)
    boundaries = np.linspace(-0.5, 0.5, k + 1)[1:-1] + rng.uniform(-0.1, 0.1) / k
    offset = rng.choice([-1, 1], n) * _log_uniform(rng, 2 ** (-bits / m), 0.5, n)
    X = rng.uniform(-0.5, 0.5, (n, m))
    X += np.outer(rng.choice(boundaries, n) + offset - X @ normal, normal)
    steps = (
        np.ceil(2 ** (bits / m / 2) * rng.uniform(0.5, 1, (n, m))) if rational else 2 ** (bits / m)
    )
    X = np.trunc(X.clip(-1, 1) * steps) / steps
    sides = (X @ normal)[:, None] - boundaries
    return Instance(X, (sides > 0).sum(axis=1), np.abs(sides).min(axis=1), k)


def mixed(seed: int) -> Instance:
    """An awkward case: up to 5 classes, some empty, with repeated rows and flat directions."""
    rng = np.random.default_rng(seed)
    n, m = int(_log_uniform(rng, 50, 3000, 1)[0]), int(rng.integers(1, 7))
    gamma, k = 10 ** rng.uniform(-4, 0), int(rng.integers(min(m, 2), min(m, 5) + 1))
    if rng.random() < 0.25:
        base = slab(n, m, gamma, seed)
    else:
        base = arms(
            n, m, k, gamma, 10 ** rng.uniform(0, 4), seed, remote=float(rng.choice([0, 0.9]))
        )
    rows = rng.integers(rng.choice([3, n], p=[0.05, 0.95]), size=n) if rng.random() < 0.4 else ...
    X = np.pad(base.X[rows], [(0, 0), (0, int(rng.choice([0, 0, 1, 2])))])
    n_classes = min(5, base.n_classes + int(rng.choice([0, 0, 1, 2])))
    y = rng.permutation(n_classes)[base.y[rows]]
    return Instance(X, y, base.depth[rows], n_classes).distorted(
        float(rng.choice([1, 1e3, 1e6])), seed
    )


def _start(
    n: int, m: int, seed: int, gamma: float = 1, length: float = 1e300
) -> np.random.Generator:
    check_count(n, "n", 1)
    check_count(m, "m", 1)
    if not 0 < gamma < np.inf:
        raise ValueError(f"gamma must be a positive number, got {gamma!r}")
    if not gamma <= length < np.inf:
        raise ValueError(f"length must be finite and at least gamma={gamma}, got {length!r}")
    reserve(8 * int(n) * (2 * int(m) + 6), f"{n:,} points in {m:,} dimensions")
    # Its own stream, so that a learner with the same seed does not repeat these draws.
    return np.random.default_rng([seed, 1])


def _log_uniform(rng: np.random.Generator, low: float, high: float, n: int) -> np.ndarray:
    return low * (high / low) ** rng.random(n)
