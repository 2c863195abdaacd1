"""What the SGD paper predicts for a link: its assumptions, the drift and the burn-in integral."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import integrate

from ridge_bandits.model import sphere
from ridge_bandits.model.arguments import dimension, real
from ridge_bandits.model.links import GRID, Link, as_link
from ridge_bandits.model.named_schedules import GAMMA0, WARM_GAP

_ROUNDING = 1e-9


class Assumption(NamedTuple):
    name: str
    statement: str
    holds: bool
    detail: str


def assumptions(link: str | Link) -> dict[str, Assumption]:
    """Which of the paper's assumptions a link meets, checked on a grid of 8001 points.

    The theorems need `bounded`, `monotone`, `locally_linear`, and one of `slope_bounded_below` and `convex`.
    """
    link = as_link(link)
    values, positive = link(GRID), GRID[GRID >= 0]
    slack = _ROUNDING * np.ptp(values)
    rising = positive if link.even else GRID
    falls = np.diff(link(rising)) < -slack
    bends = np.diff(link(positive), 2) < -1e-3 * slack
    slopes = link.derivative(positive.clip(1e-12, 1 - 1e-12))
    near_top = slopes[positive >= 1 - GAMMA0]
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
            bool(near_top.min() > 1e-9 * np.ptp(values) and near_top.max() < 1e5 * np.ptp(values)),
            f"there f' runs from {near_top.min():.3g} to {near_top.max():.3g}",
        ),
        Assumption(
            "slope_bounded_below",
            "Assumption 1.4: f' ≥ c₀ > 0 on [0, 1]",
            # A slope that still halves between 1e-6 and 1e-12 is on its way to 0, as |x|^1.1's is.
            bool(slopes.min() > 1e-9 * np.ptp(values) and slopes[0] > link.derivative(1e-6) / 2),
            f"the least f' found is {slopes.min():.3g}",
        ),
        Assumption(
            "convex",
            "Assumption 1.5: f is convex on [0, 1]",
            not bends.any(),
            f"it bends down at x = {positive[bends.argmax() + 1]:.3g}" if bends.any() else "",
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
    """Lemma 2.1: the mean gain in correlation from one step, before it is normalised. f must be
    continuous.
    """
    link, d = as_link(link), dimension(d)
    m, sigma, eta = real("m", m, -1, 1), real("sigma", sigma, 0, 1), real("eta", eta, 0)
    c, spread = math.sqrt(1 - sigma**2), sigma * math.sqrt(1 - m**2)
    if spread == 0:
        return 0.0

    def density(x: float) -> float:  # of X = sin(angle), in the angle, up to a constant
        return math.exp((d - 3) / 2 * math.log1p(-(math.sin(x) ** 2)))

    def stein(angle: float) -> float:
        return link.derivative(c * m + spread * math.sin(angle)) * math.cos(angle) ** 2 * density(angle)

    reach = min(math.pi / 2, 3 * sphere.TAIL / math.sqrt(d))
    breaks = np.append(np.arcsin(np.clip((link.kinks - c * m) / spread, -1, 1)), 0)
    mean = integral(stein, -reach, reach, breaks) / integral(density, -reach, reach, breaks)
    return eta * sigma**2 / (d - 2) * float(link.derivative(c)) * (1 - m**2) * mean


def geometric_integral(integrand: Callable[[np.ndarray], np.ndarray], low: float, high: float) -> float:
    """For integrands that are steep near a small lower end. It is infinite if the integrand is, anywhere."""
    edges = np.geomspace(low, max(low, high), 20_001)
    with np.errstate(divide="ignore", over="ignore"):
        return float(integrand(np.sqrt(edges[1:] * edges[:-1])) @ np.diff(edges)) if high > low else 0.0


def burn_in_integral(link: str | Link, d: int, target: float = 1 - WARM_GAP) -> float:
    """Theorem 1.6(2): d² ∫ m / f'(m)² dm, from 1/(2√d) to the target."""
    link, d, target = as_link(link), dimension(d), real("target", target, 0, 1)
    return d**2 * geometric_integral(lambda m: m / link.derivative(m) ** 2, 0.5 / math.sqrt(d), target)


def fisher_limit(link: str | Link, d: int, sigma: float) -> float:
    """The least value of t·(1 - m) for large t, under exploration σ and unit Gaussian noise."""
    link, d, sigma = as_link(link), dimension(d), real("sigma", sigma, 0, 1, strict=True)
    return (d - 1) ** 2 / (2 * (sigma * float(link.derivative(math.sqrt(1 - sigma**2)))) ** 2)
