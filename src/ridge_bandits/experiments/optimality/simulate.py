import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from ridge_bandits.engines.simulation import trace
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.optimality import Settings
from ridge_bandits.model.named_schedules import WARM_GAP, named_schedule
from ridge_bandits.model.schedules import Schedule


def plan(s: Settings) -> Iterator[Point]:
    for goal, at in product(["exploration", "regret"], s.dims.pairs()):
        factors = product(s.eta_factors, s.sigma_factors) if at["engine"] == "leap" else [(1.0, 1.0)]
        for eta, sigma in factors:
            yield Point(constants, goal=goal, noise=1.0, eta_factor=eta, sigma_factor=sigma, **at)
        if at["engine"] == "leap":
            yield Point(constants, goal=goal, noise=at["d"] ** -0.5, eta_factor=1.0, sigma_factor=1.0, **at)


def constants(
    s: Settings,
    seed: int,
    goal: str,
    noise: float,
    eta_factor: float,
    sigma_factor: float,
    engine: str,
    d: int,
) -> dict[str, Any]:
    """The final gap over d²/T, or the regret over d√T. T = 100 d³, so that d and T/d² grow together."""
    horizon = 100 * d**3
    base = named_schedule(goal, s.link, d, horizon=horizon)
    if goal == "regret":  # with less noise, as in the control, regret is best kept down by exploring less
        sigma_factor, eta_factor = sigma_factor * math.sqrt(noise), eta_factor / noise
    schedule = Schedule.from_arrays(
        base.steps, base.eta * eta_factor, np.minimum(base.sigma * sigma_factor, 0.95)
    )
    runs = trace(
        s.link,
        d,
        schedule,
        s.runs,
        m1=1 - WARM_GAP * noise**2,
        seed=seed,
        engine=engine,
        noise=noise,
        points=2,
    )
    gap, regret = 1 - runs.m[:, -1], runs.regret[:, -1]
    return {"constant": gap * horizon / d**2 if goal == "exploration" else regret / (d * math.sqrt(horizon))}
