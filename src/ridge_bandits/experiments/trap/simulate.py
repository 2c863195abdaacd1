import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.trap import Settings

_CONTROL_DISTANCES = 2.0 ** np.arange(-4, 1)  # that the drift alone covers, as a share of the way out


def plan(s: Settings) -> Iterator[Point]:
    for horizon in s.horizons:
        stated = s.c / math.log(horizon / s.delta)
        yield Point(escapes, role="stated", link=s.link, horizon=horizon, eta=stated)
        yield Point(escapes, role="control", link=s.control_link, horizon=horizon, eta=stated)
        for eta in s.etas:
            yield Point(escapes, role="sweep", link=s.link, horizon=horizon, eta=eta)
    for horizon in s.threshold_horizons:
        for c in s.threshold_cs:
            yield Point(
                escapes, role="threshold", link=s.link, horizon=horizon, eta=c / math.log(horizon / s.delta)
            )
    for horizon, distance in product(np.array([1, 4]) * s.threshold_horizons[0], _CONTROL_DISTANCES):
        eta = distance * (s.ceiling - s.m1) * s.d / (s.sigma**2 * horizon)
        yield Point(escapes, role="no threshold", link=s.control_link, horizon=float(horizon), eta=float(eta))


def escapes(s: Settings, seed: int, role: str, link: str, horizon: float, eta: float) -> dict[str, Any]:
    runs = (
        round(s.threshold_runs * min(s.threshold_horizons[-1] / horizon, 8))
        if role == "threshold"
        else s.runs
    )
    passage = first_passage(
        s.ceiling, link, s.d, [(horizon, eta, s.sigma)], runs, m1=s.m1, seed=seed, engine="exact"
    )
    return {"escaped": np.isfinite(passage).astype(float)}
