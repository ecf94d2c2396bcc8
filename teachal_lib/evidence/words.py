"""Numbers as a reader wants to see them."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np


def readable(value: Any) -> str:
    """Format a number for a reader: counts in full, others to three significant digits.

    So 12000 becomes 12,000, 0.04567 becomes 0.0457, and True becomes yes.
    """
    match value:
        case bool() | np.bool_():
            return "yes" if value else "no"
        case int() | np.integer():
            return f"{value:,}"
        case float() | np.floating():
            return _decimal(float(value))
        case list() | tuple():
            return ", ".join(map(readable, value))
        case {"count": count, "runs": runs, "low": low, "high": high}:
            return f"{count:,} of {runs:,} runs (95% interval {low:.1%} to {high:.1%})"
        case Mapping() if value["low"] is not None:
            middle, low, high = (readable(value[key]) for key in ("value", "low", "high"))
            return f"{middle} (95% interval {low} to {high})"
        case Mapping():
            return readable(value["value"])
    return "undefined" if value is None else str(value)


def _decimal(value: float) -> str:
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "-∞"
    if 100 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:z.3g}")


def plus_minus(mean: float, margin: float) -> str:
    """A mean and its margin, to the same digits. A dash if there is no mean."""
    if np.isnan(mean):
        return "–"
    if mean == 0 and not margin > 0:
        return "0"
    digits = 0 if abs(mean) >= 10 or margin >= 10 else 1 if abs(mean) >= 1 or margin >= 1 else 4
    return "\u00a0±\u00a0".join(f"{v:z,.{digits}f}" for v in (mean, margin) if not np.isnan(v))
