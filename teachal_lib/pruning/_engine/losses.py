"""The losses and Δ_t of ../losses.py, compiled."""

from typing import Any

from numba import njit
from numba.extending import overload, register_jitable

from ..losses import Hinge, PaperLoss, ZeroOne, radius, sigmoid
from .jit import EXACT, FAST, inlined
from .vector import exp_fraction, fmax

LOSSES = (PaperLoss, Hinge, ZeroOne)
Kind = tuple[int, float]  # a loss as compiled code sees it: its place above, and its bound
_paper, _hinge, _zero_one = (inlined(loss.formula) for loss in LOSSES)
register_jitable(radius)


@overload(sigmoid, jit_options=FAST | {"forceinline": True})
def _sigmoid(x: Any) -> Any:
    def vectorised(x: Any) -> Any:
        above, below = exp_fraction(x)
        return above / (above + below)

    return vectorised


@inlined
def loss_of(kind: Kind, score: float, y: float) -> float:
    """ℓ(h(x), y). Every loss here falls as the margin y·h(x) grows."""
    which, bound = kind
    if which == 0:
        return _paper(score, y, bound)
    return _hinge(score, y, bound) if which == 1 else _zero_one(score, y, bound)


@njit(**EXACT, forceinline=True)  # a fused multiply-add would part equal losses
def spread_of(kind: Kind, a: float, b: float) -> float:
    """max over y of |ℓ(a, y) − ℓ(b, y)|."""
    positive = abs(loss_of(kind, a, 1.0) - loss_of(kind, b, 1.0))
    return fmax(positive, abs(loss_of(kind, a, -1.0) - loss_of(kind, b, -1.0)))
