"""SGD reduced to the correlation m. It has the full engine's law, at a cost that does not depend on d.

With w = <θ*, Z> = √(1 - m²)·X, the played action has correlation c·m + σ·w, and

    g = η σ f'(c)·(reward - f(c)),        m' = (m + g·w) / √(1 + g²).

Every inner loop runs across a block of runs, which LLVM turns into SIMD instructions.
"""

import math

import numpy as np

from ridge_bandits._compiler.decorators import inlined, kernel
from ridge_bandits._compiler.links import apply
from ridge_bandits._compiler.rewards import reward_of
from ridge_bandits.engines import bookkeeping as book, draws
from ridge_bandits.engines.bookkeeping import BATCH, LANES, Log, RunBlock, Setup


@inlined
def stepped(m: float, g: float, w: float) -> float:
    return min(max((m + g * w) / math.sqrt(1 + g * g), -1.0), 1.0)


@inlined
def _isotropic_constants(setup: Setup, block: RunBlock, row: int) -> None:
    """A uniform action is equation (2) with a fresh c = <θ, a>, of either sign, at every step."""
    for i in range(LANES):
        block.c[i] = block.overlap[row + i]
    apply(setup.f, block.c, block.value)
    apply(setup.df, block.c, block.k)
    for i in range(LANES):
        block.sigma[i] = math.sqrt(max(1 - block.c[i] ** 2, 0.0))
        block.k[i] *= setup.stages[block.stage[i]].eta * block.sigma[i]


@inlined
def _draw_batch(setup: Setup, block: RunBlock) -> None:
    draws.coordinates(block, setup.d - 1, block.x)
    draws.noise(block, setup.rewards.gaussian_draw, block.noise)
    if setup.isotropic:
        draws.coordinates(block, setup.d, block.overlap)


@inlined
def _step(setup: Setup, block: RunBlock, t: int) -> int:
    """One pull in every lane. Returns how many lanes have an event."""
    row = (t - 1) % BATCH * LANES
    if row == 0:
        _draw_batch(setup, block)
    if setup.isotropic:
        _isotropic_constants(setup, block, row)
    for i in range(LANES):
        block.w[i] = math.sqrt(max(1 - block.m[i] ** 2, 0.0)) * block.x[row + i]
        block.played[i] = block.c[i] * block.m[i] + block.sigma[i] * block.w[i]
    apply(setup.f, block.played, block.paid)
    if setup.regret_at_estimate:
        apply(setup.f, block.m, block.played)
    events = 0
    for i in range(LANES):
        reward = reward_of(setup.rewards, block.paid[i], block.noise[row + i])
        g = block.k[i] * (reward - block.value[i])
        block.m[i] = stepped(block.m[i], g, block.w[i])
        at_action, at_estimate = block.paid[i], block.played[i]
        block.regret[i] += setup.top - (at_estimate if setup.regret_at_estimate else at_action)
        events += book.observe(setup, block, i, reward)
    return events


@kernel
def advance(setup: Setup, block: RunBlock, log: Log, start: float, stop: float) -> None:
    """Take every run of the block from time `start` to `stop`."""
    point = int(np.searchsorted(setup.grid, start, side="right"))
    for t in range(int(start) + 1, int(stop) + 1):
        if _step(setup, block, t):
            book.attend(setup, block, log, float(t))
            if setup.stop_at_last_level and block.finished.all():
                return
        if t == setup.grid[point]:
            for i in range(len(log.records)):
                book.record(setup, block, log, i, point)
            point += 1
