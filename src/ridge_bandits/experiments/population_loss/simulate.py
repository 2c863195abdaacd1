import math
from collections.abc import Iterator
from itertools import product
from typing import Any

from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.population_loss import Settings


def plan(s: Settings) -> Iterator[Point]:
    for width, at in product([s.wide, s.narrow], s.dims.pairs()):
        yield Point(climb, width=width, **at)
    for width, d in product(s.widths_drawn, s.dims.leap):
        if width not in (s.wide, s.narrow):
            yield Point(climb, width=width, engine="leap", d=d)


def climb(s: Settings, seed: int, width: float, engine: str, d: int) -> dict[str, Any]:
    """The horizon counts in d/(η σ²), about the time that the link without a dip takes."""
    eta = s.rate / d
    stages = [(math.ceil(s.horizon * d / (eta * s.sigma**2)), eta, s.sigma)]
    return {"pulls": first_passage(s.level, s.link(width, d), d, stages, s.runs, seed=seed, engine=engine)}
