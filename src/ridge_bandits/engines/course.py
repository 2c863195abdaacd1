"""The bookkeeping that all engines share: each run's stage, its first passages and its records."""

import math
from typing import Any, NamedTuple

import numpy as np

from ridge_bandits.model.arguments import Array
from ridge_bandits.model.compiled import inlined, kernel
from ridge_bandits.model.stages import Stages, first_guess, steer

LANES = 32
BATCH = 8  # steps whose random numbers are drawn together
_REALS = [
    *["m", "regret", "lowest", "highest"],
    *["left", "trigger", "position", "surplus"],  # steps left in the stage; the score that is an event
    *["c", "sigma", "k", "value", "expected"],  # the stage's constants, with k = η σ f'(c)
    *["w", "played", "paid"],  # the exact engine's step in progress
]
# A block holds LANES runs, field by field. One record type tells LLVM that no two fields overlap.
BLOCK = np.dtype(
    [(name, np.float64, LANES) for name in _REALS]
    + [(name, np.int64, LANES) for name in ["stage", "passed", "finished"]]
    + [(name, np.uint64, LANES) for name in ["state0", "state1"]]
    + [(name, np.uint32, BATCH * LANES) for name in ["radial", "angular"]]
    + [(name, np.float32, BATCH * LANES) for name in ["x", "noise", "overlap"]],
    align=True,
)
Block = Any


def new_blocks(count: int) -> np.ndarray:
    """Zeroed blocks that start on a cache line, as a vector that straddles two is much slower to reload."""
    memory = np.zeros(count * BLOCK.itemsize + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][: count * BLOCK.itemsize].view(BLOCK)


class Course(NamedTuple):
    """What every run of one simulation has in common."""

    d: int
    f: int  # addresses of the link and its derivative
    df: int
    top: float
    even: bool
    noise_law: int
    noise_scale: float
    stages: Stages
    adaptive: bool
    isotropic: bool
    regret_at_estimate: bool
    ends_with_stages: bool  # the horizon is the stages' total length
    levels: Array  # ascending, then infinity
    stop_at_last_level: bool
    grid: Array


class Log(NamedTuple):
    """Where one block's runs are recorded."""

    records: Array  # (run, quantity, time)
    passage: Array  # (run, level)


@inlined
def score(course: Course, m: float) -> float:
    return abs(m) if course.even else m


@inlined
def _enter(course: Course, block: Block, i: int, index: int) -> None:
    stage = course.stages[index]
    block.stage[i], block.left[i], block.expected[i] = index, stage.steps, stage.expected
    block.c[i], block.sigma[i], block.value[i] = stage.c, stage.sigma, stage.value
    block.k[i] = stage.eta * stage.sigma * stage.slope


@inlined
def adapt(course: Course, block: Block, i: int) -> None:
    """Update the adaptive schedule of run i, if that is due."""
    if course.adaptive and block.left[i] <= 0:
        if block.stage[i] == 0:
            block.position[i] = first_guess(course.stages, block.surplus[i])
        else:
            response = course.stages[block.stage[i]].response
            block.position[i] = steer(block.position[i], block.surplus[i], response, len(course.stages))
        block.surplus[i] = 0.0
        _enter(course, block, i, int(block.position[i] + 0.5))


@kernel
def react(course: Course, block: Block, log: Log, i: int, t: float, reached: float) -> None:
    """Run i has used up its stage, or its score has `reached` its trigger."""
    stages, last = course.stages, len(course.stages) - 1
    while reached >= course.levels[block.passed[i]]:
        log.passage[i, block.passed[i]] = t
        block.passed[i] += 1
    if course.stop_at_last_level and block.passed[i] == len(course.levels) - 1:
        block.finished[i] = True
    adapt(course, block, i)
    while block.stage[i] < last and (block.left[i] <= 0 or reached >= stages[block.stage[i]].until):
        _enter(course, block, i, block.stage[i] + 1)
    if block.left[i] <= 0:  # the last stage goes on to the horizon
        block.left[i] = math.inf
        block.finished[i] |= course.ends_with_stages
    until = stages[block.stage[i]].until if block.stage[i] < last else math.inf
    block.trigger[i] = min(until, course.levels[block.passed[i]])


@inlined
def record(course: Course, block: Block, log: Log, i: int, point: int) -> None:
    """Write run i's state at a grid point, with its extremes since the one before."""
    now = score(course, block.m[i])
    log.records[i, 0, point], log.records[i, 1, point] = now, block.regret[i]
    log.records[i, 2, point], log.records[i, 3, point] = min(now, block.lowest[i]), max(now, block.highest[i])
    log.records[i, 4, point] = block.sigma[i]
    block.lowest[i] = block.highest[i] = now


@inlined
def observe(course: Course, block: Block, i: int, reward: float) -> bool:
    """Count one pull of run i, whose m is up to date. Says whether `react` is due."""
    now = score(course, block.m[i])
    block.lowest[i], block.highest[i] = min(block.lowest[i], now), max(block.highest[i], now)
    block.surplus[i] += reward - block.expected[i]
    block.left[i] -= 1
    return (block.left[i] <= 0) | (now >= block.trigger[i])


@kernel
def begin(course: Course, block: Block, log: Log) -> None:
    """Set up the block's runs, whose m is in place. Spare lanes keep an endless stage and no trigger."""
    for i in range(LANES):
        _enter(course, block, i, 0)
        block.lowest[i] = block.highest[i] = score(course, block.m[i])
        if i < len(log.records):
            react(course, block, log, i, 0.0, block.lowest[i])
            record(course, block, log, i, 0)
        else:
            block.left[i], block.trigger[i], block.finished[i] = math.inf, math.inf, True
