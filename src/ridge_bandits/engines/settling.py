"""SGD's burn-in from a uniform start, measured as `learners.play.burn_in` measures any learner's."""

import math
from typing import Any

import numpy as np

from ridge_bandits.engines.simulation import first_passage, trace
from ridge_bandits.model.links import Link
from ridge_bandits.model.records import held_until

_RESOLUTION = 1.02


def sgd_burn_in(
    link: str | Link,
    d: int,
    schedule: Any,
    runs: int,
    seed: int,
    limit: float,
    level: float = 0.5,
    **options: Any,
) -> dict[str, Any]:
    """Columns `pulls` and `engine`. Runs that are slower than `limit`, or than nearly all others, are
    censored.
    """
    options = {"m1": "random", "seed": seed} | options
    pilot = first_passage(
        (1 + level) / 2, link, d, schedule, 32, horizon=limit, **options | {"engine": "auto"}
    )
    horizon = math.ceil(min(limit, 4 * np.sort(pilot)[-4] + 4 * d))
    times = _RESOLUTION ** np.arange(math.log(horizon, _RESOLUTION))
    runs_traced = trace(link, d, schedule, runs, horizon=horizon, points=times, **options)
    t, dips = runs_traced.t, np.cumsum(runs_traced.lowest < level, axis=1)
    end = np.searchsorted(t, held_until(t, d))
    holds = (runs_traced.m >= level) & (end < len(t)) & (dips[:, np.minimum(end, len(t) - 1)] == dips)
    return {
        "pulls": np.where(holds.any(axis=1), t[holds.argmax(axis=1)], math.inf),
        "engine": runs_traced.engine,
    }
