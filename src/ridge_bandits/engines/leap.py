"""Many tiny steps at once, by the angle's diffusion. It is an approximation, whose cost grows as log T."""

import math

import numpy as np

from ridge_bandits._compiler.decorators import inlined, kernel
from ridge_bandits._compiler.links import apply
from ridge_bandits._compiler.rewards import reward_of, variance_of
from ridge_bandits.engines.bookkeeping import Log, RunBlock, Setup, react, record
from ridge_bandits.engines.bridges import OVERSHOOT, crossing_share
from ridge_bandits.engines.diffusion import Lane, Motion, Move, folded, heun, local_scale, motion
from ridge_bandits.engines.draws import one_coordinate, one_gaussian, one_uniform
from ridge_bandits.engines.exact import stepped
from ridge_bandits.engines.wells import no_well, rest, well_at
from ridge_bandits.sgd.moments import LARGEST_STEP, Problem, workspace

MAX_LEAPS = 3_000_000
_DRIFT_SHARE, _NOISE_SHARE = 0.03, 0.1  # of the local scale, that one leap may cover
_RELAXATION_SHARE = 0.15
_SETTLED = 20  # relaxation times, after which a run has forgotten where it was
_RETRY = 2000  # leaps before looking again for a well


@inlined
def _too_large(here: Motion) -> bool:
    return here.step_square > 2 * LARGEST_STEP**2


@inlined
def _may_settle(here: Motion, stiffness: float, pulls: float) -> bool:
    at_rest = stiffness > 0 and here.drift**2 < here.variance * stiffness / 2
    return at_rest and pulls * stiffness > _SETTLED and not _too_large(here)


@inlined
def _longest_leap(here: Motion, stiffness: float, scale: float) -> float:
    """Over which drift and variance barely change."""
    by_drift, by_noise = _DRIFT_SHARE * scale / abs(here.drift), (_NOISE_SHARE * scale) ** 2 / here.variance
    return min(by_drift, by_noise, _RELAXATION_SHARE / abs(stiffness))


@inlined
def _until_the_guess_moves(setup: Setup, block: RunBlock, i: int, here: Motion) -> float:
    """The adaptive schedule's guess at m must not go stale within a leap."""
    stage = setup.stages[block.stage[i]]
    climb = stage.response * (setup.top - here.regret - stage.expected)
    blocked = block.position[i] == (len(setup.stages) - 1 if climb > 0 else 1)
    return min(stage.window / 8, math.inf if blocked else 1 / abs(climb))


@inlined
def _one_step(lane: Lane, angle: float) -> Move:
    """The exact engine's, where a step is too large for a diffusion."""
    setup, _, block, i, work = lane
    m, w = math.cos(angle), math.sin(angle) * one_coordinate(block, i, setup.d - 1)
    means = work[0, :2]
    means[0], means[1] = block.c[i] * m + block.sigma[i] * w, m
    apply(setup.f, means, means)
    at_action, at_estimate = means[0], means[1]
    draw = one_gaussian(block, i) if setup.rewards.gaussian_draw else 2 * one_uniform(block, i) - 1
    after = math.acos(
        stepped(m, block.k[i] * (reward_of(setup.rewards, at_action, draw) - block.value[i]), w)
    )
    regret = setup.top - (at_estimate if setup.regret_at_estimate else at_action)
    return Move(1.0, after, min(angle, after), max(angle, after), regret, 0.0)


@kernel
def _time_passages(
    setup: Setup, block: RunBlock, log: Log, i: int, t: float, angle: float, move: Move
) -> None:
    """Record when run i met each level that it passed, in a move that began at this time and angle."""
    end = t + move.pulls
    # Draw from a side stream, so that asking for a level does not change the path.
    state = block.state0[i], block.state1[i]
    block.state0[i], block.state1[i] = state[1], ~state[0]
    while math.cos(move.least) >= setup.levels[block.passed[i]]:
        met = min(math.acos(setup.levels[block.passed[i]]) - OVERSHOOT * math.sqrt(move.variance), angle)
        if met < angle:
            t += (end - t) * crossing_share(
                angle - met, angle - move.angle, move.variance * (end - t), block, i
            )
        log.passage[i, block.passed[i]] = np.ceil(t)
        block.passed[i] += 1
        angle = met
    block.state0[i], block.state1[i] = state


