import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ridge_bandits.engines.single_steps import dissect
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.martingale_sum import Settings
from ridge_bandits.problem.links import as_link
from ridge_bandits.sgd.named_schedules import GAMMA0, SIGMA
from ridge_bandits.theory import paper


def plan(s: Settings) -> Iterator[Point]:
    for eta in s.etas:
        yield Point(sums, eta=eta)


def sums(s: Settings, seed: int, eta: float) -> pd.DataFrame:
    """The largest |S|/boundary along each run, with C_se = C_mt = 1."""
    grid = np.linspace(-1, 1, 65)
    drift = [paper.drift(s.link, s.d, m, SIGMA, eta) for m in grid]
    k = eta * SIGMA * as_link(s.link).derivative(math.sqrt(1 - GAMMA0))
    betas = {"1": 1.0, "1 - 5/T": 1 - 5 / s.steps, "2^(1/T)": 2 ** (1 / s.steps)}
    weights = {name: beta ** np.arange(s.steps) for name, beta in betas.items()}
    rows = []
    for run in range(s.runs):
        walk = dissect(s.link, s.d, s.d**-0.5, SIGMA, eta, s.steps, seed + run, walk=True)
        gain = walk.half - walk.before
        difference = gain - np.interp(walk.before, grid, drift)
        for name, weight in weights.items():
            total, V = (
                np.abs(np.cumsum(weight * difference)),
                np.cumsum((weight * k) ** 2 * (1 - walk.before**2) / s.d),
            )
            floored = np.maximum(V, 1)
            printed = np.sqrt(floored) * np.log((1 + np.log(floored)) / s.delta)
            rows.append(
                {
                    "beta": name,
                    "V": V[-1],
                    "as printed": (total / printed).max(),
                    "without the floor": (total / (np.sqrt(V) * math.log(s.steps / s.delta))).max(),
                    "no factor √V": (total / printed * np.sqrt(floored)).max(),
                    "drift left in": (np.abs(np.cumsum(weight * gain)) / printed).max(),
                }
            )
    return pd.DataFrame(rows)
