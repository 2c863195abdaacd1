import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.engines.simulation import first_passage, simulate, trace
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.tuning import Settings
from ridge_bandits.model.adaptive import adaptive_table
from ridge_bandits.model.links import as_link
from ridge_bandits.model.named_schedules import named_schedule
from ridge_bandits.model.schedules import Schedule
from ridge_bandits.tuning.tune import tune

_DRAWN = 200


def plan(s: Settings) -> Iterator[Point]:
    for schedule in ["authors", "tuned", "adaptive", "its first stage, unsteered"]:
        yield Point(paths, schedule=schedule)
    for link, at in product(s.scaling_links, s.scaling_dims.pairs()):
        yield Point(scaling, link=link, **at)


def paths(s: Settings, seed: int, schedule: str) -> pd.DataFrame:
    """The first runs in full, with the η and σ in force; of the others, only where they end."""
    options: dict[str, Any] = {"seed": seed + 1, "engine": "exact"}  # not the seed that tunes
    stages: Any = "adaptive"
    if schedule == "authors":
        stages = named_schedule("authors", s.link, s.d)
    elif schedule == "tuned":
        stages = tune(s.link, s.d, s.target, s.confidence, seed, progress=False)
    else:
        options |= {"m1": "random", "horizon": s.adaptive_pulls}
        if schedule != "adaptive":
            first = adaptive_table(as_link(s.link), s.d, 1.0)[1]
            stages = Schedule([(s.adaptive_pulls, first["eta"], first["sigma"])])
    table = simulate(
        s.link, s.d, stages, s.runs // (10 if schedule == "authors" else 1), points=100, **options
    ).drop(columns="regret")
    if isinstance(stages, Schedule):
        stage = np.searchsorted(np.cumsum(stages.steps), table["t"])
        table = table.assign(eta=stages.eta[stage], sigma=stages.sigma[stage])
    return table[(table["run"] < _DRAWN) | (table["t"] == table["t"].max())]


def scaling(s: Settings, seed: int, link: str, engine: str, d: int) -> dict[str, Any]:
    """Burn-in, and regret at two horizons so long that burn-in is forgotten."""
    options: dict[str, Any] = {"m1": "random", "seed": seed, "engine": engine}
    burn_in = float(d) ** s.scaling_links[link]
    columns = {
        "pulls": first_passage(
            s.target, link, d, "adaptive", s.scaling_runs, horizon=math.ceil(1e3 * burn_in), **options
        )
    }
    if engine == "leap":
        times = [round(1e4 * (burn_in / d) ** 2) * factor for factor in (1.0, 100.0)]
        regret = trace(link, d, "adaptive", s.scaling_runs, horizon=times[1], points=times, **options).regret
        columns |= {
            "growth": regret[:, 2] / regret[:, 1],
            "constant": regret[:, 2] / (d * math.sqrt(times[1])),
        }
    return columns
