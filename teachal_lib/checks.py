"""Checks of what a caller passes in."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray


def finite(values: Any, name: str, ndim: int) -> NDArray[np.float64]:
    """`values` as a contiguous array of finite floats. A vector counts as one column."""
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is sparse, and must be dense here: pass {name}.toarray()")
    try:
        if np.iscomplexobj(values):
            raise TypeError("it holds complex ones")
        array = np.asarray(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers only: {error}") from None
    if array.ndim == 1 and ndim == 2:
        array = array[:, None]
    if array.ndim != ndim:
        raise ValueError(f"{name} must have {ndim} dimension(s), but its shape is {array.shape}")
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(array))[0, 0]
        raise ValueError(f"{name} holds NaN or infinity, first in row {row} (counted from 0)")
    return array


def check_count(value: Any, name: str, least: int) -> None:
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be a whole number, at least {least}; got {value!r}")


def check_size(value: Any, name: str) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
        raise ValueError(f"{name} must be a finite number, at least 0; got {value!r}")


def check_delta(delta: Any) -> None:
    if not isinstance(delta, Real) or not 0 < float(delta) < 1:
        raise ValueError(f"delta must lie strictly between 0 and 1; got {delta!r}")


def inherits(thing: object, owner: type, *methods: str) -> bool:
    """Are these `methods` of `thing` still those of `owner`, with none overridden?"""
    found = (getattr(thing, name) for name in methods)
    return all(
        getattr(method, "__func__", method) is getattr(owner, name)
        for name, method in zip(methods, found, strict=True)
    )
