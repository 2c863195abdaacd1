"""The two tests that certify a direction v. Each must accept when <θ*, v> lies in I = [1+κ, 1+2κ]/√d, and
reject when it lies outside [1, 1+3κ]/√d, both with probability 1 - δ. The link must be monotone on [0, 1].
"""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from ridge_bandits._support import Unsuited, check
from ridge_bandits.problem.links import Link
from ridge_bandits.protocol.state import Stateful, saved


def _batch(link: Link, epsilon: float, failure: float, noise: float) -> float:
    """Pulls after which a mean is within ε of its expectation, but for this chance of failure."""
    if not epsilon > check.MAX_PULLS**-0.4:
        raise Unsuited(f"link {link.text!r} is flat where direction search has to measure it")
    return 2 * math.log(2 / failure) * (noise / epsilon) ** 2


class PlainTest(Stateful, kind="PlainTest"):
    """Pull v itself."""

    SAVED_NAMES = saved("epsilon batch _low _high")
    weights: Sequence[tuple[float, float]] = ((0.0, 1.0),)  # of v_pre and v, in each action

    def __init__(self, link: Link, d: int, kappa: float, delta: float, noise: float = 1.0) -> None:
        z = np.linspace(1, 1 + 2 * kappa, 33)
        self.epsilon = np.abs(link((z + kappa) / math.sqrt(d)) - link(z / math.sqrt(d))).min() / 2
        self.batch = _batch(link, self.epsilon, delta, noise)
        self._low, self._high = link((1 + kappa) / math.sqrt(d)), link((1 + 2 * kappa) / math.sqrt(d))

    def accepts(self, means: Sequence[Any]) -> Any:
        return (self._low - self.epsilon <= means[0]) & (means[0] <= self._high + self.epsilon)


class RecursiveTest(Stateful, kind="RecursiveTest"):
    """Lean on v_pre, the `found` directions so far, to measure v where the link is steepest."""

    SAVED_NAMES = saved("epsilon batch weights _z _x _grid _values")

    def __init__(
        self, link: Link, d: int, kappa: float, delta: float, kappa2: float, found: int, noise: float = 1
    ) -> None:
        x_pre = math.sqrt(found / d)
        s = math.sqrt(1 - (1 - kappa2) ** 2)
        unit = s / math.sqrt(d)
        y = np.geomspace((1 / kappa + 2) * unit, (1 - kappa2) * x_pre, 24)
        z = y[:, None] * np.linspace(1 - 4 * kappa, 1 + 4 * kappa, 17)
        gaps = np.abs(link(z + kappa * unit) - link(z)).min(axis=1)
        y_star = y[gaps.argmax()]
        self.epsilon = gaps.max() / 2
        self.batch = _batch(link, self.epsilon, delta / 2, noise)
        self.weights: Sequence[tuple[float, float]] = ((y_star / x_pre, s), (y_star / x_pre, -s))
        self._z, self._x = (y_star, (1 + 3 * kappa) * y_star), ((1 + kappa) * unit, (1 + 2 * kappa) * unit)
        self._grid = np.linspace(self._z[0] - self._x[1], self._z[1] + self._x[1], 257)
        self._values = link(self._grid)

    def _inverse(self, mean: Any) -> Any:
        return np.interp(mean, self._values, self._grid, -math.inf, math.inf)

    def accepts(self, means: Sequence[Any]) -> Any:
        """Whether some z and x in range put f(z + x) and f(z - x) within ε of the two means."""
        sum_low, gap_low = self._inverse(np.subtract(means, self.epsilon))
        sum_high, gap_high = self._inverse(np.add(means, self.epsilon))
        (z_low, z_high), (x_low, x_high) = self._z, self._x
        with np.errstate(invalid="ignore"):  # eliminating z leaves four bounds on x from each side
            least = reduce(np.fmax, [x_low, sum_low - z_high, z_low - gap_high, (sum_low - gap_high) / 2])
            most = reduce(np.fmin, [x_high, sum_high - z_low, z_high - gap_low, (sum_high - gap_low) / 2])
        return least <= most


class SignTest(Stateful, kind="SignTest"):
    """For an even link the plain test accepts -v as well as v. This one asks v to agree with v_pre."""

    SAVED_NAMES = saved("batch")
    weights: Sequence[tuple[float, float]] = ((0.5**0.5, 0.5**0.5), (0.5**0.5, -(0.5**0.5)))

    def __init__(self, link: Link, d: int, delta: float, found: int, noise: float = 1.0) -> None:
        agreeing, opposed = link((math.sqrt(found) + np.array([1, -1])) / math.sqrt(2 * d))
        self.batch = _batch(link, (agreeing - opposed) / 2, delta / 2, noise)

    def accepts(self, means: Sequence[Any]) -> Any:
        return means[0] >= means[1]


def plain_directions(kappa1: float, kappa2: float) -> float:
    """d₀: how many directions must be found before the recursive test has room to work."""
    if kappa1 >= 1:
        return math.inf
    return math.ceil((2 * kappa1 + 4) ** 2 * kappa2 * (2 - kappa2) / (kappa1 * (1 - kappa2)) ** 2) + 1
