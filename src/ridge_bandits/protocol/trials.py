"""Several actions outstanding at once, told in any order or never."""

from abc import abstractmethod
from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ridge_bandits._support import Array, check
from ridge_bandits.protocol.learner import Learner, as_reward
from ridge_bandits.protocol.state import saved

_PLAIN_ASK = 0  # the id under which an unanswered `ask` waits, once trials may overtake it
_MOST_NUMBERS = 10**8  # in the actions of one call


class Trial(NamedTuple):
    """An action to play once. Its `id` is enough to tell its reward, also after saving and loading."""

    id: int
    action: Array


class ParallelLearner(Learner, kind="ParallelLearner"):
    """A learner that explores along a random direction z, which is all that it must remember of an action."""

    SAVED_NAMES = Learner.SAVED_NAMES | saved("_waiting _last_id")
    ADDED = Learner.ADDED | {"waiting": None, "last_id": 0}
    _waiting: dict[int, Array] | None  # the action and its z, as rows
    _last_id: int

    def _start(self, d: int, seed: int | None, start: ArrayLike | None) -> None:
        super()._start(d, seed, start)
        self._waiting, self._last_id = None, 0

    @abstractmethod
    def _direction(self, action: Array) -> Array:
        """The z of the action that was just chosen, or 0 if it explores nothing."""

    @abstractmethod
    def _learn_late(self, action: Array, z: Array, reward: float) -> None:
        """Take in a reward, though the estimate may have moved since z was drawn."""

    def _hold(self, trial_id: int, action: Array) -> None:
        self._waiting = self._waiting or {}
        self._waiting[trial_id] = np.array([action, self._direction(action)])

    def _hold_plain_ask(self) -> None:
        if self._asked is not None and _PLAIN_ASK not in (self._waiting or ()):
            self._hold(_PLAIN_ASK, self._asked[0])

    def _release(self, trial: Trial | int) -> Array:
        trial_id = trial.id if isinstance(trial, Trial) else trial
        if isinstance(trial_id, bool) or not isinstance(trial_id, Integral):
            raise ValueError(f"trial must be one that ask_trials() gave, or its id, not {trial!r}")
        if not 1 <= trial_id <= self._last_id:
            raise ValueError(f"this learner has not asked for trial {trial_id}. Was it saved before that?")
        if not self._waiting or trial_id not in self._waiting:
            raise ValueError(f"trial {trial_id} has already been told or dropped")
        action = self._waiting[int(trial_id)][0]
        if isinstance(trial, Trial) and not np.array_equal(trial.action, action):
            raise ValueError(f"trial {trial_id} has another action than this learner asked for")
        return self._waiting.pop(int(trial_id))

    def ask_trials(self, count: int) -> list[Trial]:
        """So many new actions, each to be played once. Earlier ones need not have been told."""
        count = check.whole("count", count, 0, _MOST_NUMBERS // self.d)
        self._hold_plain_ask()
        trials = []
        for _ in range(count):
            action, _ = self._next()
            self._last_id += 1
            self._hold(self._last_id, action)
            trials.append(Trial(self._last_id, action.copy()))
        return trials

    @property
    def outstanding(self) -> list[Trial]:
        """The trials that are neither told nor dropped, oldest first."""
        waiting = (self._waiting or {}).items()
        return [Trial(trial_id, rows[0].copy()) for trial_id, rows in waiting if trial_id != _PLAIN_ASK]

    def drop(self, trial: Trial | int) -> None:
        """Give up on a trial. That only frees its memory: one that is never told holds nothing up."""
        self._release(trial)

    def tell(self, mean_reward: float, trial: Trial | int | None = None) -> None:
        """Report the reward of a trial, or else of the last `ask`. A refused reward changes nothing."""
        if trial is None and not (self._waiting and _PLAIN_ASK in self._waiting):
            if self._asked is None and self._waiting:
                raise ValueError("tell() must say which trial the reward is for: tell(reward, trial)")
            return super().tell(mean_reward)
        reward = as_reward(mean_reward)
        self._hold_plain_ask()
        if trial is not None:
            action, z = self._release(trial)
        else:
            action, z = (self._waiting or {}).pop(_PLAIN_ASK)
            self._asked = None
        self.pulls += 1
        return self._learn_late(action, z, reward)
