"""Which of the paper's assumptions a link meets, checked numerically."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from ridge_bandits._support import Array
from ridge_bandits.problem.links import Link, as_link
from ridge_bandits.sgd.named_schedules import GAMMA0

_ROUNDING = 1e-9
_HAIR = 1e-12
_STATEMENTS = {
    "bounded": "Assumption 1.2(1): |f| ≤ 1",
    "monotone": "Assumption 1.2(1): f never falls, or is even and never falls on [0, 1]",
    "locally_linear": f"Assumption 1.2(2): f' is positive and bounded on [{1 - GAMMA0:g}, 1]",
    "slope_bounded_below": "Assumption 1.4: f' ≥ c₀ > 0 on [0, 1]",
    "convex": "Assumption 1.5: f is convex on [0, 1]",
}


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
        values = link.derivative(near)
        least = np.fmin(least, np.nanmin(values))
        deepest = np.nanargmin(values, axis=0)
        left, right = (near[np.clip(deepest + side, 0, 40), np.arange(len(dips))] for side in (-1, 1))

    for point, side in product([-1, *link.kinks, 1], (-1, 1)):
        if low <= point + side * _HAIR <= high:
            limit = _limiting_slope(link, point, side)
            least, greatest = min(least, limit), max(greatest, limit)
    leaps = [math.copysign(math.inf, size) for at, size in link.jumps.items() if low < at <= high]
    return float(min([least, *leaps])), float(max([greatest, *leaps]))


def _first(fault: str, points: Array) -> str:
    return f"{fault} at x = {points[0]:.3g}" if len(points) else ""


def assumptions(link: str | Link) -> dict[str, Assumption]:
    """The theorems need `bounded`, `monotone`, `locally_linear`, and `slope_bounded_below` or `convex`."""
    link = as_link(link)
    largest = np.abs(link(link.samples)).max()
    positive = link.samples[link.samples >= 0]
    slack = _ROUNDING * link.range
    rising = positive if link.even else link.samples
    falls = np.maximum.accumulate(link(rising)) - link(rising) > slack
    slopes = link.derivative(positive.clip(_HAIR, 1 - _HAIR)).clip(-1e300, 1e300)
    bends = np.fmax.accumulate(slopes) - slopes > slack + _ROUNDING * np.abs(slopes)
    bends &= ~np.isin(positive, link.kinks[link.kinks > 0])  # where f' is either side's, or neither's
    bends[np.searchsorted(positive, [at for at in link.jumps if 0 < at < 1])] = True
    bends[0] = 0 in link.jumps and link(_HAIR) > link(0.0) + 1e3 * slack
    flattest, _ = slope_range(link, 0, 1)
    flattest *= abs(flattest) > slack
    least, greatest = slope_range(link, 1 - GAMMA0, 1)
    found = {
        "bounded": (largest <= 1 + _ROUNDING, f"the largest |f| is {largest:.3g}"),
        "monotone": (not falls.any(), _first("it falls", rising[falls]) or "it is even" * link.even),
        "locally_linear": (slack < least <= greatest < math.inf, f"f' is {least:.3g} to {greatest:.3g}"),
        "slope_bounded_below": (flattest > slack, f"the least f' is {flattest:z.3g}"),
        "convex": (not bends.any(), _first("it bends down", positive[bends])),
    }
    return {name: Assumption(name, _STATEMENTS[name], bool(met), why) for name, (met, why) in found.items()}
