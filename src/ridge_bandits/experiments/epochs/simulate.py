import math
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits._support import Array
from ridge_bandits.engines.simulation import Trace, trace
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.epochs import WRONG_POWERS, Settings
from ridge_bandits.sgd.named_schedules import WARM_GAP, named_schedule


def plan(s: Settings) -> Iterator[Point]:
    for name, lemma in s.lemmas().items():
        first, widest = lemma.dims[0], s.epsilon[-1]
        gaps = s.epsilon if name.startswith("3") else [widest]
        judged = [("exact", d, widest) for d in lemma.dims]
        wrong = []
        if lemma.leap_dims:
            judged += product(["leap"], sorted({first, *lemma.leap_dims}), gaps)
            roles = [role for role, (x, _) in WRONG_POWERS.items() if x == "d" or len(gaps) > 1]
            wrong = [(role, "leap", lemma.leap_dims[-1], gaps[0]) for role in roles]
        worlds = [*(("stated", *at) for at in judged), ("control", "exact", first, widest), *wrong]
        settings = [(*world, lemma.c, lemma.C) for world in worlds]
        settings += [("map", "exact", first, widest, *at) for at in product(lemma.mapped_c, lemma.mapped_C)]
        for role, engine, d, epsilon, c, C in settings:
            for k in sorted({1, 2, d // 2, d - 1}) if name == "4.2" else [1]:
                yield Point(epoch, lemma=name, role=role, engine=engine, d=d, epsilon=epsilon, c=c, C=C, k=k)
    yield Point(corridor)


def _in_the_corridor(runs: Trace, epsilon: float) -> np.ndarray:
    """Figure 2's three events, over every step."""
    lowest, arrival = runs.lowest.min(axis=1), runs.passage
    since_arrival = np.where(runs.t >= arrival, runs.lowest, 1).min(axis=1)
    return (lowest >= 1 - 2 * epsilon) & np.isfinite(arrival[:, 0]) & (since_arrival >= 1 - epsilon / 2)


def _worst_action(runs: Trace, epsilon: float) -> Array:
    """The least correlation of any action that Lemma 3.2 could have played."""
    lowest = runs.lowest.min(axis=1)
    return math.sqrt(1 - epsilon) * lowest - math.sqrt(epsilon) * np.sqrt(1 - lowest**2)


def epoch(
    s: Settings,
    seed: int,
    lemma: str,
    role: str,
    engine: str,
    d: int,
    epsilon: float,
    c: float,
    C: float,
    k: int,
) -> dict[str, Any]:
    """The role "control" takes as many steps, with a learning rate that is not small."""
    link, halving = s.lemmas()[lemma].link, lemma.startswith("3")
    if role in WRONG_POWERS:
        variable, constant = WRONG_POWERS[role]
        root = math.sqrt(d / s.lemmas()[lemma].dims[0] if variable == "d" else s.epsilon[-1] / epsilon)
        c, C = (c * root, C) if constant == "c" else (c, C / root)
    constants = {"c": c, "C": C, "iota": s.iota} | ({"epsilon": epsilon} if halving else {})
    steps, eta, sigma = named_schedule(f"lemma{lemma}", link, d, **constants)[k - 1]
    eta *= s.control_eta_factor if role == "control" else 1
    count = s.runs if role == "stated" else s.mapped_runs
    run = partial(trace, link, d, [(steps, eta, sigma)], count, seed=seed, engine=engine)
    if halving:
        runs = run(m1=1 - epsilon, levels=[1 - epsilon / 4], points=1000)
        kept = _in_the_corridor(runs, epsilon)
        if lemma == "3.2":
            kept &= _worst_action(runs, epsilon) >= 1 - 4 * epsilon
    else:
        thresholds = (1 - WARM_GAP) * np.sqrt([k / d, (k + 1) / d])
        start, goal = thresholds if lemma == "4.2" else (d**-0.5, 1 - WARM_GAP)
        runs = run(m1=start, points=2)
        kept = runs.m[:, -1] >= goal
    return {"kept": kept.astype(float), "gap": 1 - runs.m[:, -1]}


def corridor(s: Settings, seed: int) -> pd.DataFrame:
    lemma = s.lemma_3_1
    schedule = named_schedule(
        "lemma3.1", lemma.link, lemma.dims[0], epsilon=s.epsilon[-1], c=lemma.c, C=lemma.C, iota=s.iota
    )
    times = np.linspace(0, schedule.pulls, 500)
    runs = trace(
        lemma.link,
        lemma.dims[0],
        schedule,
        64,
        m1=1 - s.epsilon[-1],
        seed=seed,
        engine="exact",
        points=times,
        levels=[1 - s.epsilon[-1] / 4],
    )
    return runs.table().assign(arrival=lambda rows: runs.passage[rows["run"], 0])
