"""`rb.SGD`: it follows a schedule for as long as it has a link that the rewards bear out."""

import math
import warnings

import numpy as np
from numpy.typing import ArrayLike

from ridge_bandits._support import Array
from ridge_bandits.learners.scheduled_sgd import ScheduledSGD
from ridge_bandits.problem.links import Link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.protocol.state import saved
from ridge_bandits.rules.learner import RuleLearner
from ridge_bandits.rules.link_free import LinkFreeSGD
from ridge_bandits.sgd import promise
from ridge_bandits.sgd.schedules import ScheduleLike

_SHORTEST_EPOCH = 200  # pulls. Later epochs are half as long as all that came before
_STANDARD_ERRORS = 5


class SGD(ScheduledSGD, kind="SGD"):
    """Spherical SGD on the squared loss, exploring around its estimate.

    With no `link` it is `rb.LinkFreeSGD`, and reads no `noise`. With one it follows `schedule`, whose last
    stage it keeps for ever. `noise` is the rewards' standard deviation; a named schedule reads it, or
    measures it if not told. If the rewards refute the link, it warns once, sets `refuted_at` to the pulls so
    far, and goes on without.
    """

    SAVED_NAMES = ScheduledSGD.SAVED_NAMES | saved("_link_free refuted_at _began _heard _total _squares")
    ADDED = ScheduledSGD.ADDED | dict(
        link_free=None, refuted_at=None, began=None, heard=0, total=0, squares=0
    )

    def __init__(
        self,
        link: str | Link | None = None,
        d: int | None = None,
        schedule: ScheduleLike = "adaptive",
        seed: int | None = None,
        start: ArrayLike | None = None,
        noise: float | str | Noise | None = None,
    ) -> None:
        if d is None:
            raise ValueError("SGD needs d, the length of an action. With no link, name it: rb.SGD(d=20)")
        self._link_free: RuleLearner | None = None
        self.refuted_at: float | None = None
        if link is not None:
            super().__init__(link, d, schedule, seed, start, noise)
        elif isinstance(schedule, str) and schedule == "adaptive":
            self._start(d, seed, start)
            self._link_free = LinkFreeSGD().learner(d, seed, start)
            self.link, self.theta = None, self._link_free.theta  # type: ignore[assignment]
        else:
            raise ValueError("a schedule's steps are in the units of a link: give link=, or no schedule")

    @property
    def estimate(self) -> Array:
        if self._link_free is not None and (average := self._link_free.estimate).any():
            return average
        return super().estimate

    def choose(self) -> tuple[Array, float]:
        return super().choose() if self._link_free is None else self._link_free.choose()

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        if self._link_free is None:
            super().learn(action, pulls, mean_reward)
            self._listen(mean_reward)
        else:
            self._link_free.learn(action, pulls, mean_reward)
            self.theta = self._link_free.state.theta

    def _direction(self, action: Array) -> Array:
        return super()._direction(action) if self._link_free is None else self._link_free.z

    def _learn_late(self, z: Array, reward: float) -> None:
        if self._link_free is None:
            super()._learn_late(z, reward)
        else:
            self._link_free.recall(z)
            self.learn(z, 1, reward)

    def _begin(self, given: ScheduleLike) -> None:
        super()._begin(given)
        self._began: float | None = self.pulls
        self._heard, self._total, self._squares = 0, 0.0, 0.0

    def _listen(self, reward: float) -> None:
        """At the end of each epoch, hold its mean reward to the link's top and the schedule's promise."""
        if self._began is None:  # a file that did not record it
            self._began = self.pulls
        shortfall = self.link.top - reward
        self._heard += 1
        self._total += shortfall
        self._squares += shortfall * shortfall
        before = self.pulls - self._began - self._heard
        if self._heard < _SHORTEST_EPOCH or self._heard < before / 2:
            return
        heard, shortfall, square = self._heard, self._total / self._heard, self._squares / self._heard
        self._heard, self._total, self._squares = 0, 0.0, 0.0
        if (variance := square - shortfall**2) > 1e-9 * square:  # a constant stretch proves nothing
            self._judge(self.link.top - shortfall, math.sqrt(variance), heard, before)

    def _judge(self, mean: float, deviation: float, heard: int, before: float) -> None:
        if self._adaptive:
            least = promise.of_adaptive(self.link, self._stages, before)
        else:
            least = promise.of_given(self.link, self._stages, before, self.d, deviation)
        most = self.link.bounds[1]
        loudest = max(deviation, self.noise_scale if self._name else 0)
        slack = _STANDARD_ERRORS * loudest / math.sqrt(heard) + 1e-9 * self.link.range
        if least - slack <= mean <= most + slack:
            return
        self._drop_link(mean, deviation)
        warnings.warn(
            f"The rewards refute the link {self.link.text!r}, or the noise that was given: after "
            f"{self.pulls} pulls their mean is {mean:.6g}, and should be from {least:.6g} to {most:.6g}. "
            "SGD goes on without the link.",
            stacklevel=1,
        )

    def _drop_link(self, mean: float, deviation: float) -> None:
        """The rule takes over at this age. A young one's long steps would throw away what has been learnt."""
        self.refuted_at, self._noise_sample = self.pulls, None
        self._link_free = LinkFreeSGD().learner(self.d, int(self.rng.integers(2**63)), self.theta)
        state = self._link_free.state
        state.clock, state.mean, state.variance = np.array([self.pulls, mean, deviation**2])
