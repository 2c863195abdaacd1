"""What the SGD paper predicts for a link: its assumptions, the drift and the burn-in integral."""

import math
from collections.abc import Callable
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from scipy import integrate

from ridge_bandits.model import sphere
from ridge_bandits.model.arguments import dimension, real
from ridge_bandits.model.links import Link, as_link
from ridge_bandits.model.named_schedules import GAMMA0, WARM_GAP

_ROUNDING = 1e-9
_HAIR = 1e-12


class Assumption(NamedTuple):
    name: str
    statement: str
    holds: bool
    detail: str


def _limiting_slope(link: Link, point: float, side: int) -> float:
    """Aitken's extrapolation, which is exact for a + b·distance^p. So the slope of |x|^1.01 does reach 0."""
    nearest, nearer, near = link.derivative(point + side * np.array([1e-10, 1e-8, 1e-6])).tolist()
    last, before = nearest - nearer, nearer - near
    if not abs(last) > 1e-4 * abs(nearest):
        return nearest
    if abs(last) > 0.99 * abs(before):
        return math.copysign(math.inf, last)
    limit = nearest + last**2 / (before - last)
    return limit if abs(limit) > 0.01 * abs(nearest) else 0.0


def slope_range(link: Link, low: float, high: float) -> tuple[float, float]:
    """The least and the greatest f' from low to high, with a jump counted as an infinite slope."""
    inner = np.append(link.samples, [low, high]).clip(low + _HAIR, high - _HAIR)
    x = np.setdiff1d(inner, link.kinks)
    slopes = np.nan_to_num(link.derivative(x), nan=math.inf, posinf=math.inf, neginf=-math.inf)
    least, greatest = slopes.min(), slopes.max()

    # Zoom in on each dip, as f' may touch 0 between two samples.
    dips = np.flatnonzero((slopes[1:-1] < slopes[:-2]) & (slopes[1:-1] <= slopes[2:])) + 1
    left, right = x[dips - 1], x[dips + 1]
    for _ in range(7 if len(dips) else 0):
        near = np.linspace(left, right, 41)
        least, deepest = (
            np.fmin(least, np.nanmin(values := link.derivative(near))),
            np.nanargmin(values, axis=0),
        )
        left, right = (near[np.clip(deepest + side, 0, 40), np.arange(len(dips))] for side in (-1, 1))

    for point, side in product([-1, *link.kinks, 1], (-1, 1)):
        if low <= point + side * _HAIR <= high:
            limit = _limiting_slope(link, point, side)
            least, greatest = min(least, limit), max(greatest, limit)
    leaps = [math.copysign(math.inf, size) for at, size in link.jumps.items() if low < at <= high]
    return float(min([least, *leaps])), float(max([greatest, *leaps]))


def assumptions(link: str | Link) -> dict[str, Assumption]:
    """Which of the paper's assumptions a link meets, checked numerically.

    The theorems need `bounded`, `monotone`, `locally_linear`, and one of `slope_bounded_below` and `convex`.
    """
    link = as_link(link)
    values, positive = link(link.samples), link.samples[link.samples >= 0]
    slack = _ROUNDING * link.range
    rising = positive if link.even else link.samples
    falls = np.maximum.accumulate(link(rising)) - link(rising) > slack
    slopes = link.derivative(positive.clip(_HAIR, 1 - _HAIR)).clip(-1e300, 1e300)
    bends = np.fmax.accumulate(slopes) - slopes > slack + _ROUNDING * np.abs(slopes)
    bends &= ~np.isin(positive, link.kinks[link.kinks > 0])  # where f' is either side's, or neither's
    bends[np.searchsorted(positive, [at for at in link.jumps if 0 < at < 1])] = True
    bends[0] = 0 in link.jumps and link(_HAIR) > link(0.0) + 1e3 * slack
    (flattest, _), near_top = slope_range(link, 0, 1), slope_range(link, 1 - GAMMA0, 1)
    found = [
        Assumption(
            "bounded",
            "Assumption 1.2(1): |f| ≤ 1",
            bool(np.abs(values).max() <= 1 + _ROUNDING),
            f"the largest |f| is {np.abs(values).max():.3g}",
        ),
        Assumption(
            "monotone",
            "Assumption 1.2(1): f never falls, or is even and never falls on [0, 1]",
            not falls.any(),
            f"it falls at x = {rising[falls.argmax()]:.3g}" if falls.any() else "it is even" * link.even,
        ),
        Assumption(
            "locally_linear",
            f"Assumption 1.2(2): f' is positive and bounded on [{1 - GAMMA0:g}, 1]",
            slack < near_top[0] <= near_top[1] < math.inf,
            f"there f' runs from {near_top[0]:.3g} to {near_top[1]:.3g}",
        ),
        Assumption(
            "slope_bounded_below",
            "Assumption 1.4: f' ≥ c₀ > 0 on [0, 1]",
            flattest > slack,
            f"the least f' is {flattest * (abs(flattest) > slack):z.3g}",
        ),
        Assumption(
            "convex",
            "Assumption 1.5: f is convex on [0, 1]",
            not bends.any(),
            f"it bends down at x = {positive[bends.argmax()]:.3g}" if bends.any() else "",
        ),
    ]
    return {assumption.name: assumption for assumption in found}


