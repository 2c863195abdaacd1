import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any

import numpy as np

from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.nonconvex import SHAPES, Settings
from ridge_bandits.problem.links import as_link
from ridge_bandits.sgd.named_schedules import SIGMA
from ridge_bandits.theory.paper import drift

_FOR_EVER = 1e30  # steps, in a stage that ends when m reaches a level
_CROSSING_RUNS = 32  # where the engines are not compared
_WINDOW_OVERLAP = 2  # times `exact_d`, so that a run starts below the window


def plan(s: Settings) -> Iterator[Point]:
    for schedule in ["σ² = γ₀", "adaptive"]:
        for plateau in s.plateau_slopes:
            yield Point(passage, schedule=schedule, plateau=plateau, engine="leap", d=s.d)
        for engine in ["exact", "leap"]:
            yield Point(passage, schedule=schedule, plateau=s.plateau_slopes[-1], engine=engine, d=s.exact_d)
    for plateau in s.plateau_slopes:
        yield _crossing_point(SHAPES[1], None, plateau, "leap", s.d)
        for shape, cosine in product(SHAPES, s.cosines):
            yield _crossing_point(shape, cosine, plateau, "leap", s.d)
    for engine in ["exact", "leap"]:
        yield _crossing_point(SHAPES[1], None, s.plateau_slopes[-1], engine, _WINDOW_OVERLAP * s.exact_d)


def _crossing_point(shape: str, cosine: float | None, plateau: float, engine: str, d: int) -> Point:
    """With no cosine, σ is the adaptive schedule's."""
    schedule = "adaptive" if cosine is None else "fixed σ"
    return Point(
        crossing, shape=shape, schedule=schedule, cosine=cosine or 0.0, plateau=plateau, engine=engine, d=d
    )


def _best_rates(link: str, d: int, cosine: float, level: float) -> list[tuple[float, ...]]:
    """Stages with one σ, and the η that climbs fastest at the true m. No learner with that σ is told more."""
    sigma, m = math.sqrt(1 - cosine**2), np.geomspace(d**-0.5, level, 100)
    gain = sigma * float(as_link(link).derivative(cosine))
    eta = np.array([drift(link, d, x, sigma) for x in m]) / (m * gain**2)
    return [(_FOR_EVER, min(pair), sigma, until) for pair, until in zip(pairwise(eta), m[1:], strict=True)]


def crossing(
    s: Settings, seed: int, shape: str, schedule: str, cosine: float, plateau: float, engine: str, d: int
) -> dict[str, Any]:
    """The pulls from the window's end to the level. Below the window, every learner pays for the plateau."""
    link, horizon = s.link_with(plateau, shape), math.ceil(200 * (d / plateau) ** 2)
    stages = "adaptive" if schedule == "adaptive" else _best_rates(link, d, cosine, s.level)
    options: dict[str, Any] = {"seed": seed, "engine": engine, "horizon": horizon}
    runs = _CROSSING_RUNS if d == s.d else s.runs
    left, arrived = first_passage([s.window_end, s.level], link, d, stages, runs, **options).T
    return {"pulls": arrived - np.minimum(left, horizon)}


def passage(s: Settings, seed: int, schedule: str, plateau: float, engine: str, d: int) -> dict[str, Any]:
    """The paper's σ is given the learning rate that climbs the plateau fastest."""
    horizon = math.ceil(200 * (d / plateau) ** 2)
    stages = "adaptive" if schedule == "adaptive" else [(horizon, plateau / d, SIGMA)]
    return {
        "pulls": first_passage(
            s.level, s.link_with(plateau), d, stages, s.runs, seed=seed, engine=engine, horizon=horizon
        )
    }
