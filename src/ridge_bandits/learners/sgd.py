"""The paper's algorithm, as a learner."""

import math
from typing import Any

from ridge_bandits.learners.protocol import Learner
from ridge_bandits.model.adaptive import adaptive_table
from ridge_bandits.model.arguments import MAX_PULLS, Array, choice
from ridge_bandits.model.links import Link
from ridge_bandits.model.named_schedules import NAMED, named_schedule, needs_horizon
from ridge_bandits.model.noise import Noise
from ridge_bandits.model.schedules import as_schedule
from ridge_bandits.model.stages import STAGE, first_guess, stage_table, steer
from ridge_bandits.model.step import descend, explore

_CLEAR_CHANGE = 1.3  # three standard errors of the ratio of two measurements


class SGD(Learner, kind="SGD"):
    """Spherical SGD on the squared loss, exploring around its estimate. It keeps its last stage for ever.

    `noise` is the rewards' standard deviation; a schedule given by name reads it, and measures it if not
    told.
    """

    SAVED_NAMES = Learner.SAVED_NAMES | {
        "name": "_name",
        "measure_at": "_measure_at",
        "adaptive": "_adaptive",
        "stages": "_stages",
        "position": "_position",
        "eta": "eta",
        "sigma": "sigma",
        "left": "_left",
        "value": "_value",
        "slope": "_slope",
        "expected": "_expected",
        "response": "_response",
        "surplus": "_surplus",
    }
    ADDED = Learner.ADDED | {"name": None, "measure_at": math.inf}

    def __init__(
        self,
        link: str | Link,
        d: int,
        schedule: Any = "adaptive",
        seed: int | None = None,
        start: Any = None,
        noise: float | str | Noise | None = None,
    ) -> None:
        self._name = schedule if isinstance(schedule, str) else None
        if self._name is None:
            noise = 1.0 if noise is None else noise  # given stages do not depend on it
        super().__init__(link, d, seed, start, noise)
        self._measure_at = math.inf
        self._begin(schedule)

    def _begin(self, schedule: Any) -> None:
        if isinstance(schedule, str) and choice("schedule", schedule, ["adaptive", *NAMED]) != "adaptive":
            endless = {"horizon": MAX_PULLS / 10} if needs_horizon(schedule) else {}
            schedule = named_schedule(schedule, self.link, self.d, noise=self.noise_scale, **endless)
        self._adaptive = isinstance(schedule, str)
        if self._adaptive:
            self._stages = adaptive_table(self.link, self.d, self.noise_scale)
        elif (schedule := as_schedule(schedule)).watches_m:
            raise ValueError("schedule ends a stage at a true correlation, which a learner cannot see")
        else:
            self._stages = stage_table(schedule, self.link)
        self._position = 0.0
        self._enter_stage()

    def set_noise(self, scale: float) -> None:
        quieter, louder = sorted([scale, self.noise_scale])
        if self._measure_at == math.inf or louder > _CLEAR_CHANGE * quieter:
            super().set_noise(scale)
            self._begin(self._name)
        if self._adaptive:  # noise may grow with the reward, as that of counts does
            self._measure_at = 2 * self.pulls + 1000

    def _enter_stage(self) -> None:
        stage = dict(zip(STAGE.fields or (), self._stages[int(self._position + 0.5)].item(), strict=True))
        self.eta, self.sigma, self._left = stage["eta"], stage["sigma"], stage["steps"]
        self._value, self._slope = stage["value"], stage["slope"]
        self._expected, self._response, self._surplus = stage["expected"], stage["response"], 0.0

    def choose(self) -> tuple[Array, float]:
        action = self.rng.standard_normal(self.d)
        explore(self.theta, self.sigma, action)
        return action, 1

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        descend(self.theta, action, mean_reward, self.eta, self._value, self._slope)
        self._surplus += mean_reward - self._expected
        self._left -= 1
        if self.pulls >= self._measure_at:
            self._noise_sample = []
        if self._left <= 0:
            if self._adaptive and self._position == 0:
                self._position = first_guess(self._stages, self._surplus)
            elif self._adaptive:
                self._position = steer(self._position, self._surplus, self._response, len(self._stages))
            else:
                self._position = min(self._position + 1, len(self._stages) - 1)
            self._enter_stage()