def integral(function: Callable[[float], float], low: float, high: float, breaks: np.ndarray) -> float:
    """Adaptive quadrature between breaks, to a relative accuracy however small the value."""
    edges = [low, *sorted(x for x in breaks if low < x < high), high]
    return sum(
        integrate.quad(function, a, b, epsabs=0, epsrel=1e-9, full_output=True)[0] for a, b in pairwise(edges)
    )


def drift(link: str | Link, d: int, m: float, sigma: float, eta: float = 1.0) -> float:
    """Lemma 2.1: the mean gain in correlation from one step, before it is normalised."""
    link, d = as_link(link), dimension(d)
    m, sigma, eta = real("m", m, -1, 1), real("sigma", sigma, 0, 1), real("eta", eta, 0)
    c, spread = math.sqrt(1 - sigma**2), sigma * math.sqrt(1 - m**2)
    if spread == 0:
        return 0.0

    def mean(function: Callable[[float], float]) -> float:  # over X = sin(angle)
        def weighted(angle: float) -> float:
            x = math.sin(angle)
            return function(x) * math.exp((d - 3) / 2 * math.log1p(-x * x)) if abs(x) < 1 else 0.0

        reach = min(math.pi / 2, 3 * sphere.TAIL / math.sqrt(d))
        breaks = np.append(np.arcsin(np.clip((link.edges - c * m) / spread, -1, 1)), 0)
        return integral(weighted, -reach, reach, breaks)

    reached = np.clip(c * m + spread * np.array([-3, 3]) * min(sphere.TAIL / math.sqrt(d), 1 / 3), -1, 1)
    if np.isfinite(slope_range(link, *reached)).all():
        pull = spread / (d - 2) * mean(lambda x: link.derivative(c * m + spread * x) * (1 - x * x))
    else:  # the same, before the lemma integrates it by parts
        pull = mean(lambda x: (link(c * m + spread * x) - link(c * m)) * x)
    return eta * float(link.derivative(c)) * spread * pull / mean(lambda x: 1.0)


def geometric_integral(
    integrand: Callable[[np.ndarray], np.ndarray], link: Link, low: float, high: float
) -> float:
    """For integrands that are steep near a small lower end. It is infinite if the integrand is, anywhere."""
    edges = np.union1d(np.geomspace(low, max(low, high), 20_001), link.samples.clip(low, max(low, high)))
    with np.errstate(divide="ignore", over="ignore"):
        return float(integrand(np.sqrt(edges[1:] * edges[:-1])) @ np.diff(edges)) if high > low else 0.0


def burn_in_integral(link: str | Link, d: int, target: float = 1 - WARM_GAP) -> float:
    """Theorem 1.6(2): d² ∫ m / f'(m)² dm, from 1/(2√d) to the target. Infinite unless f' stays above 0."""
    link, d, target = as_link(link), dimension(d), real("target", target, 0, 1)
    start = 0.5 / math.sqrt(d)
    # At the start f' may be tiny, and yet sound.
    if start < target and slope_range(link, start, target)[0] <= 1e-15 * min(
        link.derivative(start), link.range
    ):
        return math.inf
    return d**2 * geometric_integral(lambda m: m / link.derivative(m) ** 2, link, start, target)


def fisher_limit(link: str | Link, d: int, sigma: float) -> float:
    """The least value of t·(1 - m) for large t, under exploration σ and unit Gaussian noise."""
    link, d, sigma = as_link(link), dimension(d), real("sigma", sigma, 0, 1, strict=True)
    information = (sigma * float(link.derivative(math.sqrt(1 - sigma**2)))) ** 2
    return (d - 1) ** 2 / (2 * information) if information else math.inf
