"""Cut [-1, 1] into panels, on each of which a function is a polynomial to six digits.

Quadrature that respects their edges cannot step over a kink, a jump or a steep rise.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev

from ridge_bandits._support import Array, Unsuited

MAX_PANELS = 5000
NODES = chebyshev.chebpts1(13)
_FIT = np.linalg.inv(chebyshev.chebvander(NODES, len(NODES) - 1))
_BETWEEN = chebyshev.chebpts2(len(NODES) + 1) * (1 - 1e-3)
_ACCURACY, _ROUNDING = 1e-6, 1e-14
_NARROWEST = 1e-11  # a panel this narrow holds a singularity, which no halving will resolve


def inside(low: Array, high: Array, points: Array = NODES) -> Array:
    """Points of [-1, 1] moved into each panel, a row for each."""
    return ((low + high) / 2)[:, None] + ((high - low) / 2)[:, None] * points


def _unresolved(f: Callable[[Array], Array], low: Array, high: Array, probes: Array, size: float) -> Any:
    values = f(inside(low, high))
    x = np.append(inside(low, high, _BETWEEN), probes)
    panel = np.searchsorted(low, x) - 1
    within = (panel >= 0) & (x > low[panel] + 1e-13) & (x < high[panel] - 1e-13)
    x, panel = x[within], panel[within]
    t = (2 * x - low[panel] - high[panel]) / (high - low)[panel]
    errors = np.zeros(len(low))
    fitted = chebyshev.chebval(t, (_FIT @ values.T)[:, panel], tensor=False)
    np.maximum.at(errors, panel, np.abs(fitted - f(x)))
    allowed = np.ptp(values, axis=1) * (_ACCURACY + _ROUNDING / (high - low)) + _ROUNDING * size
    return (errors > allowed) & (high - low > _NARROWEST)


def edges_of(f: Callable[[Array], Array], kinks: Array, probes: Array) -> Array:
    """The polynomials must match at `probes` too, lest a narrow bump hide between their nodes."""
    edges = np.unique([-1.0, *kinks, 1.0])
    size = float(np.abs(f(probes)).max())
    low, high = edges[:-1], edges[1:]
    while (rough := _unresolved(f, low, high, probes, size)).any():
        middle = (low + high)[rough] / 2
        edges = np.append(edges, middle)
        low, high = np.sort(np.append(low[rough], middle)), np.sort(np.append(middle, high[rough]))
        if len(edges) > MAX_PANELS:
            raise Unsuited(f"link {str(f)!r} is too rough for quadrature, needing over {MAX_PANELS} panels")
    return np.sort(edges)


def singularities(edges: Array) -> Array:
    """Where halving gave up."""
    return edges[1:][np.diff(edges) <= _NARROWEST]
