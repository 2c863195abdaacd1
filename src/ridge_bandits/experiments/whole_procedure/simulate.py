import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits._support import Array, stream
from ridge_bandits.engines.procedure import acceptance_threshold, tested_then_traced, whole_schedule
from ridge_bandits.evidence.points import Point
from ridge_bandits.evidence.search import least
from ridge_bandits.experiments.whole_procedure import Settings
from ridge_bandits.problem import sphere
from ridge_bandits.problem.links import as_link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.sgd.named_schedules import named_schedule

_DOUBLINGS = 20


def plan(s: Settings) -> Iterator[Point]:
    for link, d, role in product(s.test_links, s.test_dims, ["real", "control"]):
        yield Point(smallest_test, link=link, role=role, d=d)
    further = [d for d in s.dims.leap if d not in s.dims.exact]
    for link, goal in product([*s.convex_links, *s.linear_links], ["exploration", "regret"]):
        for d, engine in product(s.dims.exact, ["exact", "leap"]):
            yield Point(procedure, link=link, goal=goal, role="compared", engine=engine, d=d)
        for role, dims in {"real": further, "control": further[:2]}.items():
            for d in dims:
                yield Point(procedure, link=link, goal=goal, role=role, engine="leap", d=d)


def smallest_test(s: Settings, seed: int, link: str, role: str, d: int) -> dict[str, Any]:
    """The least batch at which few enough accepted starts have m < 1/√d, and the pulls per accepted start."""
    f, noise = as_link(link), Noise(scale=d**0.25 if role == "control" else 1.0)
    threshold = acceptance_threshold(f, d)

    def tested(batch: float, seed: int) -> tuple[Array, np.ndarray]:
        rng = stream(seed)
        m = sphere.coordinate(d, rng, s.candidates_per_batch)
        return m, noise.heard(f(m), batch, rng) >= threshold

    def works(batch: float, seed: int) -> bool:
        m, accepted = tested(batch, seed)
        return (accepted & (m < 1 / math.sqrt(d))).sum() < s.test_error * accepted.sum()

    batches = least(works, (threshold - float(f(0.0))) ** -2, s.test_batches, seed, _DOUBLINGS)
    pulls = [batch / tested(batch, seed)[1].mean() if 0 < batch < math.inf else batch for batch in batches]
    return {"batch": batches, "pulls": pulls}


def _horizons(goal: str, role: str, d: int, burn_in: float) -> dict[str, float]:
    """As pulls after the test. Those past burn-in outgrow it, so that a learner that is stuck shows."""
    if role == "compared":
        return {"after burn-in": burn_in, "twice burn-in": 2 * burn_in}
    if goal == "exploration":
        return {"after burn-in": burn_in, "d times burn-in": d * burn_in}
    return {"after burn-in": burn_in, "d times burn-in": d * burn_in, "d√T is √d burn-ins": burn_in**2 / d}


def procedure(s: Settings, seed: int, link: str, goal: str, role: str, engine: str, d: int) -> pd.DataFrame:
    """From a uniform start. The control's learning rates are √d times too large."""
    name, constants = ("lemma4.1", s.lemma_4_1) if link in s.linear_links else ("lemma4.2", s.lemma_4_2)
    burn_in = named_schedule(name, link, d, c=constants.c, C=constants.C)
    horizons = _horizons(goal, role, d, burn_in.pulls)
    schedule = whole_schedule(
        as_link(link), d, goal, max(horizons.values()) - burn_in.pulls, Noise(), burn_in
    )
    times = np.minimum(list(horizons.values()), schedule.pulls).round()
    count = {"real": s.runs, "compared": s.compared_runs, "control": s.control_runs}[role]
    options: dict[str, Any] = {"engine": engine, "eta_factor": math.sqrt(d) if role == "control" else 1}
    test, runs = tested_then_traced(as_link(link), d, schedule, count, seed, points=times, **options)
    tables = [
        {
            "horizon": horizon,
            "t": test.pulls + runs.t[point],
            "test_pulls": test.pulls,
            "gap": 1 - runs.m[:, point],
            "regret": test.regret + runs.regret[:, point],
        }
        for horizon, point in zip(horizons, np.searchsorted(runs.t, times), strict=True)
    ]
    return pd.concat(map(pd.DataFrame, tables))
