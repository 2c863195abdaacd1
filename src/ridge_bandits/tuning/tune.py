"""`tune`: the shortest schedule that we can find for a goal, with its promise checked on fresh runs."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import betaincinv
from tqdm import tqdm

from ridge_bandits._support import Unsuited, check, stream
from ridge_bandits.engines.simulation import trace
from ridge_bandits.problem.links import GRID, Link, as_link
from ridge_bandits.problem.noise import ADDITIVE, Noise, as_noise
from ridge_bandits.sgd.moments import LARGEST_STEP
from ridge_bandits.sgd.schedules import Schedule
from ridge_bandits.tuning.chain import Chain
from ridge_bandits.tuning.search import Search

MAX_TARGET, MAX_CONFIDENCE = 1 - 1e-9, 0.9999
_LONGEST_EXACT = 1e5  # pulls; beyond them the leap engine is the faster
_LARGEST_K = 0.3  # beyond it the chain is a poor guide
_CHEAP = 6e8  # run-steps: about a second
_CALIBRATION_LEAPS, _CHECK_LEAPS = 3e7, 2e7  # the most in one set of runs: about ten seconds
_MOST_RUNS = 12_000  # unless they are cheap, or the confidence needs more
_MOST_EFFORT = 10.0  # the chain is never this far off, unless the goal is out of reach
_MARGIN = 3.5  # standard errors above the confidence, at which the check on fresh runs rarely fails

Successes = Callable[[float, int], int]  # of a schedule with that much more effort, in that many fresh runs


def _aim(confidence: float, runs: int) -> float:
    return confidence + _MARGIN * math.sqrt(confidence * (1 - confidence) / runs)


def _with_effort(schedule: Schedule, effort: float) -> Schedule:
    """Longer stages, and if need be gentler ones: length alone cannot get below a stage's noise floor."""
    whole, fraction = np.divmod(schedule.steps * effort, 1)
    steps = whole + np.diff(np.ceil(np.cumsum(fraction)), prepend=0)  # rounding each up would waste pulls
    kept = steps > 0
    return Schedule.from_arrays(steps[kept], schedule.eta[kept] / max(effort, 1) ** 0.3, schedule.sigma[kept])


def _calibrate(successes: Successes, aim: float, runs: int) -> float:
    """Bisect on the effort. Each trial stops as soon as it is clearly on one side of the aim."""
    low, high = 0.0, math.inf
    effort, stride = 1.0, 1.1
    while high > 1.002 * low and 1e-2 < effort < _MOST_EFFORT:
        won = tried = 0
        for batch in (runs // 32, runs // 8, runs // 4, runs * 5 // 8):
            won, tried = won + successes(effort, batch), tried + batch
            surplus = (won - aim * tried) / math.sqrt(tried * aim * (1 - aim))
            if abs(surplus) > 2.5:
                break
        if abs(surplus) < 1.2:
            return effort
        low, high = (low, effort) if surplus > 0 else (effort, high)
        effort = low * stride if high == math.inf else high / stride if low == 0 else math.sqrt(low * high)
        stride = min(stride**1.5, 4)
    return min(high, _MOST_EFFORT)


def _verify(successes: Successes, effort: float, confidence: float, runs: int, level: float) -> float:
    """Add effort until fresh runs put this quantile of the success rate above the confidence."""
    for attempt in range(6):
        won = successes(effort, runs)
        if won and betaincinv(won, runs - won + 1, level) >= confidence:
            return effort
        effort *= 1 + 0.01 * 2**attempt
    raise Unsuited(
        f"confidence {confidence:g} is out of reach: the best schedule found succeeds in {won / runs:.1%} "
        "of runs"
    )


def _shorten(search: Search, aim: float, noise: Noise, tick: Callable[[], object]) -> float:
    """Optimise on the chain. Returns the leaps that one real run will take: 0 if it is to be stepped."""
    residual = math.hypot(np.ptp(search.chain.link(GRID[GRID >= 0])), noise.jump)
    search.shorten(1 - aim, _LARGEST_K / max(noise.jump, residual / 10), tick)
    if search.schedule().pulls <= _LONGEST_EXACT:
        return 0
    if search.largest_k > (leaps_limit := 0.9 * LARGEST_STEP / residual):
        search.shorten(1 - aim, leaps_limit, tick)
    return search.leaps_per_run(residual)


def _least_effort(successes: Successes, confidence: float, runs: int, leaps: float) -> float:
    if leaps * min(runs, _MOST_RUNS) > _CALIBRATION_LEAPS:
        # Waiting for a rare escape is slow to simulate, and it is where the chain is at its best.
        # So trust the chain, unless the runs that we can afford refute it.
        return _verify(successes, 1.0, confidence, max(100, int(_CHECK_LEAPS / leaps)), level=0.9)
    effort = _calibrate(successes, _aim(confidence, runs), runs)
    return _verify(successes, effort, confidence, runs, level=0.025)


def _require_goal(name: str, value: float, most: float) -> None:
    if not 0 < check.real(name, value, -math.inf) <= most:
        raise ValueError(f"{name} must be above 0 and at most {most:.10g}, not {value!r}: 1 is out of reach")


def tune(
    link: str | Link,
    d: int,
    target: float = 0.9,
    confidence: float = 0.95,
    seed: int | None = None,
    *,
    m1: float | str | None = None,
    noise: float | str | Noise = 1.0,
    progress: bool = True,
) -> Schedule:
    """A short schedule that ends with m ≥ target in at least the share `confidence` of runs.

    `m1` is the starting correlation. By default the start is uniform, as a learner's is.
    """
    link = as_link(link)
    d = check.dimension(d)
    noise = as_noise(noise, link)
    seeds = stream(check.seed(seed))
    _require_goal("target", target, MAX_TARGET)
    _require_goal("confidence", confidence, MAX_CONFIDENCE)
    m1 = "random" if m1 is None else m1
    start = check.starting_correlation(m1, d)
    if start is not None and link.score(start) >= target:
        return Schedule([(1, 0, 0)])

    runs = math.ceil(max(min(300 / min(1 - confidence, 0.1), _MOST_RUNS), 60 / (1 - confidence)))
    lowest = max(link.score(start or 0), min(d**-0.5, 0.4))
    with tqdm(desc="tune: optimising", unit=" trials", disable=not progress, leave=False) as bar:
        search = Search(Chain(link, d, noise, start, target), lowest, target)
        leaps = _shorten(search, _aim(confidence, runs), noise, bar.update)
        schedule = search.schedule()
        engine = "exact" if not leaps else "leap" if noise.law in ADDITIVE else "auto"

        def successes(effort: float, count: int) -> int:
            trial = _with_effort(schedule, effort)
            fresh = int(seeds.integers(2**63))
            found = trace(link, d, trial, count, m1=m1, seed=fresh, engine=engine, noise=noise, points=2)
            won = int((found.m[:, -1] >= target).sum())
            bar.set_description(f"tune: {trial.pulls:.4g} pulls succeed in {won / count:.1%}", refresh=False)
            bar.update()
            return won

        runs = max(runs, min(10 * runs, int(_CHEAP / schedule.pulls)))  # more runs need less margin
        return _with_effort(schedule, _least_effort(successes, confidence, runs, leaps))
