"""The non-interactive baseline: uniform actions, and least squares."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ridge_bandits._support import Array, check
from ridge_bandits.learners.batching import Signal
from ridge_bandits.learners.history import History, capacity
from ridge_bandits.learners.regression import least_squares
from ridge_bandits.problem import sphere
from ridge_bandits.problem.links import Link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.protocol.learner import Learner
from ridge_bandits.protocol.state import saved

_EPOCH_GROWTH = 1.08, 1.12  # drawn from this range, or all runs' times would clump on one grid
_SETTLED = 0.002  # times d·noise², the size of the loss's own fluctuation
_MOST_PLANNED = 2**20  # coordinates


class LeastSquares(Learner, kind="LeastSquares"):
    """Plays uniform actions, which never depend on the rewards. An epoch ends with a refit, once the data
    have grown about 10%. The fit also tries `restarts` random starts each time they have doubled.

    Batches lengthen so that about `diversity`·d actions are played while t grows e-fold.
    """

    SAVED_NAMES = Learner.SAVED_NAMES | saved(
        "restarts diversity history fitted next_refit _restarted_at _planned _batch"
    )

    def __init__(
        self,
        link: str | Link,
        d: int,
        seed: int | None = None,
        start: ArrayLike | None = None,
        noise: float | str | Noise | None = None,
        restarts: int = 2,
        diversity: float = 5.0,
    ) -> None:
        super().__init__(link, d, seed, start, noise)
        self.restarts = check.whole("restarts", restarts, 0, 1000)
        self.diversity = check.real("diversity", diversity, 1)
        self.history = History(self.d)
        self.fitted = 0  # how many of its batches the fit has seen
        self.next_refit = 1.0
        self._restarted_at: float = 0
        self._planned = np.empty((0, self.d))
        self._batch = 1

    def _floored_variance(self, share: float) -> float:
        """The noise's variance, as if its scale were at least this share of the link's."""
        return max(self.noise_scale, share * min(self.link.range, 1), 1e-50) ** 2

    @property
    def noise_variance(self) -> float:
        return self._floored_variance(1e-6)  # the history is in float32

    def _lengthened(self, first_batch: float, diversity: float) -> int:
        # Short batches come first all the same, in case the rewards are quieter than it was told.
        early = min(first_batch, self.pulls / self.d - 2)
        return math.ceil(max(1, early, self.pulls / min(diversity * self.d, capacity(self.d) / 4)))

    def batch_length(self) -> int:
        first_batch = Signal.of(self.link, self.d).first_batch(self.noise_variance, self.diversity)
        return self._lengthened(first_batch, self.diversity)

    @property
    def wanted(self) -> int:
        """How many actions to draw together: the rest of the epoch, if that is not too many to hold."""
        left = math.ceil((self.next_refit - self.pulls) / self._batch)
        return max(min(left, _MOST_PLANNED // self.d), 1)

    def plan(self) -> Array:
        """The next actions, as rows."""
        return sphere.uniform(self.d, self.rng, self.wanted)

    def choose(self) -> tuple[Array, float]:
        if not len(self._planned):
            self._batch = self.batch_length()
            self._planned = self.plan()
        action = self._planned[0]
        self._planned = self._planned[1:]
        return action, self._batch

    def _fit(
        self, starts: list[Array], centre: Array | None = None, cap: float = -1.0, means: Array | None = None
    ) -> Array:
        settled = _SETTLED * self.d * self.noise_variance
        return least_squares(self.link, self.history, starts, settled, centre, cap, means)

    def _is_doubtful(self, fit: Array) -> bool:
        """Whether random starts are worth trying before the data have doubled."""
        return False

    def refit(self) -> Array:
        fit = self._fit([self.theta])
        if self.pulls < 2 * self._restarted_at and not self._is_doubtful(fit):
            return fit
        self._restarted_at = self.pulls
        # Σ n·(mean - f(0))·a is a first guess at θ* for a monotone link.
        weights = self.history.pulls * (self.history.means - self.link(0.0))
        moment = np.einsum("i,ij->j", weights / self.pulls, self.history.actions)
        return self._fit([fit, moment, *sphere.uniform(self.d, self.rng, self.restarts)])

    def epoch_is_over(self) -> bool:
        return self.pulls >= self.next_refit

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        self.history.add(action, pulls, mean_reward)
        if self.epoch_is_over():
            self.history.forget_if_full()
            self.theta = self.refit()
            self.fitted = self.history.size
            self.next_refit = self.rng.uniform(*_EPOCH_GROWTH) * self.pulls
            self._planned = self._planned[:0]
