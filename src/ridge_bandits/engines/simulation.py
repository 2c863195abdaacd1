"""`simulate`, `trace` and `first_passage`: SGD against fresh bandits, on any engine."""

import math
from typing import Any

import numba
import numpy as np
import pandas as pd

from ridge_bandits.engines import driver, leap, pieces, planning
from ridge_bandits.engines.course import Course
from ridge_bandits.engines.outcome import Trace
from ridge_bandits.model import sphere
from ridge_bandits.model.adaptive import adaptive_table
from ridge_bandits.model.arguments import (
    MAX_RECORDED,
    MAX_RUNS,
    Array,
    Unsuited,
    choice,
    dimension,
    entropy,
    pull_count,
    real,
    starting_correlation,
    stream,
    whole,
)
from ridge_bandits.model.links import Link, as_link
from ridge_bandits.model.moments import problem
from ridge_bandits.model.named_schedules import NAMED, named_schedule, needs_horizon
from ridge_bandits.model.native_link import address
from ridge_bandits.model.noise import LAWS, Noise, as_noise
from ridge_bandits.model.records import time_grid
from ridge_bandits.model.schedules import Schedule, as_schedule
from ridge_bandits.model.stages import Stages, stage_table

_STARTS_STREAM = 2


def _starts(m1: Any, d: int, runs: int, seed: int) -> Array:
    if np.ndim(m1) == 0:
        start = starting_correlation(m1, d)
        if start is None:
            return sphere.coordinate(d, stream(seed, _STARTS_STREAM), runs)
        return np.full(runs, start)
    if len(m1) != runs:
        raise ValueError(f"m1 must be one correlation, or one for each of the {runs} runs, not {len(m1)}")
    return np.array([real("m1", m, -1, 1) for m in m1])


def _fixed_schedule(
    schedule: Any, link: Link, d: int, noise: Noise, horizon: float | None
) -> tuple[Schedule, float]:
    if isinstance(schedule, str):
        choice("schedule, unless it is a list of stages (steps, eta, sigma),", schedule, ["adaptive", *NAMED])
        extra = {"horizon": horizon} if horizon is not None and needs_horizon(schedule) else {}
        schedule = named_schedule(schedule, link, d, noise=noise, **extra)
    schedule = as_schedule(schedule)
    if horizon is None:
        return schedule, schedule.pulls
    return schedule if schedule.watches_m else schedule.lasting(horizon), horizon


def _paced(stages: Stages, eta_factor: float) -> Stages:
    stages = stages.copy()
    stages["eta"] *= real("eta_factor", eta_factor, 0, 1e30)
    return stages


