"""What happened within a leap, drawn from the Brownian bridge between its ends."""

import math

from ridge_bandits._compiler.decorators import inlined
from ridge_bandits.engines.bookkeeping import RunBlock
from ridge_bandits.engines.draws import one_gaussian, one_uniform

OVERSHOOT = 0.5826  # Siegmund's: by this many steps' deviations, a walk lags a Brownian motion's maximum


@inlined
def maximum(end: float, variance: float, pulls: float, block: RunBlock, i: int) -> float:
    """Of a walk from 0 to `end`: the bridge's, less Siegmund's correction for whole steps."""
    bridge = (end + math.sqrt(end * end - 2 * variance * pulls * math.log(one_uniform(block, i)))) / 2
    return max(bridge - OVERSHOOT * math.sqrt(variance), end, 0.0)


@inlined
def crossing_share(barrier: float, end: float, variance: float, block: RunBlock, i: int) -> float:
    """The share s of a bridge from 0 to `end` at which it first met a barrier, given that it did.

    s/(1 - s) is inverse Gaussian, and is drawn by Michael, Schucany and Haas's method.
    """
    mean = barrier / max(abs(end - barrier), 1e-9 * barrier)
    y = mean * one_gaussian(block, i) ** 2 * variance / (2 * barrier**2)
    root = 1 + y + math.sqrt(y * (2 + y))
    odds = mean / root if one_uniform(block, i) * (1 + root) < root else mean * root
    return odds / (1 + odds)