@inlined
def _listen(setup: Setup, block: RunBlock, i: int, move: Move) -> None:
    """Add the move's rewards to the surplus that the adaptive schedule steers by."""
    deviation = math.sqrt(variance_of(setup.rewards, setup.top - move.regret / move.pulls))
    noise = deviation * math.sqrt(move.pulls) * one_gaussian(block, i)
    block.surplus[i] += move.pulls * (setup.top - block.expected[i]) - move.regret + noise


@inlined
def _arrive(setup: Setup, block: RunBlock, log: Log, i: int, t: float, angle: float, move: Move) -> float:
    """Book a move that began at this time and angle. Returns the angle at its end."""
    reached = math.cos(move.least)
    angle = folded(setup, block, i, move.angle, angle)
    block.m[i] = math.cos(angle)
    block.regret[i] += move.regret
    block.lowest[i] = min(block.lowest[i], max(math.cos(move.greatest), 0.0 if setup.even else -1.0))
    block.highest[i] = max(block.highest[i], reached)
    block.left[i] -= move.pulls
    if block.left[i] <= 0 or reached >= block.trigger[i]:
        react(setup, block, log, i, t + move.pulls, reached)
    return angle


@kernel
def _leap_to_horizon(lane: Lane, log: Log, t: float) -> bool:
    """Says whether MAX_LEAPS were enough."""
    setup, p, block, i, _ = lane
    angle = folded(setup, block, i, max(math.acos(block.m[i]), 1e-12), 0.0)
    stage = -1  # the one that `well` belongs to
    well = no_well()
    leaps = entered_at = retry_at = 0
    for point in range(np.searchsorted(setup.grid, t, side="right"), len(setup.grid)):
        # Count down rather than up: a late stage can be shorter than the rounding error of t.
        span = math.inf if point == len(setup.grid) - 1 and setup.ends_with_stages else setup.grid[point] - t
        while span > 0 and not block.finished[i]:
            leaps += 1
            if leaps > MAX_LEAPS + 100 * (len(setup.grid) + len(setup.stages)):
                return False
            if stage != block.stage[i]:
                stage = block.stage[i]
                well = no_well()
                entered_at = retry_at = leaps
            guessing = setup.adaptive and stage > 0
            # A guess that has long sat on the table's last row stays there, like a fixed stage.
            parked = guessing and stage == len(setup.stages) - 1 and leaps > entered_at + _RETRY
            steering = guessing and not parked
            pulls = span if guessing else min(span, block.left[i])
            if pulls > _SETTLED / 2 * well.relaxation:
                move = rest(well, pulls, block, i)
            else:
                here = motion(lane, angle)
                scale = local_scale(p, block, i, angle)
                stiffness = (here.drift - motion(lane, angle + 1e-3 * scale).drift) / (1e-3 * scale)
                if not steering and leaps >= retry_at and _may_settle(here, stiffness, pulls):
                    well = well_at(lane, angle, here, stiffness, pulls)
                    retry_at = leaps + _RETRY
                    continue
                pulls = min(pulls, _longest_leap(here, stiffness, scale))
                pulls = min(pulls, _until_the_guess_moves(setup, block, i, here)) if steering else pulls
                move = _one_step(lane, angle) if _too_large(here) else heun(lane, angle, here, pulls)
            if math.cos(move.least) >= setup.levels[block.passed[i]]:
                _time_passages(setup, block, log, i, t, angle, move)
            if setup.adaptive and not parked:
                _listen(setup, block, i, move)
            if guessing:  # it is updated after every move
                block.left[i] = 0.0
            angle = _arrive(setup, block, log, i, t, angle, move)
            t, span = t + move.pulls, span - move.pulls
        t = setup.grid[point]
        record(setup, block, log, i, point)
    return True


@kernel
def advance(setup: Setup, block: RunBlock, log: Log, start: float, p: Problem) -> bool:
    """Take every run of the block from time `start` to the horizon. Says whether each got there."""
    for i in range(len(log.records)):
        if not _leap_to_horizon(Lane(setup, p, block, i, workspace(p)), log, start):
            return False
    return True
