import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from ridge_bandits.engines.simulation import simulate
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.learning_phase import Settings
from ridge_bandits.sgd.named_schedules import WARM_GAP


def plan(s: Settings) -> Iterator[Point]:
    goals = [("exploration", "action"), ("regret", "action"), ("regret", "estimate")]
    for link, (schedule, regret_at), at in product(s.links, goals, s.dims.pairs()):
        yield Point(progress, link=link, schedule=schedule, regret_at=regret_at, **at)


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
