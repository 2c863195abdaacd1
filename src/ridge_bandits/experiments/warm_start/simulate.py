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


def plan(s: Settings) -> Iterator[Point]:
    for link, d, horizon in product(s.links, s.dims, s.etc_horizons):
        yield Point(commit, link=link, growth=0.5, d=d, horizon=horizon)
    for horizon in s.etc_horizons:
        yield Point(commit, link=s.links[0], growth=0.75, d=s.dims[0], horizon=horizon)
    for d in s.dims:
        yield Point(ucb, width=4.0, d=d)
    yield Point(ucb, width=1e30, d=s.dims[0])


def commit(s: Settings, seed: int, link: str, growth: float, d: int, horizon: float) -> dict[str, Any]:
    """It explores for d·T^growth rounds."""
    factory = partial(ExploreThenCommit, horizon=horizon, exploration=horizon ** (growth - 0.5))
    last = play(factory, link, d, horizon, s.etc_runs, seed, m1=s.m1, points=2).query("t > 0")
    return {"regret": last["regret"], "squared_error": 2 * (1 - last["m"]), "rounds": d * horizon**growth}


def ucb(s: Settings, seed: int, width: float, d: int) -> pd.DataFrame:
    factory = partial(EluderUCB, cap=s.ucb_cap, width=width)
    runs = play(factory, s.links[0], d, s.ucb_horizons[-1], s.ucb_runs, seed, m1=s.m1, points=s.ucb_horizons)
    return runs.query("t > 0").rename(columns={"t": "horizon"})