def _trace(
    stop_at_last_level: bool,
    link: str | Link,
    d: int,
    schedule: Any,
    runs: int,
    *,
    m1: Any = None,
    seed: int | None = None,
    engine: str = "auto",
    horizon: float | None = None,
    noise: float | str | Noise = 1.0,
    points: Any = 200,
    levels: Any = (),
    actions: str = "interactive",
    regret_at: str = "action",
    eta_factor: float = 1.0,
    threads: int | None = None,
) -> Trace:
    link, d, noise, seed = as_link(link), dimension(d), as_noise(noise), entropy(seed)
    runs, engine = whole("runs", runs, 1, MAX_RUNS), choice("engine", engine, planning.ENGINES)
    isotropic = choice("actions", actions, ["interactive", "isotropic"]) == "isotropic"
    at_estimate = choice("regret_at", regret_at, ["action", "estimate"]) == "estimate"
    threads = numba.config.NUMBA_NUM_THREADS if threads is None else whole("threads", threads, 1, 1024)
    levels = np.array([real("levels", level, -1, 1) for level in np.atleast_1d(levels).tolist()])
    whole("runs × levels", runs * len(levels), 0, MAX_RECORDED)
    horizon = None if horizon is None else float(pull_count("horizon", horizon))
    starts = _starts(m1, d, runs, seed)

    adaptive = isinstance(schedule, str) and schedule == "adaptive"
    if not adaptive:
        schedule, horizon = _fixed_schedule(schedule, link, d, noise, horizon)
    if horizon is None or (adaptive and isotropic):
        raise ValueError("schedule 'adaptive' needs horizon=, a number of pulls, and interactive actions")
    grid = time_grid(horizon, points, runs)
    stages = adaptive_table(link, d, noise.scale) if adaptive else stage_table(leap.merged(schedule), link)
    stages = _paced(stages, eta_factor)
    divisible = engine == "auto" and not (adaptive or isotropic or schedule.watches_m)
    if divisible and planning.cuts(stages, link, noise.scale, runs):  # merged stages are quicker to search
        cuts = planning.cuts(_paced(stage_table(schedule, link), eta_factor), link, noise.scale, runs)

        def run_piece(piece: Schedule, starts: Array, times: Array, seed: int) -> Trace:
            shared = {"noise": noise, "levels": levels, "regret_at": regret_at, "threads": threads}
            own = {"m1": starts, "points": times, "seed": seed, "eta_factor": eta_factor}
            return trace(link, d, piece, runs, **shared, **own)

        return pieces.chained(run_piece, schedule, cuts, starts, grid, seed)
    handover = planning.handover(
        engine, stages, link, d, noise.scale, runs, horizon, adaptive=adaptive, isotropic=isotropic
    )
    leaps = handover < horizon
    if leaps and adaptive and at_estimate:
        raise Unsuited("regret_at='estimate' with schedule 'adaptive' needs engine='exact'")
    if not adaptive and handover > 0:  # stages that are stepped through stay as they were given
        stages = _paced(stage_table(schedule, link), eta_factor)

    order = np.argsort(levels)
    course = Course(
        d=d,
        f=address(link.expression),
        df=address(link.slope_expression) if isotropic else 0,
        top=link.top,
        even=link.even,
        noise_law=LAWS.index(noise.law),
        noise_scale=float(noise.scale),
        stages=stages,
        adaptive=adaptive,
        isotropic=isotropic,
        regret_at_estimate=at_estimate,
        ends_with_stages=not (adaptive or schedule.watches_m),
        levels=np.append(levels[order], math.inf),
        stop_at_last_level=stop_at_last_level,
        grid=grid,
    )
    leaping = problem(link, d, noise.scale) if leaps else None
    log = driver.run(course, starts, seed, engine == "full", handover, leaping, threads)
    used = "full" if engine == "full" else "+".join(["exact"] * (handover > 0) + ["leap"] * leaps)
    m, regret, lowest, highest, sigma = log.records.transpose(1, 0, 2)
    regret += (link.best() - link.top) * grid  # the engines count it against f(1)
    return Trace(grid, m, regret, lowest, highest, sigma, log.passage[:, np.argsort(order)], used)


def trace(link: str | Link, d: int, schedule: Any = "adaptive", runs: int = 100, **options: Any) -> Trace:
    """As `simulate`, with what a thinned grid misses: running extremes, and first passages to `levels=`."""
    return _trace(False, link, d, schedule, runs, **options)


def simulate(
    link: str | Link,
    d: int,
    schedule: Any = "adaptive",
    runs: int = 100,
    m1: Any = None,
    seed: int | None = None,
    engine: str = "auto",
    **options: Any,
) -> pd.DataFrame:
    """Run SGD, and return the table `run, t, m, regret`. `table.attrs["engine"]` says which engine ran.

    schedule:  stages (steps, eta, sigma), a name such as "lemma4.2", or "adaptive".
    m1:        the starting correlation: 1/√d by default, "random" for a uniform start, or one per run.
    engine:    "full", "exact", "leap", or "auto": exact where that is affordable, leap beyond.
    horizon:   the number of pulls, if not the schedule's length. The last stage stretches to reach it.
    noise:     a standard deviation, a law's name, or a `Noise`.
    points:    how many times to record, or the times themselves.
    actions:   "isotropic" plays uniform actions, as in equation (1), and ignores σ.
    regret_at: "estimate" counts regret at θ_t instead of the played action.
    eta_factor: multiplies every learning rate, the adaptive schedule's too.
    threads:   NUMBA_NUM_THREADS by default. Results do not depend on it.
    """
    return trace(link, d, schedule, runs, m1=m1, seed=seed, engine=engine, **options).table()


def first_passage(
    levels: Any, link: str | Link, d: int, schedule: Any = "adaptive", runs: int = 100, **options: Any
) -> Array:
    """When each run first reaches a level (or each of several), or infinity. Runs stop there, which
    saves time.
    """
    passage = _trace(True, link, d, schedule, runs, levels=levels, points=2, **options).passage
    return passage if np.ndim(levels) else passage[:, 0]
