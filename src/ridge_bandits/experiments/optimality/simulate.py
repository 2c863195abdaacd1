import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from ridge_bandits.engines.simulation import trace
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.optimality import Settings
from ridge_bandits.sgd.named_schedules import WARM_GAP, named_schedule
from ridge_bandits.sgd.schedules import Schedule

_THEOREMS_DECAYS = {"exploration": (1.0, 0.0), "regret": (0.5, 0.5)}
_SHAPE = ["eta_decay", "sigma_decay", "eta_factor", "sigma_factor"]
_STAGE_GROWTH = 2**0.5
_HORIZONS = [10, 1000]  # times d³, so that d and T/d² grow together


def plan(s: Settings) -> Iterator[Point]:
    for goal, decays in _THEOREMS_DECAYS.items():
        theorems = dict(zip(_SHAPE, (*decays, 1.0, 1.0), strict=True))
        shapes = {*product(s.eta_decays, s.sigma_decays, s.eta_factors, [1.0])}
        shapes |= {(*decays, *factors) for factors in product(s.eta_factors, s.sigma_factors)}
        for d, engine in product(s.dims.exact, ["exact", "leap"]):
            yield Point(constants, goal=goal, role="compared", engine=engine, d=d, **theorems)
        for d in (d for d in s.dims.leap if d not in s.dims.exact):
            yield Point(constants, goal=goal, role="quiet", engine="leap", d=d, **theorems)
            for shape in sorted(shapes):
                labels = dict(zip(_SHAPE, shape, strict=True))
                yield Point(constants, goal=goal, role="real", engine="leap", d=d, **labels)


def _schedule(
    theorems: Schedule,
    goal: str,
    eta_decay: float,
    sigma_decay: float,
    eta_factor: float,
    sigma_factor: float,
) -> Schedule:
    """It starts as the theorem's does, times the factors, and on the same clock, but decays as it likes."""
    aged = (theorems.eta[0] / theorems.eta[-1]) ** (1 / _THEOREMS_DECAYS[goal][0])
    start = theorems.pulls / (aged - 1)
    edges = _STAGE_GROWTH ** np.arange(math.log(aged, _STAGE_GROWTH) + 1)
    age = (edges[1:] + edges[:-1]) / 2
    eta = eta_factor * theorems.eta[0] * age**-eta_decay
    sigma = np.minimum(sigma_factor * theorems.sigma[0] * age ** (-sigma_decay / 2), 0.95)
    return Schedule.from_arrays(start * np.diff(edges), eta, sigma).lasting(theorems.pulls)


def constants(
    s: Settings, seed: int, goal: str, role: str, engine: str, d: int, **shape: float
) -> pd.DataFrame:
    """The gap over d²/T, or the regret over d√T."""
    noise = d**-0.5 if role == "quiet" else 1.0
    if goal == "regret":  # with less noise, regret is best kept down by exploring less
        shape["sigma_factor"] *= math.sqrt(noise)
        shape["eta_factor"] /= noise
    horizons = _HORIZONS[:1] if role == "compared" else _HORIZONS
    t = np.multiply(horizons, float(d) ** 3)
    runs = trace(
        s.link,
        d,
        _schedule(named_schedule(goal, s.link, d, horizon=t[-1]), goal, **shape),
        s.compared_runs if role == "compared" else s.runs,
        m1=1 - WARM_GAP * noise**2,
        seed=seed,
        engine=engine,
        noise=noise,
        points=t,
    )
    found = (1 - runs.m[:, 1:]) * t / d**2 if goal == "exploration" else runs.regret[:, 1:] / (d * np.sqrt(t))
    return pd.DataFrame(found, columns=horizons).melt(var_name="horizon", value_name="constant").astype(float)
