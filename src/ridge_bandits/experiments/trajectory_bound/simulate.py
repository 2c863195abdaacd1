import math
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from ridge_bandits.engines.simulation import simulate
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.trajectory_bound import Settings
from ridge_bandits.learners.direction_search import DirectionSearch
from ridge_bandits.learners.play import play
from ridge_bandits.learners.protocol import Learner
from ridge_bandits.model import sphere
from ridge_bandits.model.arguments import Array
from ridge_bandits.model.talk_bounds import lower_trajectory


class FirstMoment(Learner):
    """Uniform actions, and the estimate Σ r·a. Unlike least squares it stays cheap at large d."""

    def __init__(self, link: str, d: int, seed: int, batch: int) -> None:
        super().__init__(link, d, seed)
        self.batch, self.theta = batch, 1e-9 * self.theta

    def choose(self) -> tuple[Array, float]:
        return sphere.uniform(self.d, self.rng), self.batch

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        self.theta += mean_reward * action


def plan(s: Settings) -> Iterator[Point]:
    for link, learner in product(
        [*s.links, s.lopsided_link], ["adaptive SGD", "direction search", "uniform actions"]
    ):
        yield Point(paths, link=link, learner=learner)


def paths(s: Settings, seed: int, link: str, learner: str) -> pd.DataFrame:
    """Until the curve, as printed, reaches 1."""
    times = np.geomspace(1, 1e30, 3000)
    horizon = math.ceil(
        times[(lower_trajectory(link, s.d, times, s.c, s.delta, as_printed=True) < 1).argmin()]
    )
    looks = np.geomspace(1, horizon, s.looks)[:-1]
    if learner == "adaptive SGD":
        return simulate(link, s.d, "adaptive", s.runs, "random", seed, "exact", horizon=horizon, points=looks)
    factory = (
        DirectionSearch if learner == "direction search" else partial(FirstMoment, batch=1 + horizon // s.d)
    )
    return play(factory, link, s.d, horizon, s.runs, seed, points=looks)
