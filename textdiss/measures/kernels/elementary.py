"""The logarithm and the exponential, in plain arithmetic that the compiler can vectorise.

A loop that calls the C library's takes one number at a time, and is several times slower. These
have no branch and no table. Each splits a power of two off its argument, and sums a short series
on what is left. They are good to about two units in the last place.
"""

import math

import numpy as np

from textdiss.compiling import compiled

inlined = compiled(forceinline=True, fastmath={"contract"})

_MANTISSA_BITS = 52
_EXPONENT_BIAS = 1023
_BITS_OF_ROOT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))
_LN2 = math.log(2)
# ln 2 in two parts. The first has so few bits that its product with an exponent is exact.
_LN2_HIGH, _LN2_LOW = 0.693145751953125, 1.4286068203094172e-06
_ROUNDER = 1.5 * 2**52  # adding it rounds a number, and leaves the integer in the lowest bits
_LEAST_EXPONENT = -708.0  # below this, the exponential is not a normal number

# Coefficients, from the highest power down. The compiler unrolls a loop over a tuple.
_ATANH_SERIES = tuple(1 / (2 * k + 1) for k in range(9, 0, -1))
_EXPM1_SERIES = tuple(1 / math.factorial(k) for k in range(13, 1, -1))


@inlined
def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    total = coefficients[0]
    for k in range(1, len(coefficients)):
        total = total * x + coefficients[k]
    return total


@inlined
def log(x: float) -> float:
    """Write a positive x as 2**k m, with m near 1. Then ln m is 2 atanh((m - 1)/(m + 1))."""
    bits = np.float64(x).view(np.int64)
    k = (bits - _BITS_OF_ROOT_HALF) >> _MANTISSA_BITS
    m = np.int64(bits - (k << _MANTISSA_BITS)).view(np.float64)
    s = (m - 1) / (m + 1)
    atanh = s + s * (s * s) * _polynomial(_ATANH_SERIES, s * s)
    return float(np.float64(np.int32(k)) * _LN2 + 2 * atanh)


@inlined
def _split_exponential(x: float) -> tuple[float, float]:
    """Return 2**k and e**r - 1, where x = k ln 2 + r and r is small. x must be under 709."""
    x = max(x, _LEAST_EXPONENT)
    shifted = x * (1 / _LN2) + _ROUNDER
    k = shifted - _ROUNDER
    r = (x - k * _LN2_HIGH) - k * _LN2_LOW
    bits = (np.float64(shifted).view(np.int64) + _EXPONENT_BIAS) << _MANTISSA_BITS
    scale = np.int64(bits).view(np.float64) if x > _LEAST_EXPONENT else 0.0
    return scale, r + r * r * _polynomial(_EXPM1_SERIES, r)


@inlined
def exp(x: float) -> float:
    """Return e**x."""
    scale, rest = _split_exponential(x)
    return scale * rest + scale


@inlined
def expm1(x: float) -> float:
    """Return e**x - 1, to full precision even if x is tiny."""
    scale, rest = _split_exponential(x)
    return scale * rest + (scale - 1)
