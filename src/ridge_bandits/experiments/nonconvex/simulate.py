import math
from collections.abc import Iterator
from typing import Any

from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.nonconvex import Settings
from ridge_bandits.sgd.named_schedules import SIGMA


def plan(s: Settings) -> Iterator[Point]:
    for schedule in ["σ² = γ₀", "adaptive"]:
        for plateau in s.plateau_slopes:
            yield Point(passage, schedule=schedule, plateau=plateau, engine="leap", d=s.d)
        for engine in ["exact", "leap"]:
            yield Point(passage, schedule=schedule, plateau=s.plateau_slopes[-1], engine=engine, d=s.exact_d)


def passage(s: Settings, seed: int, schedule: str, plateau: float, engine: str, d: int) -> dict[str, Any]:
    """The paper's σ is given the learning rate that climbs the plateau fastest."""
    horizon = math.ceil(200 * (d / plateau) ** 2)
    stages = "adaptive" if schedule == "adaptive" else [(horizon, plateau / d, SIGMA)]
    return {
        "pulls": first_passage(
            s.level, s.link_with(plateau), d, stages, s.runs, seed=seed, engine=engine, horizon=horizon
        )
    }
