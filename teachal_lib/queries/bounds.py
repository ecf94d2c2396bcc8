"""Upper bounds on the expected queries of the plain learners.

Their shapes are the paper's. The constants come from this reconstruction, and let a measurement
contradict them. Each includes the one query of the final cross-check. They are derived for an exact
centre of mass and smallest ellipsoid, which the learners only approximate.
"""

import math


def cutting_seeds(m: int, log_margin: float) -> float:
    """Seeds for one run of cutting planes, on points of the unit ball with a gap of e^log_margin.

    With gap η ≤ 1 the version space holds a ball of radius η/5. Each cut costs at most two seeds
    and keeps at most 1 - 1/e of the volume.
    """
    cuts = (m + 1) * (math.log(5) - min(log_margin, 0)) / -math.log(1 - 1 / math.e)
    return 2 * (cuts + 1)


def piece_margin(m: int, gamma: float) -> float:
    """The gap η that rounding leaves in a piece, once it is mapped to the unit ball."""
    return gamma / (m + math.sqrt(m))


def cutting_runs(k: int) -> int:
    """The most runs of cutting planes for k classes: k - 1 and a recursive call for each piece."""
    return k * (k - 1 + cutting_runs(k - 1)) if k > 1 else 0


def two_phase(n: int, m: int, gamma: float, k: int = 2) -> tuple[float, float]:
    """Theorems 1 and 2: O(k! k² m² log n) labels and O(k! k² m log(m/γ)) seeds."""
    labels = 0.0
    for classes in range(2, k + 1):
        rounds = classes * (math.log2(n) + 2) + 1
        labels = rounds * classes * m * (m + 3) + classes * labels
    return labels + 1, cutting_runs(k) * cutting_seeds(m, math.log(piece_margin(m, gamma))) + 1


def one_sided(n: int, m: int, gamma: float, kappa: float) -> tuple[float, float]:
    """Theorem 3: O(log n) labels and O(m log(κ/γ)) seeds."""
    doublings = max(math.log2(kappa / gamma), 0) + 4
    return math.ceil(math.log2(n)) + 1, doublings + cutting_seeds(m, math.log(gamma / 2 / kappa))


def grid_seeds(m: int, k: int, bits: float) -> float:
    """O(k² m (B + m log m)) seeds, when a determinant of m + 1 points is 0 or at least 2^-B.

    That holds on the grid of step 2^(-B/m). Cramer's rule and Hadamard's inequality then bound
    the coefficients of a separating hyperplane, and so the gap.
    """
    log_margin = -bits * math.log(2) - (m + 4) / 2 * math.log(m + 1)
    return math.comb(k, 2) * cutting_seeds(m, log_margin) + 1


def rational_seeds(m: int, k: int, bits: float) -> float:
    """O(k² m³ B) seeds for B-bit fractions in [-1, 1]: m(m + 1) denominators a determinant."""
    return grid_seeds(m, k, m * (m + 1) * bits)
