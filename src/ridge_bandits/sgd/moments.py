"""The moments of one SGD step, by quadrature. The leap engine, the tuner and the adaptive schedule use them.

With φ the angle from θ to θ*, a step adds g·Z to θ, where g = k·(reward - f(c)) and k = η σ f'(c).
X is Z's coordinate toward θ*. To second order in g, φ changes by -g·X + g²(1 - X²)·cot(φ)/2.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ridge_bandits._compiler import vector_math
from ridge_bandits._compiler.decorators import allocating, fast_math, inlined, kernel
from ridge_bandits._compiler.links import address, apply
from ridge_bandits._compiler.rewards import Rewards, variance_of
from ridge_bandits._support import Array
from ridge_bandits.problem import sphere
from ridge_bandits.problem.links import GRID, Link
from ridge_bandits.problem.noise import Noise

LARGEST_STEP = 0.1  # of √(E g²). The terms that this expansion drops are about 2·E g² of those it keeps.
_SMOOTH_NODES = 40
_NODES_PER_PANEL = 3  # of the smooth rule, that the link's narrowest panel must span for that rule to serve
_GAUSS_NODES, _GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(8)
_CUTS = 8  # of the range of X, which resolve its density
_FINEST = 1e-4  # of that range: a narrower panel joins the next, unless a kink parts them
_CANCELLED = 1e-10  # of |f|: a signal below this has lost too many digits to rounding
_NEAR_TOP = 1e-8  # closer to 1 than this, f(1) - f(a) cancels and its tangent is the more accurate
_NOISE_FLOOR = 2.5e-21  # of the link's range, squared: without any noise the angle would shrink for ever
_NODES, _WEIGHTS, _PLAYED, _PAID = range(4)  # the rows of a workspace


class Problem(NamedTuple):
    """A link, a dimension and a reward law, in the form that kernels take."""

    d: int
    f: int
    df: int
    top: float
    top_slope: float
    size: float  # the largest |f|
    rewards: Rewards
    least_variance: float
    edges: Array  # of the link's panels, but for -1 and 1
    widths: Array  # of the narrower panel at each edge; 0 at a kink
    nodes: Array  # of the rule for X where f is smooth
    weights: Array
    reach: float  # the largest arcsin X that quadrature covers


class Moments(NamedTuple):
    signal: Any  # E[X·f(a)]
    along: Any  # E[(reward - f(c))²·X²]
    across: Any  # E[(reward - f(c))²·(1 - X²)]
    regret: Any  # f(1) - E f(a)


def problem(link: Link, d: int, noise: Noise) -> Problem:
    edges, widths = link.edges[1:-1], np.diff(link.edges)
    nodes, weights = sphere.quadrature(d - 1, _SMOOTH_NODES)
    return Problem(
        d=d,
        f=address(link.expression),
        df=address(link.slope_expression),
        top=link.top,
        top_slope=float(link.derivative(1 - _NEAR_TOP / 2)),
        size=float(np.abs(link(GRID)).max()),
        rewards=Rewards.of(noise),
        least_variance=_NOISE_FLOOR * link.range**2,
        edges=edges,
        widths=np.minimum(widths[:-1], widths[1:]) * ~np.isin(edges, link.kinks),
        nodes=nodes,
        weights=weights,
        reach=sphere.reach(d - 1),
    )


@allocating
def workspace(p: Problem) -> Array:
    return np.empty((4, len(_GAUSS_NODES) * (len(p.edges) + _CUTS)))


@inlined
def smooth_for(p: Problem, x: float) -> float:
    """How far from x the link stays much as it is there."""
    distance = math.inf
    for j in range(len(p.edges)):
        distance = min(distance, max(abs(p.edges[j] - x), p.widths[j]))
    return distance


@inlined
def _add_panel(low: float, high: float, n: int, work: Array) -> int:
    for j in range(len(_GAUSS_NODES)):
        work[_NODES, n + j] = (low + high + (high - low) * _GAUSS_NODES[j]) / 2
        work[_WEIGHTS, n + j] = (high - low) * _GAUSS_WEIGHTS[j]
    return n + len(_GAUSS_NODES)


@fast_math
def _panel_rule(p: Problem, centre: float, spread: float, first: int, last: int, work: Array) -> int:
    """Write Gauss's rule in arcsin X to `work`, over the edges `first` to `last`. Returns its length."""
    n = 0  # the next node
    j = first  # the next edge
    low = -p.reach
    for cut in range(1, _CUTS + 1):
        high = p.reach * (2 * cut / _CUTS - 1)
        while j < last and p.edges[j] < centre + spread * math.sin(high):
            edge = math.asin(min(max((p.edges[j] - centre) / spread, -1.0), 1.0))
            if edge > low + _FINEST * p.reach * (p.widths[j] > 0):
                n = _add_panel(low, edge, n, work)
                low = edge
            j += 1
        n = _add_panel(low, high, n, work)
        low = high
    x, weight = work[_NODES], work[_WEIGHTS]
    total = 0.0
    for j in range(n):
        x[j] = vector_math.sin(x[j])
        weight[j] *= vector_math.exp((p.d - 3) / 2 * vector_math.log(max(1 - x[j] ** 2, 1e-300)))
        total += weight[j]
    for j in range(n):
        weight[j] /= total
    return n


