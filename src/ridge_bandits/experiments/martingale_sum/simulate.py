import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ridge_bandits._support import Array
from ridge_bandits.engines.single_steps import dissect
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.martingale_sum import Settings
from ridge_bandits.problem.links import as_link
from ridge_bandits.sgd.named_schedules import GAMMA0, SIGMA
from ridge_bandits.theory import paper


def plan(s: Settings) -> Iterator[Point]:
    for d in s.d:
        yield from (Point(sums, d=d, eta=eta) for eta in s.etas)
        yield Point(growth, d=d)


def _walks(s: Settings, seed: int, d: int, eta: float, steps: int) -> Iterator[tuple[Array, Array, Array]]:
    """For each run: every step's martingale difference, that plus the drift, and K² at C_se = 1."""
    grid = np.linspace(-1, 1, 65)
    drift = [paper.drift(s.link, d, m, SIGMA, eta) for m in grid]
    k = eta * SIGMA * as_link(s.link).derivative(math.sqrt(1 - GAMMA0))
    for run in range(s.runs):
        walk = dissect(s.link, d, d**-0.5, SIGMA, eta, steps, seed + run, walk=True)
        gain = walk.half - walk.before
        yield gain - np.interp(walk.before, grid, drift), gain, k**2 * (1 - walk.before**2) / d


def sums(s: Settings, seed: int, d: int, eta: float) -> pd.DataFrame:
    """The largest |S|/boundary along each run, with C_se = C_mt = 1."""
    betas = {"1": 1.0, "1 - 5/T": 1 - 5 / s.steps, "2^(1/T)": 2 ** (1 / s.steps)}
    weights = {name: beta ** np.arange(s.steps) for name, beta in betas.items()}
    rows = []
    for difference, _, k_squared in _walks(s, seed, d, eta, s.steps):
        for name, weight in weights.items():
            total, V = np.abs(np.cumsum(weight * difference)), np.cumsum(weight**2 * k_squared)
            floored = np.maximum(V, 1)
            for delta in s.delta:
                printed = np.sqrt(floored) * np.log((1 + np.log(floored)) / delta)
                floorless = np.sqrt(V) * math.log(s.steps / delta)
                needed = {
                    "as printed": (total / printed).max(),
                    "without the floor": (total / floorless).max(),
                }
                rows.append({"beta": name, "delta": delta, "V": V[-1]} | needed)
    return pd.DataFrame(rows)


def growth(s: Settings, seed: int, d: int) -> pd.DataFrame:
    """V, and the largest |S| so far, at times that fall by halves from the end of a long run."""
    times, tables = np.unique(s.long_steps >> np.arange(8)).clip(1), []
    for run, (difference, gain, k_squared) in enumerate(_walks(s, seed, d, s.etas[-1], s.long_steps)):
        largest = {
            name: np.maximum.accumulate(np.abs(np.cumsum(steps)))[times - 1]
            for name, steps in {"largest": difference, "with_drift": gain}.items()
        }
        tables.append(pd.DataFrame({"run": run, "t": times, "V": np.cumsum(k_squared)[times - 1]} | largest))
    return pd.concat(tables)
