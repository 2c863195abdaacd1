from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.engines.simulation import simulate, trace
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.trajectory import Settings
from ridge_bandits.sgd.schedules import Schedule


def plan(s: Settings) -> Iterator[Point]:
    yield Point(paths)
    yield Point(outcomes, eta=s.eta)
    yield Point(outcomes, eta=s.eta * s.control_eta_factor)


def _schedule(s: Settings, eta: float) -> Schedule:
    return Schedule([(s.horizon, eta, s.sigma_before, s.switch_at), (1, eta, s.sigma_after)])


def paths(s: Settings, seed: int) -> pd.DataFrame:
    times = np.linspace(0, s.horizon, 401)
    return simulate(
        s.link,
        s.d,
        _schedule(s, s.eta),
        s.runs_drawn,
        seed=seed,
        engine="exact",
        horizon=s.horizon,
        points=times,
    )


def outcomes(s: Settings, seed: int, eta: float) -> dict[str, Any]:
    runs = trace(
        s.link,
        s.d,
        _schedule(s, eta),
        s.runs,
        seed=seed,
        engine="exact",
        horizon=s.horizon,
        points=[s.horizon / 2],
        levels=[s.switch_at],
    )
    return {"final_m": runs.m[:, -1], "halfway_m": runs.m[:, 1], "switch": runs.passage[:, 0]}
