"""The learners of Theorems 1 to 3, the seed-only learner, and `learn`, which runs any of them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from teachal_lib.checks import check_count
from teachal_lib.limits import reserve
from teachal_lib.queries.baselines import halving, label_only
from teachal_lib.queries.centres import Perceptron
from teachal_lib.queries.cutting import FAST, PLAIN, Piece, Variant
from teachal_lib.queries.ellipsoids import TINY, Ellipsoid
from teachal_lib.queries.inputs import as_points
from teachal_lib.queries.ledger import Ledger, Step
from teachal_lib.queries.oracles import Oracle
from teachal_lib.queries.rounding import rounding


@dataclass(frozen=True)
class Result:
    """The class of every point, and what it cost.

    `extra_queries` is the part of the cost spent after answers were found to fit no hyperplane.
    `certified` says that the oracle's word proves every label, with no assumption on the margin.
    A label found by excluding the other classes is proved only if the oracle has `n_classes`.
    """

    labels: np.ndarray
    n_labels: int
    n_seeds: int
    extra_queries: int
    certified: bool
    steps: list[Step] = field(repr=False)


def two_phase(ledger: Ledger, variant: Variant) -> None:
    """Theorems 1 and 2: round, find class i in piece i, and repeat on the rest without class i."""

    def solve(rows: np.ndarray, classes: list[int]) -> None:
        if (ledger.known[rows] >= 0).all():
            return
        for i, piece in rounding(ledger, rows, variant).items():
            if (ledger.known[piece] < 0).any():
                others = [j for j in classes if j != i]
                Piece(ledger, piece, variant).isolate(i, others)
                solve(piece[ledger.known[piece] != i], others)

    solve(np.arange(len(ledger.X)), list(range(ledger.n_classes)))


def one_sided(ledger: Ledger, variant: Variant) -> None:
    """Theorem 3: only class 0 has a margin. Find a ball of about its size, and cut inside it."""
    rows = np.arange(len(ledger.X))
    first = ledger.seed(rows, 0)
    if first is None:
        return
    distance = np.hypot.reduce(ledger.X - ledger.X[first], axis=1, initial=0)
    order = np.argsort(np.where(rows == first, -1, distance))
    # Bisect for neighbours in this order, the nearer in the class and the farther not. Such a
    # pair exists even though the labels are not monotone.
    near, far = 0, len(rows)
    while far - near > 1:
        middle = (near + far) // 2
        near, far = (middle, far) if ledger.label(order[middle]) == 0 else (near, middle)
    radius = distance[order[near]]
    while (point := ledger.seed(rows[distance > radius], 0)) is not None:
        radius = 2 * distance[point]
    m = ledger.X.shape[1]
    ball = Ellipsoid(ledger.X[first], np.eye(m) / (radius if radius > TINY else 1), m)
    in_ball = replace(variant, normalise=lambda points: ball)
    Piece(ledger, rows[distance <= radius], in_ball).isolate(0, [1])


def seed_only(ledger: Ledger, variant: Variant) -> None:
    """Pairwise separable classes, with no rounding: cutting planes for each pair on all of X."""
    piece = Piece(ledger, np.arange(len(ledger.X)), variant)
    for i in range(ledger.n_classes):
        piece.isolate(i, range(i + 1, ledger.n_classes))


def warm(ledger: Ledger, variant: Variant) -> None:
    """A baseline: about as many labels as rounding takes, but at random, and then seeds alone."""
    n, m = ledger.X.shape
    for point in ledger.rng.permutation(n)[: 2 * ledger.n_classes * variant.sample_size(m)]:
        ledger.label(point)
    seed_only(ledger, variant)


METHODS: dict[str, Callable[[Ledger], None]] = {
    "fast": lambda ledger: two_phase(ledger, FAST),
    "plain": lambda ledger: two_phase(ledger, PLAIN),
    "one_sided": lambda ledger: one_sided(ledger, FAST),
    "one_sided_plain": lambda ledger: one_sided(ledger, PLAIN),
    "seed_only": lambda ledger: seed_only(ledger, FAST),
    "seed_only_plain": lambda ledger: seed_only(ledger, PLAIN),
    "warm": lambda ledger: warm(ledger, FAST),
    "perceptron": lambda ledger: seed_only(ledger, replace(FAST, centre=Perceptron, reuse=False)),
    "label_only": lambda ledger: label_only(ledger, check=True),
    "label_only_unchecked": lambda ledger: label_only(ledger, check=False),
    "halving": halving,
}
TWO_CLASSES_ONLY = ("one_sided", "one_sided_plain", "label_only", "label_only_unchecked", "halving")


def learn(
    X: ArrayLike,
    oracle: Oracle,
    n_classes: int = 2,
    method: str = "fast",
    seed: int = 0,
    *,
    record: bool = False,
) -> Result:
    """Find the class, from 0 to n_classes - 1, of every row of X, shape (n, m), by asking `oracle`.

    `method` is a key of METHODS. Those with "plain" in the name carry the paper's bounds. None is
    told the margin, and all but "label_only_unchecked" stay exact without one. `seed` sets the
    learner's random draws, and `record` keeps every event in `Result.steps`.

    >>> from teachal_lib.queries import instances
    >>> problem = instances.slab(n=10_000, m=5, gamma=0.01)
    >>> result = learn(problem.X, problem.oracle("far"))
    >>> bool((result.labels == problem.y).all()), result.n_labels + result.n_seeds < 200
    (True, True)
    """
    points = as_points(X)
    check_count(n_classes, "n_classes", 1)
    check_count(seed, "seed", 0)
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, got {method!r}")
    if method in TWO_CLASSES_ONLY and n_classes != 2:
        raise ValueError(f"method {method!r} needs n_classes=2, got {n_classes}")
    if not all(callable(getattr(oracle, query, None)) for query in ("label", "seed")):
        raise TypeError(
            "oracle must have the methods label(i) and seed(indices, cls), "
            f"got {type(oracle).__name__}: wrap known labels in CountingOracle(y)"
        )
    declared = getattr(oracle, "n_classes", None)
    if declared is not None and declared > n_classes:
        raise ValueError(
            f"the oracle has classes up to {declared - 1}, but n_classes={n_classes}: "
            f"pass n_classes={declared}"
        )
    n, m = points.shape
    # A few copies of the points, the ledger, and square matrices (a centroid's walk needs more).
    squares = 40 * min(n, m) ** 3 if "plain" in method else 0
    size = 8 * (n * (3 * m + 12) + 8 * m**2 + squares) + 2 * n * int(n_classes)
    reserve(size, f"learning {n_classes:,} classes of {n:,} points in {m:,} dimensions")
    ledger = Ledger(points, oracle, n_classes, seed, record)
    if n:
        METHODS[method](ledger)
        ledger.cross_check()
    if declared is None and method != "label_only_unchecked":
        ledger.seek_further_class()
    # No number of queries can exclude every class that an oracle might have.
    proved = ledger.named if declared is None else ledger.possible.sum(axis=0) == 1
    counts = ledger.n_labels, ledger.n_seeds, ledger.extra_queries
    return Result(ledger.known, *counts, bool(proved.all()), ledger.steps)
