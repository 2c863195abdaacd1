"""The reference engine: the very step of `rb.SGD`, on d-vectors, with NumPy's own random numbers."""

import math

import numpy as np

from ridge_bandits.engines.course import Block, Course, Log, observe, react, record, score
from ridge_bandits.model.arguments import Array
from ridge_bandits.model.compiled import inlined, kernel
from ridge_bandits.model.native_link import apply
from ridge_bandits.model.noise import GAUSSIAN, RADEMACHER
from ridge_bandits.model.step import descend, explore, inner


def start_vector(d: int, m: float) -> Array:
    """θ* is the first axis, which loses no generality: the step does not know the axes."""
    theta = np.zeros(d)
    theta[:2] = m, math.sqrt(1 - m * m)
    return theta


@inlined
def draw_noise(law: int, rng: np.random.Generator) -> float:
    if law == GAUSSIAN:
        return rng.standard_normal()
    signed = 2 * rng.random() - 1
    return math.copysign(1.0, signed) if law == RADEMACHER else math.sqrt(3) * signed


@kernel
def advance(
    course: Course,
    block: Block,
    log: Log,
    start: float,
    stop: float,
    i: int,
    rng: np.random.Generator,
    theta: Array,
) -> None:
    """Take run i of the block from time `start` to `stop`."""
    action, x, f, df = np.empty(course.d), np.empty(3), np.empty(3), np.empty(3)
    point = int(np.searchsorted(course.grid, start, side="right"))
    for t in range(int(start) + 1, int(stop) + 1):
        stage = course.stages[block.stage[i]]
        for j in range(course.d):
            action[j] = rng.standard_normal()
        if course.isotropic:
            length = math.sqrt(inner(action, action))
            for j in range(course.d):
                action[j] /= length
        else:
            explore(theta, stage.sigma, action)
        x[0], x[1], x[2] = action[0], theta[0], inner(theta, action)
        apply(course.f, x, f)
        if course.isotropic:
            apply(course.df, x, df)
        reward = f[0] + course.noise_scale * draw_noise(course.noise_law, rng)
        descend(theta, action, reward, stage.eta, f[2], df[2] if course.isotropic else stage.slope)
        block.m[i] = theta[0]
        block.regret[i] += course.top - f[1 if course.regret_at_estimate else 0]
        if observe(course, block, i, reward):
            react(course, block, log, i, float(t), score(course, block.m[i]))
            if course.stop_at_last_level and block.finished[i]:
                return
        if t == course.grid[point]:
            record(course, block, log, i, point)
            point += 1
