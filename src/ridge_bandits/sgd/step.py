"""Equations (2) and (3) of the paper, on d-vectors. The full engine and `rb.SGD` both take this step."""

import math

from ridge_bandits._compiler.decorators import fast_math, kernel
from ridge_bandits._support import Array


@fast_math
def inner(u: Array, v: Array) -> float:
    total = 0.0
    for i in range(len(u)):
        total += u[i] * v[i]
    return total


@kernel
def explore(theta: Array, sigma: float, action: Array) -> None:
    """Equation (2): turn a Gaussian vector, in place, into √(1 - σ²)·θ + σ·Z, with Z ⊥ θ a unit vector."""
    overlap = inner(theta, action)
    for i in range(len(theta)):
        action[i] -= overlap * theta[i]
    c = math.sqrt(1 - sigma * sigma)
    scale = sigma / math.sqrt(inner(action, action))
    for i in range(len(theta)):
        action[i] = c * theta[i] + scale * action[i]


@kernel
def across(first: Array, vector: Array) -> Array:
    """The unit vector along what is left of `vector` off the line of `first`, or 0 if nothing is."""
    rest = vector - inner(vector, first) / inner(first, first) * first
    length = math.sqrt(inner(rest, rest))
    return rest / length if length > 1e-14 else 0 * rest


@kernel
def descend(theta: Array, action: Array, reward: float, eta: float, value: float, slope: float) -> float:
    """Equation (3), in place, given f and f' at <θ, a>. Returns the norm of θ before it was normalised."""
    overlap = inner(theta, action)
    for i in range(len(theta)):
        theta[i] -= eta * (value - reward) * slope * (action[i] - overlap * theta[i])
    norm = math.sqrt(inner(theta, theta))
    for i in range(len(theta)):
        theta[i] /= norm
    return norm
