"""min, max and exp in forms that the compiler turns into vector instructions. numba's don't."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import float64
from numba.extending import intrinsic

from ..arrays import Floats
from .jit import compiled, inlined


def _llvm(name: str) -> Any:
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        double = ir.DoubleType()
        kind = ir.FunctionType(double, [double, double])
        function = builder.module.declare_intrinsic(name, [double], kind)
        return builder.call(function, args, fastmath=("nnan", "nsz"))

    return intrinsic(lambda context, a, b: (float64(float64, float64), call))


fmin, fmax = _llvm("llvm.minnum"), _llvm("llvm.maxnum")

_ROUNDER = 1.5 * 2**52 + 1023  # adding it leaves k + 1023, the exponent of 2^k, in the low bits
_LN2 = math.log(2)


@inlined
def exp_fraction(x: float) -> tuple[float, float]:
    """e^x as a numerator and a denominator, to about 14 digits, for x clipped to ±600.

    It is 2^k times the (5, 5) Padé approximant of e^r, with |r| ≤ ln(2)/2. The caller divides.
    """
    x = fmin(fmax(x, -600.0), 600.0)
    shifted = x * (1 / _LN2) + _ROUNDER
    power = np.int64(np.float64(shifted).view(np.int64) << 52).view(np.float64)
    r = x - (shifted - _ROUNDER) * _LN2
    square = r * r
    even = (square * 30 + 3360) * square + 30240
    odd = ((square + 420) * square + 15120) * r
    return power * (even + odd), even - odd


@compiled
def extremes(values: Floats) -> tuple[float, float]:
    """The least and the greatest of `values`."""
    least = greatest = values[0]
    for i in range(len(values)):
        least, greatest = fmin(least, values[i]), fmax(greatest, values[i])
    return least, greatest
