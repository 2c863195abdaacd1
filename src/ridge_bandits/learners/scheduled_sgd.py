"""The paper's algorithm, as a learner that is told the link and follows a schedule."""

import math

from numpy.typing import ArrayLike

from ridge_bandits._support import Array, check
from ridge_bandits.problem.links import Link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.protocol.state import saved
from ridge_bandits.protocol.trials import ParallelLearner
from ridge_bandits.sgd.adaptive import adaptive_table
from ridge_bandits.sgd.named_schedules import resolve
from ridge_bandits.sgd.schedules import ScheduleLike
from ridge_bandits.sgd.stages import STAGE, next_stage, stage_table
from ridge_bandits.sgd.step import across, descend, explore

_CLEAR_CHANGE = 1.3  # three standard errors of the ratio of two measurements


class ScheduledSGD(ParallelLearner):
    """Spherical SGD on the squared loss, exploring around its estimate. It keeps its last stage for ever.

    `noise` is the rewards' standard deviation; a named schedule reads it, or measures it if not told.
    """

    SAVED_NAMES = ParallelLearner.SAVED_NAMES | saved(
        "_name _measure_at _adaptive _stages _position eta sigma _left _value _slope _expected _surplus"
    )
    ADDED = ParallelLearner.ADDED | {"name": None, "measure_at": math.inf}

    def __init__(
        self,
        link: str | Link,
        d: int,
        schedule: ScheduleLike = "adaptive",
        seed: int | None = None,
        start: ArrayLike | None = None,
        noise: float | str | Noise | None = None,
    ) -> None:
        self._name = schedule if isinstance(schedule, str) else None
        if self._name is None:
            noise = 1.0 if noise is None else noise  # given stages do not depend on it
        super().__init__(link, d, seed, start, noise)
        self._measure_at = math.inf
        self._begin(schedule)

    def _begin(self, given: ScheduleLike) -> None:
        schedule = resolve(given, self.link, self.d, Noise(scale=self.noise_scale), check.MAX_PULLS / 10)
        self._adaptive = schedule is None
        if schedule is None:
            self._stages = adaptive_table(self.link, self.d, self.noise_scale)
        elif schedule.watches_m:
            raise ValueError("schedule ends a stage at a true correlation, which a learner cannot see")
        else:
            self._stages = stage_table(schedule, self.link)
        self._enter(0.0, 0)

    def set_noise(self, scale: float) -> None:
        quieter, louder = sorted([scale, self.noise_scale])
        if self._name and (self._measure_at == math.inf or louder > _CLEAR_CHANGE * quieter):
            super().set_noise(scale)
            self._begin(self._name)
        if self._adaptive:  # noise may grow with the reward, as that of counts does
            self._measure_at = 2 * self.pulls + 1000

    def _enter(self, position: float, row: int) -> None:
        stage = dict(zip(STAGE.fields or (), self._stages[row].item(), strict=True))
        self._position = position
        self.eta, self.sigma = stage["eta"], stage["sigma"]
        self._value, self._slope = stage["value"], stage["slope"]
        self._expected = stage["expected"]
        self._left = stage["steps"]
        self._surplus = 0.0

    def choose(self) -> tuple[Array, float]:
        action = self.rng.standard_normal(self.d)
        explore(self.theta, self.sigma, action)
        return action, 1

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        descend(self.theta, action, mean_reward, self.eta, self._value, self._slope)
        self._surplus += mean_reward - self._expected
        self._left -= 1
        if self.pulls >= self._measure_at and self._noise_sample is None:
            self._noise_sample = []
        if self._left <= 0:
            self._enter(*next_stage(self._stages, self._adaptive, self._position, self._surplus))

    def _direction(self, action: Array) -> Array:
        return across(self.theta, action)

    def _learn_late(self, action: Array, z: Array, reward: float) -> None:
        """As if it had just been asked for. A reward of θ itself is of use only while θ is what it plays."""
        if not z.any() and self._noise_sample is not None:
            self._measure(self._noise_sample, reward)
        elif z.any() == (self.sigma > 0):
            # θ has since moved along z. Crediting that again would make a batch overshoot.
            taken = self.sigma * self._slope * float(self.theta @ z)
            action = math.sqrt(1 - self.sigma**2) * self.theta + self.sigma * across(self.theta, z)
            self.learn(action, 1, reward - taken)
