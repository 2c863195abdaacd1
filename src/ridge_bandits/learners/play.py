"""Play any learner against fresh bandits."""

import inspect
import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from ridge_bandits.learners.bandit import Bandit
from ridge_bandits.learners.burn_in import MEASURES
from ridge_bandits.learners.protocol import Factory, Player
from ridge_bandits.model.arguments import (
    MAX_PULLS,
    MAX_RUNS,
    MAX_VECTOR_D,
    Array,
    choice,
    dimension,
    entropy,
    pull_count,
    real,
    whole,
)
from ridge_bandits.model.links import Link, as_link
from ridge_bandits.model.noise import Noise, as_noise
from ridge_bandits.model.records import tidy, time_grid


def _told_the_noise(factory: Factory, noise: Noise) -> Factory:
    """If it has a parameter `noise`, and `functools.partial` has not set it."""
    if "noise" in inspect.signature(factory).parameters and "noise" not in getattr(factory, "keywords", {}):
        return partial(factory, noise=noise.scale)
    return factory


def games(
    factory: Factory,
    link: str | Link,
    d: int,
    runs: int,
    seed: int | None = None,
    *,
    noise: float | str | Noise = 1.0,
    m1: float | None = None,
    radius: float = 1.0,
) -> Iterator[tuple[Bandit, Player]]:
    """A bandit and its learner for each run. Run i is the same whatever the number of runs."""
    if not callable(factory):
        raise ValueError(f"factory must be a class or function that takes link, d and seed, not {factory!r}")
    link, d, noise, seed = as_link(link), dimension(d, MAX_VECTOR_D), as_noise(noise), entropy(seed)
    radius, m1 = real("radius", radius, 0, 1), None if m1 is None else real("m1", m1, -1, 1)
    factory = _told_the_noise(factory, noise)
    for run in tqdm(range(whole("runs", runs, 1, MAX_RUNS)), unit="run", delay=5, leave=False):
        bandit = Bandit(link, d, seed, run, noise, radius)
        yield bandit, bandit.admit(factory, m1)


def _limit(max_rounds: int | None) -> float:
    return math.inf if max_rounds is None else whole("max_rounds", max_rounds, 1, MAX_PULLS)


def _record(
    bandit: Bandit, learner: Player, grid: Array, max_rounds: float
) -> tuple[list[float], list[float]]:
    times = [*map(int, grid), math.inf]
    m: list[float] = []
    regret: list[float] = []
    total = t = pulls = 0.0
    for t, pulls, rate, _ in bandit.rounds(learner, grid[-1], max_rounds):
        while times[len(m)] < t + pulls:
            regret.append(total + rate * (times[len(m)] - t))
            m.append(bandit.correlation(learner))
        total += rate * pulls
    if t + pulls == times[len(m)]:
        m, regret = [*m, bandit.correlation(learner)], [*regret, total]
    unreached = [math.nan] * (len(grid) - len(m))
    return m + unreached, regret + unreached


def play(
    factory: Factory,
    link: str | Link,
    d: int,
    horizon: float,
    runs: int = 1,
    seed: int | None = None,
    *,
    points: Any = 200,
    max_rounds: int | None = None,
    **setting: Any,
) -> pd.DataFrame:
    """The table `run, t, m, regret` of one learner per run, each built by `factory(link=, d=, seed=)`.

    `setting` may hold `noise`, whose deviation a factory is told if it takes `noise`; `m1`, to hand the
    learner a `start` of that correlation; and `radius`, the norm of θ*. A run that has used `max_rounds`
    batches stops, and its later rows are NaN.
    """
    horizon, runs = pull_count("horizon", horizon), whole("runs", runs, 1, MAX_RUNS)
    grid = time_grid(float(horizon), points, runs)
    m, regret = np.empty((2, runs, len(grid)))
    for run, game in enumerate(games(factory, link, d, runs, seed, **setting)):
        m[run], regret[run] = _record(*game, grid, _limit(max_rounds))
    return tidy(grid, m=m, regret=regret)


def burn_in(
    factory: Factory,
    link: str | Link,
    d: int,
    horizon: float,
    runs: int = 1,
    seed: int | None = None,
    *,
    level: float = 0.5,
    measure: str = "estimate",
    max_rounds: int | None = None,
    **setting: Any,
) -> Array:
    """For each run, the first time t from which its score stays at `level` or above until 1.5·t + d. It is
    infinity if the horizon comes first.

    With `measure="estimate"` the score is the estimate's correlation. With "actions" it is the median
    correlation of the last tenth of the pulls, which is what regret depends on.
    """
    level, horizon = real("level", level, -1, 1), pull_count("horizon", horizon)
    settles = MEASURES[choice("measure", measure, MEASURES)]
    found = [
        settles(bandit, learner, bandit.rounds(learner, horizon, _limit(max_rounds)), level)
        for bandit, learner in games(factory, link, d, runs, seed, **setting)
    ]
    return np.array(found, dtype=float)
