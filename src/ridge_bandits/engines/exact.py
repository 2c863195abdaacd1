"""SGD reduced to the correlation m. It has the full engine's law, at a cost that does not depend on d.

With w = <θ*, Z> = √(1 - m²)·X, the played action has correlation c·m + σ·w, and

    g = η σ f'(c)·(reward - f(c)),        m' = (m + g·w) / √(1 + g²).

Every inner loop runs across a block of runs, which LLVM turns into SIMD instructions.
"""

import math

import numpy as np

from ridge_bandits.engines import draws
from ridge_bandits.engines.course import (
    BATCH,
    LANES,
    Block,
    Course,
    Log,
    adapt,
    observe,
    react,
    record,
    score,
)
from ridge_bandits.model.compiled import inlined, kernel
from ridge_bandits.model.native_link import apply


@inlined
def stepped(m: float, g: float, w: float) -> float:
    return min(max((m + g * w) / math.sqrt(1 + g * g), -1.0), 1.0)


@inlined
def _isotropic_constants(course: Course, block: Block, row: int) -> None:
    """A uniform action is equation (2) with a fresh c = <θ, a>, of either sign, at every step."""
    for i in range(LANES):
        block.c[i] = block.overlap[row + i]
    apply(course.f, block.c, block.value)
    apply(course.df, block.c, block.k)
    for i in range(LANES):
        block.sigma[i] = math.sqrt(max(1 - block.c[i] ** 2, 0.0))
        block.k[i] *= course.stages[block.stage[i]].eta * block.sigma[i]


@inlined
def _draw_batch(course: Course, block: Block) -> None:
    draws.coordinates(block, course.d - 1, block.x)
    draws.noise(block, course.noise_law, block.noise)
    if course.isotropic:
        draws.coordinates(block, course.d, block.overlap)


@inlined
def _step(course: Course, block: Block, t: int) -> int:
    """One pull in every lane. Returns how many lanes have an event."""
    row = (t - 1) % BATCH * LANES
    if row == 0:
        _draw_batch(course, block)
    if course.isotropic:
        _isotropic_constants(course, block, row)
    for i in range(LANES):
        block.w[i] = math.sqrt(max(1 - block.m[i] ** 2, 0.0)) * block.x[row + i]
        block.played[i] = block.c[i] * block.m[i] + block.sigma[i] * block.w[i]
    apply(course.f, block.played, block.paid)
    if course.regret_at_estimate:
        apply(course.f, block.m, block.played)
    events = 0
    for i in range(LANES):
        reward = block.paid[i] + course.noise_scale * block.noise[row + i]
        g = block.k[i] * (reward - block.value[i])
        block.m[i] = stepped(block.m[i], g, block.w[i])
        at_action, at_estimate = block.paid[i], block.played[i]
        block.regret[i] += course.top - (at_estimate if course.regret_at_estimate else at_action)
        events += observe(course, block, i, reward)
    return events


@kernel
def advance(course: Course, block: Block, log: Log, start: float, stop: float) -> None:
    """Take every run of the block from time `start` to `stop`."""
    point = int(np.searchsorted(course.grid, start, side="right"))
    for t in range(int(start) + 1, int(stop) + 1):
        if _step(course, block, t):
            for i in range(len(log.records)):
                now = score(course, block.m[i])
                adapt(course, block, i)
                if block.left[i] <= 0 or now >= block.trigger[i]:
                    react(course, block, log, i, float(t), now)
            if course.stop_at_last_level and block.finished.all():
                return
        if t == course.grid[point]:
            for i in range(len(log.records)):
                record(course, block, log, i, point)
            point += 1
