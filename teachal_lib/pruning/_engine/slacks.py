"""A rule's `slack` as a pointer to compiled code, so that one compiled loop serves every rule."""

import inspect
import pickle
import re
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numba

from .jit import EXACT, LOCK, kept
from .state import RUN

SLACK = numba.float64(RUN)
# What ../run.py promises a rule, and the engine has too.
_OFFERED = {
    "t", "n", "size", "delta", "radius", "leader", "previous", "total", "latest", "settings",
    "memory", "places", "suspects", "gap", "drop", "disagreement", "feedback",
}  # fmt: skip


def compiled_slack(slack: Any) -> Any:
    """`slack` compiled, or None if compiled code might do anything else than Python would."""
    slack = getattr(slack, "py_func", slack)
    if not inspect.isfunction(slack):
        return None
    with LOCK:
        if slack.__module__.startswith("teachal_lib.pruning."):
            return _built_in(slack)
        constants = _constants(slack)
        return None if constants is None else _own(slack, constants)


@cache
def _built_in(slack: Callable[..., float]) -> Any:
    return kept(slack, SLACK)


@cache
def _own(slack: Callable[..., float], constants: tuple[Any, ...]) -> Any:
    """numba freezes what a function reads from outside, so new `constants` compile it afresh."""
    try:
        return numba.njit(SLACK, boundscheck=True, **EXACT)(slack)
    except Exception:  # whatever numba can't compile, Python can run or report
        return None


def _constants(slack: Callable[..., float]) -> tuple[Any, ...] | None:
    """The values that `slack` reads from outside, or None if a change in them could go unseen."""
    names = set(slack.__code__.co_names)
    if "random" in names or (names & set(RUN.field_dict)) - _OFFERED:
        return None
    found = inspect.getclosurevars(slack)
    values = [*found.globals.values(), *found.nonlocals.values()]
    if any(isinstance(v, ModuleType) and not re.match("numpy|math$", v.__name__) for v in values):
        return None
    try:
        return tuple(
            v if callable(v) or isinstance(v, ModuleType) else pickle.dumps(v) for v in values
        )
    except pickle.PicklingError, TypeError, AttributeError:
        return None
