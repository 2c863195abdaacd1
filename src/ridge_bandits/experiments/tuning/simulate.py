import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.engines.simulation import first_passage, simulate, trace
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.tuning import Settings
from ridge_bandits.problem.links import as_link
from ridge_bandits.sgd.adaptive import adaptive_table
from ridge_bandits.sgd.named_schedules import named_schedule
from ridge_bandits.sgd.schedules import Schedule
from ridge_bandits.theory.paper import burn_in_integral
from ridge_bandits.tuning.tune import tune

_DRAWN = 200
_HORIZON = 200  # times the paper's integral, after which a run is censored
_CONTROL_RUNS = 32
_REGRET_RUNS = 64  # late regret varies far less than burn-in does


def plan(s: Settings) -> Iterator[Point]:
    for schedule in ["authors", "authors, compressed", "tuned", "adaptive", "unsteered"]:
        yield Point(paths, schedule=schedule)
    for link, at in product(s.scaling_links, s.scaling_dims.pairs()):
        yield Point(scaling, link=link, schedule="adaptive", **at)
    for link, d in product(s.scaling_links, s.scaling_dims.leap[-2:]):
        yield Point(scaling, link=link, schedule="unsteered", engine="leap", d=d)


def _unsteered(link: str, d: int, pulls: float) -> Schedule:
    """The adaptive schedule's first η and σ, for ever."""
    first = adaptive_table(as_link(link), d, 1.0)[1]
    return Schedule([(pulls, first["eta"], first["sigma"])])


def paths(s: Settings, seed: int, schedule: str) -> pd.DataFrame:
    """The first runs in full, with the η and σ in force; of the others, only where they end."""
    options: dict[str, Any] = {"seed": seed + 1, "engine": "exact"}  # not the seed that tunes
    stages: Any = "adaptive"
    if schedule.startswith("authors"):
        stages = named_schedule("authors", s.link, s.d)
        if schedule != "authors":  # the same course, in fewer and larger steps
            stages = Schedule.from_arrays(stages.steps / s.speedup, stages.eta * s.speedup, stages.sigma)
    elif schedule == "tuned":
        stages = tune(s.link, s.d, s.target, s.confidence, seed, m1=s.d**-0.5, progress=False)
    else:
        options |= {"m1": "random", "horizon": s.adaptive_pulls}
        if schedule == "unsteered":
            stages = _unsteered(s.link, s.d, s.adaptive_pulls)
    table = simulate(
        s.link, s.d, stages, s.runs // (1 if schedule in ("tuned", "adaptive") else 25), points=100, **options
    ).drop(columns="regret")
    if isinstance(stages, Schedule):
        stage = np.searchsorted(np.cumsum(stages.steps), table["t"])
        table = table.assign(eta=stages.eta[stage], sigma=stages.sigma[stage])
    return table[(table["run"] < _DRAWN) | (table["t"] == table["t"].max())]


def scaling(s: Settings, seed: int, link: str, schedule: str, engine: str, d: int) -> pd.DataFrame:
    """Burn-in, and regret at two horizons so long that burn-in is forgotten."""
    options: dict[str, Any] = {"m1": "random", "seed": seed, "engine": engine}
    burn_in = float(d) ** s.scaling_links[link]
    stages = schedule if schedule == "adaptive" else _unsteered(link, d, burn_in)
    problem = link, d, stages, s.scaling_runs if schedule == "adaptive" else _CONTROL_RUNS
    horizon = math.ceil(_HORIZON * burn_in_integral(link, d, s.target))
    columns = {"pulls": first_passage(s.target, *problem, horizon=horizon, **options)}
    if engine == "leap":
        times = [round(1e4 * (burn_in / d) ** 2) * factor for factor in (1.0, 100.0)]
        regret = trace(
            *problem[:3], min(problem[3], _REGRET_RUNS), horizon=times[1], points=times, **options
        ).regret
        columns |= {
            "growth": regret[:, 2] / regret[:, 1],
            "constant": regret[:, 2] / (d * math.sqrt(times[1])),
        }
    return pd.concat(map(pd.Series, columns.values()), axis=1, keys=list(columns))
