"""`rb.SGD`: it follows a schedule for as long as it has a link that the rewards bear out."""

import math
import warnings

import numpy as np
from numpy.typing import ArrayLike

from ridge_bandits._support import Array
from ridge_bandits.learners.link_check import LinkCheck, Tally
from ridge_bandits.learners.scheduled_sgd import ScheduledSGD
from ridge_bandits.problem.links import Link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.protocol.state import saved
from ridge_bandits.rules.learner import RuleLearner
from ridge_bandits.rules.link_free import LinkFreeSGD
from ridge_bandits.sgd import promise
from ridge_bandits.sgd.schedules import ScheduleLike
from ridge_bandits.sgd.step import across

_NARROW = 0.5  # a σ below which an offset could pass for success, so probes must look at the baseline
_LEAST_PROBES = 30
_ORTHOGONAL = 1e-6  # the adaptive schedule's own actions keep <θ, a> ≥ 0.03


class SGD(ScheduledSGD, kind="SGD"):
    """Spherical SGD on the squared loss, exploring around its estimate.

    With no `link` it is `rb.LinkFreeSGD`, and reads no `noise`. With one it follows `schedule`, whose last
    stage it keeps for ever. `noise` is the rewards' standard deviation; a named schedule reads it, or
    measures it if not told. If the rewards refute the link, it warns once, sets `refuted_at` to the pulls so
    far, and goes on without.
    """

    SAVED_NAMES = ScheduledSGD.SAVED_NAMES | saved("_link_free refuted_at _check")
    ADDED = ScheduledSGD.ADDED | dict.fromkeys(["link_free", "refuted_at", "check"])
    _check: LinkCheck | None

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
        if self._link_free is not None:
            return self._link_free.choose()
        if self._check and self._check.probes_due:
            self._check.probes_due -= 1
            return across(self.theta, self.rng.standard_normal(self.d)), 1
        return super().choose()

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        if self._link_free is not None:
            self._link_free.learn(action, pulls, mean_reward)
            self.theta = self._link_free.state.theta
            return
        check = self._check = self._check or LinkCheck()
        if self._adaptive and abs(action.dot(self.theta)) < _ORTHOGONAL:
            check.probes.add(mean_reward)
        else:
            super().learn(action, pulls, mean_reward)
            if check.ends_epoch(mean_reward):
                self._judge(check)

    def _direction(self, action: Array) -> Array:
        return super()._direction(action) if self._link_free is None else self._link_free.z

    def _learn_late(self, action: Array, z: Array, reward: float) -> None:
        if self._link_free is not None:
            self._link_free.recall(z)
            self.learn(action, 1, reward)
        elif self._adaptive and self._check and action.dot(z) > 1 - _ORTHOGONAL:
            self._check.probes.add(reward)
        else:
            super()._learn_late(action, z, reward)

    def _begin(self, given: ScheduleLike) -> None:
        super()._begin(given)
        self._check = None  # a schedule that begins again has a new promise to keep

    def _judge(self, check: LinkCheck) -> None:
        """Hold an epoch to the link's top and the schedule's promise, and the probes to its baseline."""
        link, epoch = self.link, check.epoch
        if not epoch.deviation:  # a constant stretch says nothing of progress
            least = link.bounds[0] if self._name else -math.inf
        elif self._adaptive:
            least = promise.of_adaptive(link, self._stages, check.before)
        else:
            least = promise.of_given(link, self._stages, check.before, self.d, epoch.deviation)
        evidence = {"the recent actions": (epoch, least, link.bounds[1])}
        if check.probes.count >= _LEAST_PROBES:
            evidence["actions orthogonal to its estimate"] = check.probes, *promise.of_probes(link, self.d)
        for actions, (rewards, least, most) in evidence.items():
            if rewards.refutes(least, most, link, self.noise_scale if self._name else 0):
                self._drop_link(epoch)
                warnings.warn(
                    f"The rewards refute the link {link.text!r}, or the noise that was given. After "
                    f"{self.pulls} pulls, {actions} pay {rewards.mean:.6g} on average, where it allows "
                    f"{least:.6g} to {most:.6g}. SGD goes on without the link.",
                    stacklevel=1,
                )
                return
        # So many probes add about a fifth to a regret of d√T.
        wanted = max(self.d * math.sqrt(self.pulls) * self.noise_scale / (2 * link.range), _LEAST_PROBES)
        check.next_epoch(wanted if self._adaptive and self._position > 0 and self.sigma < _NARROW else 0)

    def _drop_link(self, recent: Tally) -> None:
        """The rule takes over at this age. A young one's long steps would throw away what has been learnt."""
        self.refuted_at, self._noise_sample = self.pulls, None
        self._link_free = LinkFreeSGD().learner(self.d, int(self.rng.integers(2**63)), self.theta)
        state = self._link_free.state
        state.t = state.clock = np.float64(self.pulls)
        state.mean, state.deviation = np.array([recent.mean, recent.deviation])
