"""Losses with values in [0, 1], and the quantities that the paper builds from them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..checks import check_size, inherits
from .arrays import Floats

LOG2 = math.log(2)


def sigmoid(x: Any) -> Any:
    """1/(1 + e⁻ˣ), without overflow."""
    return 1 / (1 + np.exp(np.minimum(-x, 600.0)))


class Loss:
    """A loss ℓ(h(x), y) in [0, 1] of a score and a label in {−1, +1}. Arguments broadcast.

    For a loss of your own, subclass it and write ``__call__(self, scores, y)`` in NumPy.
    """

    bound: float = np.inf  # the largest size of a score

    def __init_subclass__(cls) -> None:
        if "spread" in vars(cls):
            raise TypeError("spread follows from the loss: override __call__ instead")

    @staticmethod
    def formula(score: Any, y: Any, bound: float) -> Any:
        """A built-in loss, without the checks. Both loops run these."""
        raise NotImplementedError("a Loss needs the method __call__(self, scores, y)")

    def __call__(self, scores: ArrayLike, y: ArrayLike) -> Floats:
        """ℓ(score, y)."""
        if not (np.abs(y) == 1).all():
            raise ValueError("y must hold only -1 and +1 here")
        return self.formula(self.checked(scores), np.asarray(y), self.bound)

    def spread(self, a: ArrayLike, b: ArrayLike) -> Floats:
        """The most that the losses of `a` and `b` can differ: the inside of Eqs. (1) and (11)."""
        a, b = np.asarray(a, float), np.asarray(b, float)
        return np.maximum(abs(self(a, 1) - self(b, 1)), abs(self(a, -1) - self(b, -1)))

    def checked(self, scores: ArrayLike) -> Floats:
        """`scores`, if they are numbers within this loss's bound."""
        scores = np.asarray(scores, float)
        largest = max(scores.max(initial=0), -scores.min(initial=0))
        if np.isnan(largest):
            raise ValueError("scores hold NaN")
        if largest > self.bound * (1 + 1e-12):
            raise ValueError(f"a score of size {largest:.6g} exceeds the bound of {self}: raise it")
        return scores


@dataclass(frozen=True)
class PaperLoss(Loss):
    """Section 8's normalised logistic loss, which simplifies to 1/(1 + 2·exp(y·h(x))).

    It is not convex.
    """

    @staticmethod
    def formula(score: Any, y: Any, bound: float) -> Any:
        return sigmoid(-y * score - LOG2)


@dataclass(frozen=True)
class Hinge(Loss):
    """max(0, 1 − y·h(x))/(1 + bound): convex, and in [0, 1] since larger scores are refused."""

    bound: float

    def __post_init__(self) -> None:
        check_size(self.bound, "bound")
        object.__setattr__(self, "bound", float(self.bound))

    @staticmethod
    def formula(score: Any, y: Any, bound: float) -> Any:
        return np.maximum(0.0, 1 - y * score) * (1 / (1 + bound))


@dataclass(frozen=True)
class ZeroOne(Loss):
    """1 for a wrong prediction. A score above 0 predicts +1."""

    @staticmethod
    def formula(score: Any, y: Any, bound: float) -> Any:
        return 1.0 * ((score > 0) != (y > 0))


def guarded(loss: Any) -> Loss:
    """`loss`, or if it is a user's, a loss that also checks what that one returns."""
    if not isinstance(loss, Loss):
        raise TypeError(f"loss must be a Loss, such as PaperLoss() or a subclass; got {loss!r}")
    built_in = inherits(loss, Loss, "__call__") and loss.formula.__module__ == __name__
    return loss if built_in else _Guarded(loss)


class _Guarded(Loss):
    def __init__(self, loss: Loss) -> None:
        self._loss, self.bound = loss, loss.bound

    def __call__(self, scores: ArrayLike, y: ArrayLike) -> Floats:
        losses = np.asarray(self._loss(self._loss.checked(scores), y), float)
        if losses.shape != (shape := np.broadcast(scores, y).shape):
            fault = f"the shape {losses.shape} in place of {shape}"
        elif not ((losses >= 0) & (losses <= 1 + 1e-12)).all():
            fault = f"{losses.min():.3g} to {losses.max():.3g}: rescale it"
        else:
            return losses
        name = type(self._loss).__name__
        raise ValueError(f"{name} must give a number in [0, 1] for each score, but gave {fault}")


def disagreement(a: ArrayLike, b: ArrayLike, loss: Loss, weights: Any = None) -> Any:
    """𝓛(h, h′) of Eq. (1), from the two hypotheses' scores. Rows lie along the last axis."""
    return np.average(loss.spread(a, b), axis=-1, weights=weights)


def rho(a: ArrayLike, b: ArrayLike, y: ArrayLike, loss: Loss, weights: Any = None) -> Any:
    """ρ(h, h′) of Eq. (5): as `disagreement`, but at the true labels `y`."""
    return np.average(abs(loss(a, y) - loss(b, y)), axis=-1, weights=weights)


def radius(t: Any, size: int, delta: float) -> Any:
    """Δ_t = √((2/t)·log(2t(t + 1)·size²/δ)) of Eq. (4), for a class of `size` hypotheses."""
    return np.sqrt(2 / t * np.log(2.0 * t * (t + 1.0) * size * size / delta))
