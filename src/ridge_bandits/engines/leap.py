"""Many tiny steps at once: Heun's method on the angle's diffusion. An approximation, whose cost grows as log
T.

A leap is kept short enough that drift and variance barely change over it. A run that has settled in
a deep well of its stage is not moved at all, but drawn from the well's stationary law.
"""

import math

import numpy as np

from ridge_bandits.engines.course import Block, Course, Log, react, record, score
from ridge_bandits.engines.diffusion import Motion, motion, relaxation_time, rest, stationary_law, to_pole
from ridge_bandits.engines.draws import one_coordinate, one_gaussian, one_uniform
from ridge_bandits.engines.exact import stepped
from ridge_bandits.model.arguments import Array
from ridge_bandits.model.compiled import inlined, kernel
from ridge_bandits.model.moments import LARGEST_STEP, Problem, smooth_for, workspace
from ridge_bandits.model.native_link import apply
from ridge_bandits.model.schedules import Schedule

MAX_LEAPS = 3_000_000
DONE, TOO_MANY_LEAPS = range(2)

_DRIFT_SHARE, _NOISE_SHARE = 0.03, 0.1  # of the local scale, that one leap may cover
_RELAXATION_SHARE = 0.15
_SETTLED = 20  # relaxation times, after which a run has forgotten where it was
_OVERSHOOT = 0.5826  # Siegmund's: by this many steps' deviations, a walk lags a Brownian motion's maximum
_RETRY = 2000  # leaps before looking again for a stationary law


def merged(schedule: Schedule) -> Schedule:
    """Join neighbouring stages that share σ and whose η agree to 1%, keeping Σ η. Lemma 4.2 has d of them."""
    if len(schedule) < 1000 or schedule.watches_m:
        return schedule
    band = np.floor(100 * np.log(np.maximum(schedule.eta, 1e-300)))
    starts = np.flatnonzero(np.r_[True, (np.diff(band) != 0) | (np.diff(schedule.sigma) != 0)])
    steps = np.add.reduceat(schedule.steps, starts)
    eta = np.add.reduceat(schedule.steps * schedule.eta, starts) / steps
    return Schedule.from_arrays(steps, eta, schedule.sigma[starts])


@inlined
def _local_scale(p: Problem, block: Block, i: int, angle: float) -> float:
    """How far the angle can move before the drift may look different."""
    m, blur = math.cos(angle), 1 / math.sqrt(p.d)
    to_kink = max(smooth_for(p, block.c[i] * m), block.sigma[i] * blur, 1e-3 * blur)
    return min(to_pole(angle), max(abs(m), blur), 2 * to_kink)


@inlined
def _folded(course: Course, block: Block, i: int, angle: float, before: float) -> float:
    """Reflect into (0, π), or for an even link into (0, π/2].

    At d = 3 the diffusion can wander ever closer to a pole. So it is held a tenth of a step away, and gets no
    closer once it is within 2% of its resting angle, about √η.
    """
    resting = min(math.sqrt(course.stages[block.stage[i]].eta) * course.noise_scale, 0.1)
    floor = max(abs(block.k[i]) * course.noise_scale / 10, min(0.02 * resting, before))
    angle = min(max(math.pi - abs(math.pi - abs(angle)), floor, 1e-30), math.pi - max(floor, 1e-12))
    return to_pole(angle) if course.even else angle


@inlined
def _longest_leap(here: Motion, stiffness: float, scale: float) -> float:
    return min(
        _DRIFT_SHARE * scale / abs(here.drift),
        (_NOISE_SHARE * scale) ** 2 / here.variance,
        _RELAXATION_SHARE / abs(stiffness),
    )


@inlined
def _until_the_guess_moves(course: Course, block: Block, i: int, here: Motion) -> float:
    """The adaptive schedule's guess at m must not go stale within a leap."""
    stage = course.stages[block.stage[i]]
    climb = stage.response * (course.top - here.regret - stage.expected)
    blocked = block.position[i] == (len(course.stages) - 1 if climb > 0 else 1)
    return min(stage.window / 8, math.inf if blocked else 1 / abs(climb))


