"""The moments of one SGD step, by quadrature. The leap engine, the tuner and the adaptive schedule use them.

With φ the angle from θ to θ*, a step adds g·Z to θ, where g = k·(reward - f(c)) and k = η σ f'(c).
X is Z's coordinate toward θ*. To second order in g, φ changes by -g·X + g²(1 - X²)·cot(φ)/2.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ridge_bandits.model import sphere
from ridge_bandits.model.arguments import Array
from ridge_bandits.model.compiled import inlined, kernel, summing
from ridge_bandits.model.links import Link
from ridge_bandits.model.native_link import address, apply

LARGEST_STEP = 0.1  # of √(E g²). The terms that this expansion drops are about 2·E g² of those it keeps.
_SMOOTH_NODES, _KINK_NODES = 40, 512
_NEAR_TOP = 1e-8  # closer to 1 than this, f(1) - f(a) cancels and its tangent is the more accurate
_NOISE_FLOOR = 1e-20  # without any noise the angle would shrink for ever


class Problem(NamedTuple):
    """A link, a dimension and a noise level, in the form that kernels take."""

    d: int
    f: int
    df: int
    top: float
    top_slope: float
    noise_variance: float
    kinks: Array
    smooth_rule: Array  # rows: nodes, weights
    kink_rule: Array


class Moments(NamedTuple):
    signal: Any  # E[X·f(a)]
    along: Any  # E[(reward - f(c))²·X²]
    across: Any  # E[(reward - f(c))²·(1 - X²)]
    regret: Any  # f(1) - E f(a)


def problem(link: Link, d: int, noise_scale: float) -> Problem:
    return Problem(
        d,
        address(link.expression),
        address(link.slope_expression),
        link.top,
        float(link.derivative(1 - _NEAR_TOP / 2)),
        max(noise_scale**2, _NOISE_FLOOR),
        link.kinks,
        np.array(sphere.quadrature(d - 1, _SMOOTH_NODES)),
        np.array(sphere.quadrature(d - 1, _KINK_NODES)),
    )


@inlined
def workspace() -> Array:
    return np.empty((2, _KINK_NODES))


@inlined
def distance_to_kink(kinks: Array, x: float) -> float:
    distance = math.inf
    for kink in kinks:
        distance = min(distance, abs(kink - x))
    return distance


@summing
def moments(p: Problem, angle: float, sigma: float, value: float, work: Array) -> Moments:
    """At one angle, for exploration σ. `value` is f(c)."""
    c = math.sqrt(1 - sigma * sigma)
    centre, spread = c * math.cos(angle), sigma * math.sin(angle)
    near_kink = distance_to_kink(p.kinks, centre) < spread * p.smooth_rule[0, -1]
    rule = p.kink_rule if near_kink else p.smooth_rule
    n = rule.shape[1]
    x, weight, a, y = rule[0], rule[1], work[0, :n], work[1, :n]
    for j in range(n):
        a[j] = centre + spread * x[j]
    apply(p.f, a, y)
    signal = along = across = regret = 0.0
    for j in range(n):
        square = (y[j] - value) ** 2 + p.noise_variance
        signal += weight[j] * x[j] * (y[j] - y[n // 2])
        along += weight[j] * square * x[j] ** 2
        across += weight[j] * square * (1 - x[j] ** 2)
        regret += weight[j] * (p.top - y[j])
    # The direct form above cancels at large d; Stein's form does not, but would miss a jump of f.
    if not near_kink and p.d > 16:
        apply(p.df, a, y)
        signal = 0.0
        for j in range(n):
            signal += weight[j] * y[j] * (1 - x[j] ** 2)
        signal *= spread / (p.d - 2)
    gap = sigma * sigma / (1 + c) + 2 * c * math.sin(angle / 2) ** 2
    return Moments(signal, along, across, p.top_slope * gap if gap < _NEAR_TOP else regret)


@inlined
def drift_and_variance(step: Moments, angle: float, k: float) -> tuple[float, float]:
    """Of the angle, per pull."""
    drift = -k * step.signal + k * k * step.across / (2 * math.tan(angle))
    return drift, k * k * (step.along - step.signal**2)


@kernel
def _tabulate(p: Problem, angle: Array, sigma: Array, value: Array) -> Array:
    table, work = np.empty((4, len(angle))), workspace()
    for i in range(len(angle)):
        table[0, i], table[1, i], table[2, i], table[3, i] = moments(p, angle[i], sigma[i], value[i], work)
    return table


def tabulate(link: Link, p: Problem, angle: Any, sigma: Any) -> Moments:
    """The moments over arrays of angles and σ, which broadcast."""
    arrays = np.broadcast_arrays(angle, sigma, link(np.sqrt(1 - np.square(sigma))))
    return Moments(*_tabulate(p, *(array.flatten() for array in arrays)).reshape(4, *arrays[0].shape))
