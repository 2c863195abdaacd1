"""Branch-free log, exp and sine that LLVM can vectorise. A call to libm would stop it.

Each is a range reduction and a Taylor series: in float32 for random draws, in float64 for links.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ridge_bandits._compiler.decorators import inlined

Scalar = Callable[[Any], Any]


def _series(real: Any, coefficients: list[float]) -> Scalar:
    last, *rest = (real(coefficient) for coefficient in reversed(coefficients))
    others = tuple(rest)

    @inlined
    def horner(x: Any) -> Any:
        total = last
        for coefficient in others:
            total = total * x + coefficient
        return total

    return horner


def _log(real: Any, integer: Any, terms: int) -> Scalar:
    mantissa_bits = np.finfo(real).nmant
    root_half = real(math.sqrt(0.5)).view(integer)
    atanh = _series(real, [2 / (2 * k + 1) for k in range(terms)])

    @inlined
    def log(x: Any) -> Any:
        """For positive x = 2^k·y, with y within a factor √2 of 1."""
        bits = real(x).view(integer)
        k = integer(integer(bits - root_half) >> mantissa_bits)
        y = integer(bits - (k << mantissa_bits)).view(real)
        s = (y - real(1)) / (y + real(1))
        return real(k) * real(math.log(2)) + s * atanh(s * s)

    return log


def _exp(real: Any, integer: Any, terms: int, minus: float) -> Scalar:
    mantissa_bits, bias = np.finfo(real).nmant, np.finfo(real).maxexp - 1
    limit = real((bias - 2) * math.log(2))
    expm1 = _series(real, [1 / math.factorial(k + 1) for k in range(terms)])

    @inlined
    def exp(x: Any) -> Any:
        """exp(x) - minus, for x = k·log 2 + r. It saturates instead of overflowing."""
        x = min(max(real(x), -limit), limit)
        k = np.rint(x * real(1 / math.log(2)))
        r = x - k * real(math.log(2))
        scale = integer((integer(k) + bias) << mantissa_bits).view(real)
        return scale * r * expm1(r) + (scale - real(minus))

    return exp


log32 = _log(np.float32, np.int32, terms=5)
expm1_32 = _exp(np.float32, np.int32, terms=7, minus=1)
log = _log(np.float64, np.int64, terms=10)
exp = _exp(np.float64, np.int64, terms=12, minus=0)
_SINC = [(-1) ** k / math.factorial(2 * k + 1) for k in range(11)]
_sinc32, _sinc = _series(np.float32, _SINC[:6]), _series(np.float64, _SINC)


@inlined
def sin32(x: Any) -> Any:
    """For |x| ≤ π/2."""
    return x * _sinc32(x * x)


@inlined
def sin(x: float) -> float:
    turns = np.rint(x / math.pi)
    r = x - turns * math.pi
    return (1 - 2 * (np.int64(turns) & 1)) * r * _sinc(r * r)


@inlined
def cos(x: float) -> float:
    return sin(x + math.pi / 2)


@inlined
def tanh(x: float) -> float:
    return 1 - 2 / (exp(2 * x) + 1)


@inlined
def power(base: float, exponent: float) -> float:
    return exp(exponent * log(base)) if base > 0 else 0.0 if exponent > 0 else math.inf