@inlined
def _bridge_reach(move: float, variance: float, pulls: float, block: Block, i: int) -> float:
    """The maximum of a walk from 0 to `move`: a Brownian bridge's, less Siegmund's correction for
    whole steps.
    """
    bridge = (move + math.sqrt(move * move - 2 * variance * pulls * math.log(one_uniform(block, i)))) / 2
    return max(bridge - _OVERSHOOT * math.sqrt(variance), move, 0.0)


@inlined
def _crossing_share(barrier: float, end: float, variance: float, block: Block, i: int) -> float:
    """The share s of a leap at which a Brownian bridge from 0 to `end` first met a barrier, given that it
    did.

    s/(1 - s) is inverse Gaussian, and is drawn by Michael, Schucany and Haas's method.
    """
    mean = barrier / max(abs(end - barrier), 1e-9 * barrier)
    y = mean * one_gaussian(block, i) ** 2 * variance / (2 * barrier**2)
    root = 1 + y + math.sqrt(y * (2 + y))
    odds = mean / root if one_uniform(block, i) * (1 + root) < root else mean * root
    return odds / (1 + odds)


@kernel
def _time_passages(
    course: Course,
    block: Block,
    log: Log,
    i: int,
    times: tuple[float, float],
    angles: tuple[float, float],
    reached: float,
    variance: float,
) -> None:
    """Record when, within a leap between two times and angles, run i met each level up to `reached`."""
    (t, end), (angle, after) = times, angles
    # Draw from a side stream, so that asking for a level does not change the path.
    state = block.state0[i], block.state1[i]
    block.state0[i], block.state1[i] = state[1], ~state[0]
    while reached >= course.levels[block.passed[i]]:
        met = min(math.acos(course.levels[block.passed[i]]) - _OVERSHOOT * math.sqrt(variance), angle)
        if met < angle:
            t += (end - t) * _crossing_share(angle - met, angle - after, variance * (end - t), block, i)
        log.passage[i, block.passed[i]], angle = np.ceil(t), met
        block.passed[i] += 1
    block.state0[i], block.state1[i] = state


@inlined
def _heun(
    course: Course, p: Problem, block: Block, i: int, angle: float, here: Motion, pulls: float, work: Array
) -> tuple[float, float, float, float]:
    """One leap: the new angle, the regret, and the least and greatest angles on the way."""
    kick = math.sqrt(pulls) * one_gaussian(block, i)
    guess = angle + here.drift * pulls + math.sqrt(here.variance) * kick
    there = motion(course, p, block, i, _folded(course, block, i, guess, angle), work)
    move = guess - angle + (there.drift - here.drift) * pulls / 2
    least = max(angle - _bridge_reach(-move, here.variance, pulls, block, i), 0.0)
    greatest = min(angle + _bridge_reach(move, here.variance, pulls, block, i), math.pi)
    return angle + move, pulls * (here.regret + there.regret) / 2, least, greatest


@inlined
def _one_step(course: Course, block: Block, i: int, angle: float, work: Array) -> tuple[float, float]:
    """Where a step is too large for a diffusion, the exact engine's: the new angle, and the regret."""
    m, w = math.cos(angle), math.sin(angle) * one_coordinate(block, i, course.d - 1)
    paid = work[0, :2]
    paid[0], paid[1] = block.c[i] * m + block.sigma[i] * w, m
    apply(course.f, paid, paid)
    g = block.k[i] * (paid[0] + course.noise_scale * one_gaussian(block, i) - block.value[i])
    return math.acos(stepped(m, g, w)), course.top - paid[1 if course.regret_at_estimate else 0]


@inlined
def _well(
    course: Course,
    p: Problem,
    block: Block,
    i: int,
    angle: float,
    here: Motion,
    stiffness: float,
    pulls: float,
    work: Array,
) -> tuple[Array, float]:
    """The stationary law around the angle, and its relaxation time. It is empty if the run may leave
    it or meet a level.
    """
    depth = 10 + math.log(max(pulls, min(block.left[i], course.grid[-1])) * stiffness)
    law = stationary_law(course, p, block, i, angle, math.sqrt(here.variance / stiffness / 2), depth, work)
    relaxation = max(1 / stiffness, relaxation_time(law, here.variance))
    if law.size and score(course, math.cos(law[0, 0])) >= block.trigger[i]:
        law = np.empty((3, 0))
    return law, relaxation


