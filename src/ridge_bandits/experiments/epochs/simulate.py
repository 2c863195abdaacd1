import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.engines.simulation import trace
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.epochs import Settings
from ridge_bandits.model.named_schedules import WARM_GAP, named_schedule


def plan(s: Settings) -> Iterator[Point]:
    for name, lemma in s.lemmas().items():
        settings = [("stated", d, lemma.c, lemma.C) for d in lemma.dims]
        settings += [("control", lemma.dims[0], lemma.c, lemma.C / s.control_shortening)]
        settings += [("map", lemma.dims[0], c, C) for c, C in product(lemma.mapped_c, lemma.mapped_C)]
        for role, d, c, C in settings:
            for k in sorted({1, 2, d // 2, d - 1}) if name == "4.2" else [1]:
                yield Point(epoch, lemma=name, role=role, d=d, c=c, C=C, k=k)
    yield Point(corridor)


def _halves_the_gap(
    s: Settings, lemma: str, d: int, constants: dict[str, float], **options: Any
) -> np.ndarray:
    """Figure 2's three events, over every step. Lemma 3.2 also bounds every action that could have
    been played.
    """
    link, epsilon = s.lemmas()[lemma].link, s.epsilon
    schedule = named_schedule(f"lemma{lemma}", link, d, epsilon=epsilon, **constants)
    runs = trace(link, d, schedule, m1=1 - epsilon, levels=[1 - epsilon / 4], points=1000, **options)
    lowest, arrival = runs.lowest.min(axis=1), runs.passage
    since_arrival = np.where(runs.t >= arrival, runs.lowest, 1).min(axis=1)
    kept = (lowest >= 1 - 2 * epsilon) & np.isfinite(arrival[:, 0]) & (since_arrival >= 1 - epsilon / 2)
    worst_action = math.sqrt(1 - epsilon) * lowest - math.sqrt(epsilon) * np.sqrt(1 - lowest**2)
    return kept & (worst_action >= 1 - 4 * epsilon) if lemma == "3.2" else kept


def epoch(
    s: Settings, seed: int, lemma: str, role: str, d: int, c: float, C: float, k: int
) -> dict[str, Any]:
    link, constants = s.lemmas()[lemma].link, {"c": c, "C": C, "iota": s.iota}
    options: dict[str, Any] = {
        "runs": s.mapped_runs if role == "map" else s.runs,
        "seed": seed,
        "engine": "exact",
    }
    if lemma.startswith("3"):
        kept = _halves_the_gap(s, lemma, d, constants, **options)
    else:
        start, goal = (
            (1 - WARM_GAP) * np.sqrt([k / d, (k + 1) / d]) if lemma == "4.2" else (d**-0.5, 1 - WARM_GAP)
        )
        stage = named_schedule(f"lemma{lemma}", link, d, **constants)[k - 1]
        kept = trace(link, d, [stage], m1=start, points=2, **options).m[:, -1] >= goal
    return {"kept": kept.astype(float)}


def corridor(s: Settings, seed: int) -> pd.DataFrame:
    lemma = s.lemma_3_1
    schedule = named_schedule(
        "lemma3.1", lemma.link, lemma.dims[0], epsilon=s.epsilon, c=lemma.c, C=lemma.C, iota=s.iota
    )
    times = np.linspace(0, schedule.pulls, 500)
    runs = trace(
        lemma.link,
        lemma.dims[0],
        schedule,
        64,
        m1=1 - s.epsilon,
        seed=seed,
        engine="exact",
        points=times,
        levels=[1 - s.epsilon / 4],
    )
    return runs.table().assign(arrival=lambda rows: runs.passage[rows["run"], 0])
