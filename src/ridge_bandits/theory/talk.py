"""The talk's bounds on burn-in, as functions of the link. Constants and log factors are left out."""

import math

import numpy as np
from scipy.ndimage import minimum_filter1d

from ridge_bandits._support import Array, check
from ridge_bandits.problem import sphere
from ridge_bandits.problem.links import Link, as_link
from ridge_bandits.theory.paper import geometric_integral


def signal(link: Link, x: Array | float) -> Array:
    """How far a reward can be from f(0) at correlation ±x. The slides write f(x), which can be less."""
    return np.maximum(np.abs(link(x) - link(0.0)), np.abs(link(-x) - link(0.0)))


def mean_square(link: str | Link, d: int) -> float:
    """μ = E f(X)², for a uniform action. For x^p it tends to a multiple of f(1/√d)²."""
    x, weights = sphere.quadrature(d)
    return float(weights @ as_link(link)(x) ** 2)


def upper_integral(link: str | Link, d: int, target: float = 0.5) -> float:
    """Pulls that suffice to reach the target: d² ∫ d(x²) / max f'(y)², over 1/√d ≤ y ≤ x ≤ target."""
    link, d, target = as_link(link), check.dimension(d), check.real("target", target, 0, 1)
    end = min([target, *(at for at, size in link.jumps.items() if size > 0 and at >= d**-0.5)])
    return d**2 * geometric_integral(
        lambda x: 2 * x / np.maximum.accumulate(link.derivative(x).clip(0)) ** 2, link, d**-0.5, end
    )


def lower_integral(link: str | Link, d: int, target: float = 0.5) -> float:
    """Pulls that every learner needs: d ∫ d(x²) / f(x)², over 1/√d ≤ x ≤ target."""
    link, d, target = as_link(link), check.dimension(d), check.real("target", target, 0, 1)
    return d * geometric_integral(lambda x: 2 * x / signal(link, x) ** 2, link, d**-0.5, target)


def formal_sum(link: str | Link, d: int) -> float:
    """The upper bound's formal version: Σ over m ≤ d/4 of 1 / max over y ≤ √(m/d) of min over z in [y, 2y] of
    (f(z + 1/√d) - f(z))². Past 10^5 terms, neighbouring ones are summed together.
    """
    link, d = as_link(link), check.dimension(d)
    per_doubling = 256
    z = 2.0 ** np.arange(math.log2(0.01 / math.sqrt(d)), 0.1, 1 / per_doubling)
    gaps = (link(z + d**-0.5) - link(z)).clip(0) ** 2
    least = minimum_filter1d(gaps, per_doubling + 1, origin=-per_doubling // 2, mode="nearest")
    best = np.maximum.accumulate(least)
    edges = np.unique(np.geomspace(1, d // 4 + 1, 10**5).round())
    with np.errstate(divide="ignore"):
        return float(np.sum(np.diff(edges) / np.interp(np.sqrt(edges[:-1] / d), z, best)))


def _lower_curve(link: str | Link, d: int, c: float, delta: float, as_printed: bool) -> tuple[Array, Array]:
    """Times, and the curve's correlation at each. Solved in continuous time, which only raises it."""
    link, d = as_link(link), check.dimension(d)
    c, delta = check.real("c", c, 0, strict=True), check.real("delta", delta, 0, 1, strict=True)
    epsilon = np.geomspace(min(math.sqrt(c * math.log(1 / delta) / d), 1), 1, 20_001)
    rate = c / d * (link(epsilon[1:]) if as_printed else signal(link, epsilon[1:])) ** 2
    return 1 + np.cumsum(np.append(0, np.diff(epsilon**2) / np.maximum(rate, 1e-250))), epsilon


def lower_trajectory(
    link: str | Link, d: int, t: Array, c: float = 1.0, delta: float = 0.01, as_printed: bool = False
) -> Array:
    """The correlation ε_t that no action passes: ε²(t+1) = ε²(t) + (c/d)·f(ε_t)², from ε₁² = c·log(1/δ)/d.

    `as_printed` uses f(ε) itself in place of `signal`.
    """
    return np.interp(t, *_lower_curve(link, d, c, delta, as_printed))


def lower_arrival(
    link: str | Link, d: int, level: float, c: float, delta: float, as_printed: bool = False
) -> float:
    """When `lower_trajectory` reaches the level."""
    t, epsilon = _lower_curve(link, d, c, delta, as_printed)
    return float(np.interp(level, epsilon, t))


def ucb_bound(link: str | Link, d: int) -> float:
    """Eluder-UCB's stall under adversarial ties: the maximum over K of min(K, d / f(√(log K / d))²)."""
    link, d = as_link(link), check.dimension(d)
    log_k = np.linspace(0, min(d, 700), 20_001)
    with np.errstate(divide="ignore", over="ignore"):
        return float(np.minimum(np.exp(log_k), d / signal(link, np.sqrt(log_k / d)) ** 2).max())
