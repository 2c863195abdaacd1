from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import pandas as pd

from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.warm_start import Settings
from ridge_bandits.learners.explore_then_commit import ExploreThenCommit
from ridge_bandits.learners.play import play
from ridge_bandits.learners.ucb import EluderUCB

_CONTROL_RUNS = 4


def plan(s: Settings) -> Iterator[Point]:
    for link, d, horizon in product(s.links, s.etc_dims, s.etc_horizons):
        yield Point(commit, link=link, growth=0.5, d=d, horizon=horizon)
        if d in s.etc_dims[:2]:
            yield Point(commit, link=link, growth=0.75, d=d, horizon=horizon)
    for d in s.dims:
        yield Point(ucb, role="real", d=d)
    for d in s.dims[0], s.dims[-1]:
        yield Point(ucb, role="control", d=d)


def commit(s: Settings, seed: int, link: str, growth: float, d: int, horizon: float) -> dict[str, Any]:
    """It explores for d·T^growth rounds."""
    factory = partial(ExploreThenCommit, horizon=horizon, exploration=horizon ** (growth - 0.5))
    runs = s.etc_runs if growth == 0.5 else _CONTROL_RUNS
    last = play(factory, link, d, horizon, runs, seed, m1=s.m1, points=2).query("t > 0")
    return {"regret": last["regret"], "squared_error": 2 * (1 - last["m"]), "rounds": d * horizon**growth}


def ucb(s: Settings, seed: int, role: str, d: int) -> pd.DataFrame:
    factory = partial(EluderUCB, cap=s.ucb_cap, width=4.0 if role == "real" else d**2)
    count = s.ucb_runs if role == "real" else min(_CONTROL_RUNS, s.ucb_runs)
    runs = play(factory, s.links[0], d, s.ucb_horizons[-1], count, seed, m1=s.m1, points=s.ucb_horizons)
    return runs.query("t > 0").rename(columns={"t": "horizon"})