@inlined
def _rule(p: Problem, centre: float, spread: float, work: Array) -> tuple[Array, Array]:
    """Nodes and weights for X, that resolve f(centre + spread·X)."""
    extent = spread * math.sin(p.reach)
    first, last = np.searchsorted(p.edges, centre - extent), np.searchsorted(p.edges, centre + extent)
    for j in range(first, last):
        if p.widths[j] < _NODES_PER_PANEL * spread * 2 * p.reach / _SMOOTH_NODES:
            n = _panel_rule(p, centre, spread, int(first), int(last), work)
            return work[_NODES, :n], work[_WEIGHTS, :n]
    return p.nodes, p.weights


@fast_math
def moments(p: Problem, angle: float, sigma: float, value: float, work: Array) -> Moments:
    """At one angle, for exploration σ. `value` is f(c)."""
    c = math.sqrt(1 - sigma * sigma)
    centre, spread = c * math.cos(angle), sigma * math.sin(angle)
    x, weight = _rule(p, centre, spread, work)
    n = len(x)
    a, y = work[_PLAYED, :n], work[_PAID, :n]
    for j in range(n):
        a[j] = centre + spread * x[j]
    apply(p.f, a, y)
    signal = along = across = regret = 0.0
    for j in range(n):
        square = (y[j] - value) ** 2 + max(variance_of(p.rewards, y[j]), p.least_variance)
        signal += weight[j] * x[j] * (y[j] - y[n // 2])
        along += weight[j] * square * x[j] ** 2
        across += weight[j] * square * (1 - x[j] ** 2)
        regret += weight[j] * (p.top - y[j])
    # Where f hardly varies, the direct form above cancels. Stein's does not, and there is no jump to miss.
    if abs(signal) < _CANCELLED * p.reach * p.size:
        apply(p.df, a, y)
        signal = 0.0
        for j in range(n):
            signal += weight[j] * y[j] * (1 - x[j] ** 2)
        signal *= spread / (p.d - 2)
    gap = sigma * sigma / (1 + c) + 2 * c * math.sin(angle / 2) ** 2
    return Moments(signal, along, across, p.top_slope * gap if gap < _NEAR_TOP else regret)


@kernel
def drift_and_variance(step: Moments, angle: float, k: float) -> tuple[float, float]:
    """Of the angle, per pull."""
    drift = -k * step.signal + k * k * step.across / (2 * math.tan(angle))
    return drift, k * k * (step.along - step.signal**2)


@kernel
def _moments_over(p: Problem, angle: Array, sigma: Array, value: Array) -> Array:
    table = np.empty((4, len(angle)))
    work = workspace(p)
    for i in range(len(angle)):
        table[0, i], table[1, i], table[2, i], table[3, i] = moments(p, angle[i], sigma[i], value[i], work)
    return table


def moments_over(link: Link, p: Problem, angle: Any, sigma: Any) -> Moments:
    """The moments over arrays of angles and σ, which broadcast."""
    arrays = np.broadcast_arrays(angle, sigma, link(np.sqrt(1 - np.square(sigma))))
    return Moments(*_moments_over(p, *(array.flatten() for array in arrays)).reshape(4, *arrays[0].shape))
