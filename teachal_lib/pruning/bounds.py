"""The bounds of Theorems 3, 9 and 13, with every constant written out.

All arguments broadcast. `T` counts rounds, `size` is the size of the class, `risk` is R(h*) and
`feedback` is the teacher's feedback F on the leader. An error bound of 1 or more says nothing,
and neither does a label bound of T or more.

The paper writes O(√T) for the sum of Δ_t, which drops a logarithm. We put 2·T·Δ_T in its place:
that exceeds Δ_1 + … + Δ_{T−1} by enough to pay for the first round as well.
"""

import numpy as np

from .losses import radius

Value = float | np.ndarray


def _previous_radius(T: Value, size: int, delta: float) -> np.ndarray:
    """Δ_{T−1}. Nothing is known before the first round, so Δ_0 is infinite."""
    return np.where(np.greater(T, 1), radius(np.maximum(T - 1, 1), size, delta), np.inf)


def _labels(T: Value, size: int, delta: float, theta: Value, risk: Value, width: Value) -> Value:
    """Sum 2θ·r_t over the rounds, for a ball of radius r_t = 2·risk + width·Δ_{t−1}."""
    return 4 * theta * T * (risk + width * radius(T, size, delta))


def iwal_error(T: Value, size: int, delta: float, risk: Value) -> Value:
    """Theorem 3(2): R(h*) + 4Δ_{T−1}."""
    return risk + 4 * _previous_radius(T, size, delta)


def iwal_labels(T: Value, size: int, delta: float, risk: Value, theta: Value) -> Value:
    """Theorem 3(3): 4θT(R(h*) + 4Δ_T)."""
    return _labels(T, size, delta, theta, risk, 4)


def btal_error(
    T: Value, size: int, delta: float, risk: Value, epsilon: Value, feedback: Value
) -> Value:
    """Theorem 9(1): R(h*) + (2 + 2F)Δ_{T−1} + ε, with F the mean feedback on ĥ_{T−1} and ĥ_T.

    Theorem 13(2) is the same with ε_{T−1} = ε − Σα_t for `epsilon`.
    """
    return risk + (2 + 2 * feedback) * _previous_radius(T, size, delta) + epsilon


def btal_labels(
    T: Value, size: int, delta: float, risk: Value, theta: Value, epsilon: Value, feedback: Value
) -> Value:
    """Theorem 9(2): 4θT(R(h*) + ε + (3 + F)Δ_T), with θ centred on the teacher.

    Theorem 13(3) is the same with ε_{T−1} = ε − Σα_t for `epsilon`.
    """
    return _labels(T, size, delta, theta, risk + epsilon, 3 + feedback)


def teacher_free_error(T: Value, size: int, delta: float, risk: Value) -> Value:
    """R(h*) + 2Δ_{T−1}, which holds for every candidate under the slack Δ_t."""
    return risk + 2 * _previous_radius(T, size, delta)


def teacher_free_labels(T: Value, size: int, delta: float, risk: Value, theta: Value) -> Value:
    """4θT(R(h*) + 2Δ_T), under the slack Δ_t."""
    return _labels(T, size, delta, theta, risk, 2)


def break_even_error(T: Value, size: int, delta: float, feedback: Value) -> Value:
    """The ε above which Theorem 9's error bound is worse than Theorem 3's: 2(1 − F)Δ_{T−1}."""
    return 2 * (1 - feedback) * _previous_radius(T, size, delta)


def break_even_labels(T: Value, size: int, delta: float, feedback: Value) -> Value:
    """The same for the label bounds, at equal θ: (1 − F)Δ_T."""
    return (1 - feedback) * radius(T, size, delta)
