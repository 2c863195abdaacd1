"""The batches that a learner has been told, in memory that stays bounded."""

import numpy as np

from ridge_bandits._support import Array
from ridge_bandits.protocol.state import Stateful, saved

_BYTES = 200e6  # growing copies the arrays, so the peak is a little over twice this
_GROWTH = 1.25


def capacity(d: int) -> int:
    """How many batches a history keeps. Fewer than a few times d could not locate θ*."""
    return max(int(_BYTES / (4 * d + 16)), 8 * d)


def _longer(full: np.ndarray) -> np.ndarray:
    longer = np.zeros((int(_GROWTH * len(full)) + 16, *full.shape[1:]), full.dtype)
    longer[: len(full)] = full
    return longer


class History(Stateful, kind="History"):
    SAVED_NAMES = saved("size _actions _pulls _means")

    def __init__(self, d: int) -> None:
        self.size = 0
        self._actions = np.zeros((0, d), np.float32)  # a pass over them is bound by memory
        self._pulls = np.zeros(0)
        self._means = np.zeros(0)

    @property
    def actions(self) -> np.ndarray:
        return self._actions[: self.size]

    @property
    def pulls(self) -> Array:
        return self._pulls[: self.size]

    @property
    def means(self) -> Array:
        return self._means[: self.size]

    def along(self, theta: Array) -> Array:
        """<θ, a> for every batch."""
        return (self.actions @ theta.astype(np.float32)).astype(float)

    def add(self, action: Array, pulls: float, mean_reward: float) -> None:
        if self.size == len(self._pulls):
            self._actions = _longer(self._actions)
            self._pulls, self._means = _longer(self._pulls), _longer(self._means)
        self._actions[self.size] = action
        self._pulls[self.size] = pulls
        self._means[self.size] = mean_reward
        self.size += 1

    def forget_if_full(self) -> None:
        """Drop the oldest eighth. Batches lengthen with time, so those hold few of the pulls."""
        if self.size <= capacity(self._actions.shape[1]):
            return
        dropped = self.size // 8
        self.size -= dropped
        for column in (self._actions, self._pulls, self._means):
            for first in range(0, self.size, dropped):  # in pieces, as an overlapping copy needs a spare
                last = min(first + dropped, self.size)
                column[first:last] = column[first + dropped : last + dropped]
