"""A prediction, and what it means for an interval to meet it or to refuse it."""

import math
from typing import NamedTuple

from ridge_bandits.evidence.statistics import Estimate


class Target(NamedTuple):
    """A prediction, and the range of values that count as meeting it."""

    predicted: float
    low: float = -math.inf
    high: float = math.inf

    def holds(self, found: Estimate) -> bool:
        return bool(self.low <= found.low and found.high <= self.high)

    def refuses(self, found: Estimate) -> bool:
        return bool(found.high < self.low or found.low > self.high)

    def margin(self, found: Estimate) -> float:
        """How far inside the range the interval lies; negative if it sticks out."""
        margins = [found.low - self.low] * (self.low > -math.inf) + [self.high - found.high] * (
            self.high < math.inf
        )
        return -math.inf if any(map(math.isnan, found)) else min(margins, default=0.0)

    def digits(self) -> list[str]:
        """Three, or as many as tell its values apart."""
        count = next((n for n in range(3, 18) if len({f"{x:z.{n}g}" for x in self}) == len({*self})), 3)
        return [f"{x:z.{count}g}" for x in self]

    def __str__(self) -> str:
        _, low, high = self.digits()
        if self.low == -math.inf:
            return "any value" if self.high == math.inf else f"at most {high}"
        return f"at least {low}" if self.high == math.inf else f"{low} to {high}"


def near(predicted: float, tolerance: float) -> Target:
    return Target(predicted, predicted - tolerance, predicted + tolerance)


def at_least(predicted: float, tolerance: float = 0) -> Target:
    return Target(predicted, low=predicted - tolerance)


def at_most(predicted: float, tolerance: float = 0) -> Target:
    return Target(predicted, high=predicted + tolerance)


def neighbours(target: Target, step: float = 0.5) -> dict[str, Target]:
    """An exponent's rivals: the same range, moved by `step` to each side that it bounds."""
    shifts = [-step] * (target.low > -math.inf) + [step] * (target.high < math.inf)
    tolerance = min(target.predicted - target.low, target.high - target.predicted)
    return {f"the exponent {shift:+g}": near(target.predicted + shift, tolerance) for shift in shifts}
