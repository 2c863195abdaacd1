"""The angle φ between θ and θ* as a diffusion: its local motion, and Heun's method on it."""

import math
from typing import NamedTuple

from ridge_bandits._compiler.decorators import fast_math, inlined
from ridge_bandits._compiler.rewards import variance_of
from ridge_bandits._support import Array
from ridge_bandits.engines.bookkeeping import RunBlock, Setup
from ridge_bandits.engines.bridges import maximum
from ridge_bandits.engines.draws import one_gaussian
from ridge_bandits.sgd.moments import Problem, drift_and_variance, moments, smooth_for


class Lane(NamedTuple):
    """Run i of a block, with all that moving it needs."""

    setup: Setup
    problem: Problem
    block: RunBlock
    i: int
    work: Array


class Motion(NamedTuple):
    """Per pull."""

    drift: float
    variance: float
    regret: float
    step_square: float  # E g²


class Move(NamedTuple):
    pulls: float
    angle: float  # at its end
    least: float  # and on the way
    greatest: float
    regret: float
    variance: float  # per pull, if passages within it are to be timed as a diffusion's; otherwise 0


@fast_math
def motion(lane: Lane, angle: float) -> Motion:
    setup, p, block, i, work = lane
    k = block.k[i]
    step = moments(p, angle, block.sigma[i], block.value[i], work)
    drift, variance = drift_and_variance(step, angle, k)
    regret = moments(p, angle, 0.0, p.top, work).regret if setup.regret_at_estimate else step.regret
    return Motion(drift, variance, regret, k * k * (step.along + step.across))


@inlined
def to_pole(angle: float) -> float:
    return min(angle, math.pi - angle)


@inlined
def local_scale(p: Problem, block: RunBlock, i: int, angle: float) -> float:
    """How far the angle can move before the drift may look different."""
    m = math.cos(angle)
    blur = 1 / math.sqrt(p.d)
    to_kink = max(smooth_for(p, block.c[i] * m), block.sigma[i] * blur, 1e-3 * blur)
    return min(to_pole(angle), max(abs(m), blur), 2 * to_kink)


@inlined
def folded(setup: Setup, block: RunBlock, i: int, angle: float, before: float) -> float:
    """Reflect into (0, π), or for an even link into (0, π/2].

    At d = 3 the diffusion can wander ever closer to a pole. So it is held a tenth of a step away, and gets no
    closer once it is within 2% of its resting angle, about √η.
    """
    deviation = math.sqrt(variance_of(setup.rewards, block.value[i]))
    resting = min(math.sqrt(setup.stages[block.stage[i]].eta) * deviation, 0.1)
    floor = max(abs(block.k[i]) * deviation / 10, min(0.02 * resting, before))
    angle = min(max(math.pi - abs(math.pi - abs(angle)), floor, 1e-30), math.pi - max(floor, 1e-12))
    return to_pole(angle) if setup.even else angle


@inlined
def heun(lane: Lane, angle: float, here: Motion, pulls: float) -> Move:
    block, i = lane.block, lane.i
    kick = math.sqrt(pulls) * one_gaussian(block, i)
    guess = angle + here.drift * pulls + math.sqrt(here.variance) * kick
    there = motion(lane, folded(lane.setup, block, i, guess, angle))
    change = guess - angle + (there.drift - here.drift) * pulls / 2
    least = max(angle - maximum(-change, here.variance, pulls, block, i), 0.0)
    greatest = min(angle + maximum(change, here.variance, pulls, block, i), math.pi)
    regret = pulls * (here.regret + there.regret) / 2
    return Move(pulls, angle + change, least, greatest, regret, here.variance)
