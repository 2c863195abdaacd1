"""The talk's learning-phase algorithm: probe around a good action a₀, fit least squares, play the fit."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ridge_bandits._support import Array, check
from ridge_bandits.learners.history import History
from ridge_bandits.learners.regression import least_squares
from ridge_bandits.problem.links import Link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.protocol.learner import Learner
from ridge_bandits.protocol.state import saved

MAX_D = 2**12  # it keeps 2d vectors
_SETTLED = 0.02  # a gain in summed squares that is small beside one unit of noise variance
_GRID = np.linspace(0, 1, 2**14)


class ExploreThenCommit(Learner, kind="ExploreThenCommit"):
    """`start` is a₀, with correlation at least 1 - 3γ/4. It plays (1 - λ)·a₀ ± λ·e_i, with λ = `probe` (γ/8
    by default), for `exploration`·d·√T pulls in all. Without a `horizon` T, at time t it plans for 4t.
    """

    SAVED_NAMES = Learner.SAVED_NAMES | saved(
        "centre cap probe exploration _totals _counts _horizon _turn _batch"
    )

    def __init__(
        self,
        link: str | Link,
        d: int,
        seed: int | None = None,
        start: ArrayLike | None = None,
        noise: float | str | Noise | None = None,
        horizon: float | None = None,
        gamma: float = 0.1,
        probe: float | None = None,
        exploration: float = 1.0,
    ) -> None:
        if start is None:
            raise ValueError("start must be a good action; in rb.play, pass m1= to supply one")
        noise = 0.0 if noise is None else noise  # it only says when a fit may stop, so is not worth measuring
        super().__init__(link, check.dimension(d, MAX_D), seed, start, noise)
        self.centre = self.theta.copy()
        self.cap = 1 - 0.75 * check.real("gamma", gamma, 0, 4 / 3, strict=True)
        self.probe = gamma / 8 if probe is None else check.real("probe", probe, 0, 1, strict=True)
        self.exploration = check.real("exploration", exploration, 0, strict=True)
        self._totals, self._counts = np.zeros((2, 2 * self.d))
        self._plan(
            4 * (self.d * exploration) ** 2 if horizon is None else check.pull_count("horizon", horizon)
        )

    def _plan(self, horizon: float) -> None:
        self._horizon = math.ceil(horizon)
        self._turn = 0
        self._batch = max(1, math.ceil(self.exploration * math.sqrt(horizon) / 2 - self._counts[0]))

    def _action(self, turn: int) -> Array:
        action = (1 - self.probe) * self.centre
        action[turn // 2] += self.probe * (-1) ** turn
        return action

    def choose(self) -> tuple[Array, float]:
        if self._turn < 2 * self.d:
            return self._action(self._turn), self._batch
        return self.theta, max(1, self._horizon - self.pulls)

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        if self._turn == 2 * self.d:
            self._plan(4 * self.pulls)
            return
        self._totals[self._turn] += pulls * mean_reward
        self._counts[self._turn] += pulls
        self._turn += 1
        if self._turn == 2 * self.d:
            self.theta = self._fit()

    def _fit(self) -> Array:
        means = self._totals / self._counts
        history = History(self.d)
        for turn, (pulls, mean) in enumerate(zip(self._counts, means, strict=True)):
            history.add(self._action(turn), pulls, mean)
        # Inverting the link gives nearly the answer, which descent alone finds slowly.
        correlations = np.interp(means, self.link(_GRID), _GRID)
        starts = [self.theta, correlations[::2] - correlations[1::2]]
        settled = _SETTLED * max(self.noise_scale, 1e-6) ** 2
        return least_squares(self.link, history, starts, settled, self.centre, self.cap)
