"""The angle φ between θ and θ* as a diffusion: its local motion, and its stationary law within a stage."""

import math
from typing import NamedTuple

import numpy as np

from ridge_bandits.engines.course import Block, Course
from ridge_bandits.engines.draws import one_gaussian, one_uniform
from ridge_bandits.model.arguments import Array
from ridge_bandits.model.compiled import inlined, summing
from ridge_bandits.model.moments import Problem, drift_and_variance, moments

SIDE = 400  # the most nodes of a stationary law, on either side of its start


class Motion(NamedTuple):
    """Per pull."""

    drift: float
    variance: float
    regret: float
    step_square: float  # E g²


@summing
def motion(course: Course, p: Problem, block: Block, i: int, angle: float, work: Array) -> Motion:
    k = block.k[i]
    step = moments(p, angle, block.sigma[i], block.value[i], work)
    drift, variance = drift_and_variance(step, angle, k)
    regret = moments(p, angle, 0.0, p.top, work).regret if course.regret_at_estimate else step.regret
    return Motion(drift, variance, regret, k * k * (step.along + step.across))


@inlined
def to_pole(angle: float) -> float:
    return min(angle, math.pi - angle)


@summing
def stationary_law(
    course: Course, p: Problem, block: Block, i: int, angle: float, spread: float, depth: float, work: Array
) -> Array:
    """Rows: angle, log density, regret per pull, over the well around `angle`, down to `depth` below its
    peak.

    It is empty unless the well has one peak and walls that deep: otherwise the run might leave it.
    """
    law = np.empty((3, 2 * SIDE + 1))
    centre = motion(course, p, block, i, angle, work)
    law[0, SIDE], law[1, SIDE], law[2, SIDE] = angle, 0.0, centre.regret
    first, last, top = SIDE, SIDE, 0.0
    for side in (-1, 1):
        j, before, peak = SIDE, centre, 0.0
        while law[1, j] > peak - depth:
            if abs(j - SIDE) == SIDE:
                return law[:, :0].copy()
            stride = side * min(spread / 3, to_pole(law[0, j]) / 5)
            here = motion(course, p, block, i, law[0, j] + stride, work)
            rise = stride * (before.drift / before.variance + here.drift / here.variance)
            rise -= math.log(here.variance / before.variance)
            if not (rise <= 0 or law[1, j] >= peak):
                return law[:, :0].copy()
            law[0, j + side], law[1, j + side], law[2, j + side] = (
                law[0, j] + stride,
                law[1, j] + rise,
                here.regret,
            )
            j, before, peak = j + side, here, max(peak, law[1, j + side])
        first, last, top = min(first, j), max(last, j), max(top, peak)
    for j in range(first, last + 1):
        law[1, j] -= top
    return law[:, first : last + 1].copy()


@summing
def _reach(law: Array, log_density: float) -> tuple[float, float]:
    """The least and greatest angles at which the law is that dense, relative to its peak."""
    least, greatest = math.pi, 0.0
    for j in range(law.shape[1]):
        if law[1, j] > log_density:
            least, greatest = min(least, law[0, j]), max(greatest, law[0, j])
    return least, greatest


@summing
def relaxation_time(law: Array, variance: float) -> float:
    """How long the diffusion takes to cross the bulk of its stationary law."""
    least, greatest = _reach(law, -2.0)  # two standard deviations each way, were it Gaussian
    return 2 * (max(greatest - least, 0.0) / 4) ** 2 / variance


@summing
def rest(
    law: Array, pulls: float, relaxations: float, block: Block, i: int
) -> tuple[float, float, float, float]:
    """After many relaxation times in a stationary law: the angle, the regret, and the least and
    greatest angles.
    """
    mass = mean = square = 0.0
    chosen = 1
    for j in range(1, law.shape[1] - 1):
        weight = math.exp(law[1, j]) * (law[0, j + 1] - law[0, j - 1])
        mass, mean, square = mass + weight, mean + weight * law[2, j], square + weight * law[2, j] ** 2
        if one_uniform(block, i) * mass < weight:
            chosen = j
    least, greatest = _reach(law, -math.log(relaxations))
    low, high = (law[0, chosen - 1] + law[0, chosen]) / 2, (law[0, chosen] + law[0, chosen + 1]) / 2
    error = math.sqrt(2 * max(square / mass - (mean / mass) ** 2, 0.0) / relaxations)
    return (
        low + (high - low) * one_uniform(block, i),
        pulls * (mean / mass + error * one_gaussian(block, i)),
        least,
        greatest,
    )
