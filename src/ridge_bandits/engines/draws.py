"""The exact engine's random draws. Each run has a generator, and nothing branches, so lanes vectorise."""

import math
from typing import Any

import numpy as np
from numpy import float32, uint64

from ridge_bandits.engines.course import Block
from ridge_bandits.model.compiled import inlined
from ridge_bandits.model.noise import RADEMACHER
from ridge_bandits.model.vector_math import expm1_32, log32, sin32


@inlined
def _rotate(x: Any, by: int) -> Any:
    return (x << uint64(by)) | (x >> uint64(64 - by))


@inlined
def random_bits(block: Block, i: int) -> Any:
    """64 bits from Blackman and Vigna's xoroshiro128++."""
    s0, s1 = block.state0[i], block.state1[i]
    mixed = s0 ^ s1
    block.state0[i], block.state1[i] = _rotate(s0, 49) ^ mixed ^ (mixed << uint64(21)), _rotate(mixed, 28)
    return _rotate(s0 + s1, 17) + s0


@inlined
def _signed(bits: Any) -> Any:
    """Uniform on (-1, 1) and exactly symmetric, from the low half of the bits."""
    return float32(np.int32(bits | uint64(1))) * float32(2.0**-31)


@inlined
def _polar(bits: Any) -> tuple[Any, Any]:
    """The log of a uniform number, from the high half of the bits, and the sine of a uniform angle."""
    uniform = (float32(np.uint32(bits >> uint64(32))) + float32(0.5)) * float32(2.0**-32)
    return min(log32(uniform), float32(-1e-20)), sin32(_signed(bits) * float32(math.pi / 2))


@inlined
def gaussian(bits: Any) -> Any:
    """Box and Muller's transform. The tails end at 6.76."""
    log_uniform, sine = _polar(bits)
    return np.sqrt(float32(-2) * log_uniform) * sine


@inlined
def bounded_noise(bits: Any, law: int) -> Any:
    signed = _signed(bits)
    return math.copysign(float32(1), signed) if law == RADEMACHER else signed * float32(math.sqrt(3))


@inlined
def coordinate(bits: Any, d: int) -> Any:
    """One coordinate of a uniform point on the sphere of R^d, by Ulrich's method. For d = 2 the radius is 1."""
    log_uniform, sine = _polar(bits)
    return np.sqrt(-expm1_32(log_uniform * float32(2 / (d - 2)))) * sine
