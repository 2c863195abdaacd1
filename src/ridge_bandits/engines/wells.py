"""A run that has settled in a deep well of its stage is not moved, but drawn from the stationary law."""

import math
from typing import NamedTuple

import numpy as np

from ridge_bandits._compiler.decorators import allocating, fast_math
from ridge_bandits.engines.bookkeeping import RunBlock, score
from ridge_bandits.engines.diffusion import Lane, Motion, Move, motion, to_pole
from ridge_bandits.engines.draws import one_gaussian, one_uniform

_SIDE = 400  # the most nodes of a stationary law, on either side of its start
_NODE = np.dtype([("angle", float), ("log_density", float), ("regret", float)], align=True)


class Well(NamedTuple):
    law: np.ndarray  # nodes by ascending angle, with densities relative to the peak; none if there is no well
    relaxation: float  # the time in which a run forgets where it was


@allocating
def no_well() -> Well:
    return Well(np.empty(0, _NODE), math.inf)


@allocating
def _stationary_law(lane: Lane, angle: float, centre: Motion, spread: float, depth: float) -> np.ndarray:
    """Down to `depth` below its peak. It is empty unless there is one peak, and walls that deep."""
    law = np.empty(2 * _SIDE + 1, _NODE)
    law[_SIDE].angle, law[_SIDE].log_density, law[_SIDE].regret = angle, 0.0, centre.regret
    first = last = _SIDE
    top = 0.0
    for side in (-1, 1):
        j, before = _SIDE, centre
        peak = 0.0
        while law[j].log_density > peak - depth:
            stride = side * min(spread / 3, to_pole(law[j].angle) / 5)
            here = motion(lane, law[j].angle + stride)
            rise = stride * (before.drift / before.variance + here.drift / here.variance)
            rise -= math.log(here.variance / before.variance)
            if abs(j - _SIDE) == _SIDE or not (rise <= 0 or law[j].log_density >= peak):
                return law[:0]
            node = law[j + side]
            node.angle = law[j].angle + stride
            node.log_density = law[j].log_density + rise
            node.regret = here.regret
            peak = max(peak, node.log_density)
            j, before = j + side, here
        first, last = min(first, j), max(last, j)
        top = max(top, peak)
    for j in range(first, last + 1):
        law[j].log_density -= top
    return law[first : last + 1]


@fast_math
def _reach(law: np.ndarray, log_density: float) -> tuple[float, float]:
    """The least and greatest angles at which the law is that dense."""
    least, greatest = math.pi, 0.0
    for node in law:
        if node.log_density > log_density:
            least, greatest = min(least, node.angle), max(greatest, node.angle)
    return least, greatest


@allocating
def well_at(lane: Lane, angle: float, here: Motion, stiffness: float, pulls: float) -> Well:
    """There is none if, within its stage, the run might leave it or meet a level."""
    setup, _, block, i, _ = lane
    depth = 10 + math.log(max(pulls, min(block.left[i], setup.grid[-1])) * stiffness)
    law = _stationary_law(lane, angle, here, math.sqrt(here.variance / stiffness / 2), depth)
    if len(law) == 0 or score(setup, math.cos(law[0].angle)) >= block.trigger[i]:
        return no_well()
    least, greatest = _reach(law, -2.0)  # two standard deviations each way, were it Gaussian
    time_to_cross = 2 * ((greatest - least) / 4) ** 2 / here.variance
    return Well(law, max(1 / stiffness, time_to_cross))


@fast_math
def rest(well: Well, pulls: float, block: RunBlock, i: int) -> Move:
    """Stay in the well for many relaxation times."""
    law = well.law
    relaxations = pulls / well.relaxation
    mass = mean = square = 0.0
    chosen = 1
    for j in range(1, len(law) - 1):
        weight = math.exp(law[j].log_density) * (law[j + 1].angle - law[j - 1].angle)
        mass += weight
        mean += weight * law[j].regret
        square += weight * law[j].regret ** 2
        if one_uniform(block, i) * mass < weight:
            chosen = j
    low = (law[chosen - 1].angle + law[chosen].angle) / 2
    high = (law[chosen].angle + law[chosen + 1].angle) / 2
    angle = low + (high - low) * one_uniform(block, i)
    error = math.sqrt(2 * max(square / mass - (mean / mass) ** 2, 0.0) / relaxations)
    least, greatest = _reach(law, -math.log(relaxations))
    return Move(pulls, angle, least, greatest, pulls * (mean / mass + error * one_gaussian(block, i)), 0.0)
