"""pycma (Hansen, Akimoto and Baudis), the best outside optimiser that we tried, as an ask/tell learner."""

import math

import numpy as np

from ridge_bandits._support import Array
from ridge_bandits.problem import sphere


class SphereCMA:
    """CMA-ES held on the sphere: its samples are projected there, before they are played and before it is
    told of them. `spread` is the first samples' distance from the mean. `hold_mean` projects that too.
    """

    def __init__(self, link: str, d: int, seed: int, population: int, spread: float, hold_mean: bool) -> None:
        import cma  # an optional extra

        rng = np.random.default_rng(seed)
        options = dict(
            popsize=population, randn=lambda *shape: rng.standard_normal(shape), seed=math.nan, verbose=-9
        )
        self.strategy = cma.CMAEvolutionStrategy(sphere.uniform(d, rng), spread / math.sqrt(d), options)
        self.hold_mean = hold_mean
        self._sample()

    def _sample(self) -> None:
        self.estimate = self.strategy.mean / np.linalg.norm(self.strategy.mean)
        if self.hold_mean:
            self.strategy.mean = self.estimate.copy()
        samples = np.array(self.strategy.ask())
        self.actions = samples / np.linalg.norm(samples, axis=1, keepdims=True)
        self.losses: list[float] = []

    def ask(self) -> tuple[Array, int]:
        return self.actions[len(self.losses)], 1

    def tell(self, mean_reward: float) -> None:
        self.losses.append(-mean_reward)
        if len(self.losses) == len(self.actions):
            self.strategy.tell(list(self.actions), self.losses)
            self._sample()
