import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.evidence.settings import Reach
from ridge_bandits.experiments.published_bounds import Settings, power_link
from ridge_bandits.experiments.trajectory_bound.simulate import first_arrival, first_moment
from ridge_bandits.problem.links import as_link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.rules.link_free import LinkFreeSGD
from ridge_bandits.sgd.named_schedules import SIGMA
from ridge_bandits.theory.talk import upper_integral

_FIRST_LEVEL, _LEVELS = 4, 8  # the first is this over √d, clear of a lucky start
_HORIZON = 300  # times the upper integral
_LINEAR_HORIZON = 3  # times d²


def plan(s: Settings) -> Iterator[Point]:
    for p, overlap in s.powers.items():
        for at in Reach(exact=[overlap], leap=[overlap, *s.dims]).pairs():
            yield Point(path, p=float(p), role="real" if at["d"] in s.dims else "compared", **at)
        yield from (Point(path, p=float(p), role="quiet", engine="leap", d=d) for d in s.dims)
    yield from (Point(path, p=1.0, role="constant rate", engine="leap", d=d) for d in s.dims)
    for learner, factor, d in product(
        ["adaptive SGD", "link-free SGD", "uniform actions"], s.linear_factors, s.linear_dims
    ):
        yield Point(linear, role="real", learner=learner, factor=factor, d=d)
    yield from (Point(linear, role="quiet", learner="link-free SGD", factor=1.0, d=d) for d in s.linear_dims)


def path(s: Settings, seed: int, p: float, role: str, engine: str, d: int) -> dict[str, Any]:
    """When each run first reaches each level. In the quiet world the noise has variance 1/√d."""
    link, runs = power_link(p), s.compared_runs if role == "compared" else s.runs
    levels = (
        np.geomspace(_FIRST_LEVEL / math.sqrt(d), 0.5, _LEVELS) if role != "compared" else np.array([0.5])
    )
    horizon = math.ceil(_HORIZON * upper_integral(link, d))
    schedule = [(horizon, 1 / d, SIGMA)] if role == "constant rate" else "adaptive"
    options: dict[str, Any] = {"seed": seed, "engine": engine, "noise": d**-0.25 if role == "quiet" else 1.0}
    pulls = first_passage(levels, link, d, schedule, runs, m1="random", horizon=horizon, **options)
    return {
        "run": np.repeat(np.arange(runs), len(levels)),
        "level": np.tile(levels, runs),
        "pulls": pulls.ravel(),
    }


def linear(s: Settings, seed: int, role: str, learner: str, factor: float, d: int) -> dict[str, Any]:
    """The first time at which the estimate has correlation 1/2. In the quiet world noise² is 1/d."""
    horizon = _LINEAR_HORIZON * d**2
    if learner == "uniform actions":
        batch = math.ceil(factor * d / 32)
        m = first_moment(as_link("x"), d, batch, Noise(), horizon // (4 * batch), s.linear_runs, seed)
        return {"pulls": first_arrival(m, batch, 0.5)}
    rule = LinkFreeSGD(step=factor * LinkFreeSGD().step)
    options: dict[str, Any] = {"eta_factor": factor} if learner == "adaptive SGD" else {"rule": rule}
    options |= {"seed": seed, "engine": "exact", "noise": d**-0.5 if role == "quiet" else 1.0}
    return {"pulls": first_passage(0.5, "x", d, runs=s.linear_runs, m1="random", horizon=horizon, **options)}