@kernel
def _leap(course: Course, block: Block, log: Log, start: float, i: int, p: Problem) -> int:
    work, grid = workspace(p), course.grid
    angle, t = _folded(course, block, i, max(math.acos(block.m[i]), 1e-12), 0.0), start
    law, law_stage, relaxation, retry_at, leaps, entered_at = np.empty((3, 0)), -1, 0.0, 0, 0, 0
    for point in range(np.searchsorted(grid, start, side="right"), len(grid)):
        # Count down rather than up: a late stage can be shorter than the rounding error of t.
        span = math.inf if point == len(grid) - 1 and course.ends_with_stages else grid[point] - t
        while span > 0 and not block.finished[i]:
            leaps += 1
            if leaps > MAX_LEAPS + 100 * (len(grid) + len(course.stages)):
                return TOO_MANY_LEAPS
            if law_stage != block.stage[i]:
                law, law_stage, retry_at, entered_at = np.empty((3, 0)), block.stage[i], 0, leaps
            # A guess that has long sat on the table's last row stays there, like a fixed stage.
            probing, on_top = course.adaptive and law_stage == 0, law_stage == len(course.stages) - 1
            steering = course.adaptive and not probing and not (on_top and leaps > entered_at + _RETRY)
            before, pulls = angle, min(span, math.inf if course.adaptive and not probing else block.left[i])
            variance = 0.0  # it times a passage within a leap
            if law.size and pulls > _SETTLED / 2 * relaxation:
                angle, regret, least, greatest = rest(law, pulls, pulls / relaxation, block, i)
            else:
                here, scale = motion(course, p, block, i, angle, work), _local_scale(p, block, i, angle)
                nudge = 1e-3 * scale
                stiffness = (here.drift - motion(course, p, block, i, angle + nudge, work).drift) / nudge
                at_rest = stiffness > 0 and here.drift**2 < here.variance * stiffness / 2
                too_large = here.step_square > 2 * LARGEST_STEP**2
                if (
                    at_rest
                    and not too_large
                    and pulls * stiffness > _SETTLED
                    and leaps >= retry_at
                    and not steering
                ):
                    law, relaxation = _well(course, p, block, i, angle, here, stiffness, pulls, work)
                    retry_at = leaps + _RETRY
                    continue
                pulls = min(pulls, _longest_leap(here, stiffness, scale))
                if steering:
                    pulls = min(pulls, _until_the_guess_moves(course, block, i, here))
                if too_large:
                    pulls = 1.0
                    angle, regret = _one_step(course, block, i, angle, work)
                    least, greatest = min(angle, before), max(angle, before)
                else:
                    angle, regret, least, greatest = _heun(course, p, block, i, angle, here, pulls, work)
                    variance = here.variance
            if math.cos(least) >= course.levels[block.passed[i]]:
                _time_passages(
                    course, block, log, i, (t, t + pulls), (before, angle), math.cos(least), variance
                )
            angle, reached = _folded(course, block, i, angle, before), math.cos(least)
            block.m[i], block.regret[i] = math.cos(angle), block.regret[i] + regret
            block.lowest[i] = min(block.lowest[i], max(math.cos(greatest), 0.0 if course.even else -1.0))
            block.highest[i] = max(block.highest[i], reached)
            t, span = t + pulls, span - pulls
            if steering or probing:
                noise = course.noise_scale * math.sqrt(pulls) * one_gaussian(block, i)
                block.surplus[i] += pulls * (course.top - block.expected[i]) - regret + noise
            block.left[i] = 0.0 if course.adaptive and not probing else block.left[i] - pulls
            if block.left[i] <= 0 or reached >= block.trigger[i]:
                react(course, block, log, i, t, reached)
        t = grid[point]
        record(course, block, log, i, point)
    return DONE


@kernel
def advance(course: Course, block: Block, log: Log, start: float, p: Problem) -> int:
    """Take every run of the block from time `start` to the horizon. Returns DONE, or why it could not."""
    for i in range(len(log.records)):
        failure = _leap(course, block, log, start, i, p)
        if failure != DONE:
            return failure
    return DONE
