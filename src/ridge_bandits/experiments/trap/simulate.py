import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.trap import Settings


def plan(s: Settings) -> Iterator[Point]:
    for horizon in s.horizons:
        stated = s.c / math.log(horizon / s.delta)
        yield Point(escapes, role="stated", link=s.link, horizon=horizon, eta=stated)
        yield Point(escapes, role="control", link=s.control_link, horizon=horizon, eta=stated)
        for eta in s.etas:
            yield Point(escapes, role="sweep", link=s.link, horizon=horizon, eta=eta)


def escapes(s: Settings, seed: int, role: str, link: str, horizon: float, eta: float) -> dict[str, Any]:
    passage = first_passage(
        s.ceiling, link, s.d, [(horizon, eta, s.sigma)], s.runs, m1=s.m1, seed=seed, engine="exact"
    )
    return {"escaped": np.isfinite(passage).astype(float)}
