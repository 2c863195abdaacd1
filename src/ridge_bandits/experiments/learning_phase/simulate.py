import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.engines.simulation import simulate, trace
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.learning_phase import Settings
from ridge_bandits.sgd.named_schedules import SIGMA, WARM_GAP
from ridge_bandits.theory.paper import fisher_limit

_FISHER_HORIZON = 100  # times the pulls that the warm start is worth


def plan(s: Settings) -> Iterator[Point]:
    goals = [("exploration", "action"), ("regret", "action"), ("regret", "estimate")]
    for link, (schedule, regret_at), at in product(s.links, goals, s.dims.pairs()):
        yield Point(progress, link=link, schedule=schedule, regret_at=regret_at, **at)
    for link in s.links:
        yield from (Point(fisher, link=link, rate=1.0, **at) for at in s.fisher_dims.pairs())
        yield Point(fisher, link=link, rate=2.0, engine="leap", d=s.fisher_dims.leap[-1])


def fisher(s: Settings, seed: int, link: str, rate: float, engine: str, d: int) -> dict[str, Any]:
    """t·(1 - m) over its limit. The best η has d - 1 where the exploration schedule has d."""
    limit = fisher_limit(link, d, SIGMA)
    horizon = math.ceil(_FISHER_HORIZON * limit / WARM_GAP)
    runs = max(s.fisher_runs * s.fisher_dims.leap[0] // d, 64)
    options: dict[str, Any] = {"horizon": horizon, "points": 2, "eta_factor": rate * (d - 1) / d}
    ends = trace(link, d, "exploration", runs, m1=1 - WARM_GAP, seed=seed, engine=engine, **options).m[:, -1]
    return {"ratio": horizon * (1 - ends) / limit}


def progress(
    s: Settings, seed: int, link: str, schedule: str, regret_at: str, engine: str, d: int
) -> pd.DataFrame:
    horizon = s.exact_horizon if engine == "exact" else s.leap_horizon
    times = np.append(10.0 ** np.arange(2, math.log10(horizon)), min(s.exact_horizon, horizon))
    runs = simulate(
        link,
        d,
        schedule,
        s.runs,
        1 - WARM_GAP,
        seed,
        engine,
        horizon=horizon,
        points=times,
        regret_at=regret_at,
    )
    return runs[runs["t"] > 0].assign(gap=1 - runs["m"]).drop(columns="m")
