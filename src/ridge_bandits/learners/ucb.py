"""Eluder-UCB, in a form that switches rarely: an epoch plays from the confidence set that it began with.

Each point of the set promises f(1), so each is optimistic: the tie-break is the whole algorithm.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ridge_bandits._compiler.links import evaluate
from ridge_bandits._support import Array, check
from ridge_bandits.learners.batching import Signal
from ridge_bandits.learners.confidence import ConfidenceSet
from ridge_bandits.learners.least_squares import LeastSquares
from ridge_bandits.problem import sphere
from ridge_bandits.problem.links import Link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.protocol.state import saved

_LOOKS = 100  # at whether new rewards contradict the fit, while t grows e-fold


class EluderUCB(LeastSquares, kind="EluderUCB"):
    """The neutral tie-break: draw uniform points, and turn them toward the fit until they enter the
    confidence set. β is `width`·d·noise².

    With `cap`, θ* is known to have at least that correlation with `start`. `tie_break(learner)` may name the
    point to draw instead, or several as rows; if it returns None, the neutral rule decides.
    """

    SAVED_NAMES = LeastSquares.SAVED_NAMES | saved("beta cap centre tie_break lean _looked_at")

    def __init__(
        self,
        link: str | Link,
        d: int,
        seed: int | None = None,
        start: ArrayLike | None = None,
        noise: float | str | Noise | None = None,
        restarts: int = 2,
        width: float = 4.0,
        cap: float | None = None,
        tie_break: Callable[["EluderUCB"], Array | None] | None = None,
    ) -> None:
        super().__init__(link, d, seed, start, noise, restarts)
        self.beta = check.real("width", width, 0, strict=True) * self.d * self._floored_variance(1e-3)
        self.cap = None if cap is None else check.real("cap", cap, 0, 1, strict=True)
        self.centre = self.theta.copy()
        if not (tie_break is None or callable(tie_break)):
            raise ValueError(f"tie_break must be a function of the learner, or None, not {tie_break!r}")
        self.tie_break = tie_break
        self.lean = self.cap or 0.0  # the correlation with the fit that the set last forced on its actions
        self._looked_at: float = 0

    def set_noise(self, scale: float) -> None:
        self.beta /= self._floored_variance(1e-3)
        super().set_noise(scale)
        self.beta *= self._floored_variance(1e-3)

    def confidence_set(self, batches: int | None = None) -> ConfidenceSet:
        """The set that this epoch plays from, or the one that the fit has on the first `batches`."""
        seen = slice(self.fitted if batches is None else batches)
        actions, pulls = self.history.actions[seen], self.history.pulls[seen]
        return ConfidenceSet(self.link, actions, pulls, self.theta, self.beta)

    def gap(self, theta: Array) -> float:
        """θ is in the confidence set if this is at most `beta`."""
        return float(self.confidence_set().gaps(np.atleast_2d(theta))[0])

    def batch_length(self) -> int:
        signal = Signal.of(self.link, self.d, self.lean)
        if self.lean:  # each batch now carries a strong signal, and fewer suffice
            return self._lengthened(1, max(min(signal.kurtosis, signal.diversity), _LOOKS / self.d, 2))
        width = min(self.beta / self.d, self.noise_variance)
        return self._lengthened(signal.first_batch(width, signal.diversity), signal.diversity)

    def neutral_points(self) -> Array:
        if self.cap is not None:
            return sphere.at_correlation(self.centre, self.cap, self.rng, self.wanted)
        points = sphere.uniform(self.d, self.rng, self.wanted)
        return points * np.where(points @ self.theta < 0, -1, 1)[:, None] if self.link.even else points

    def _checked(self, named: Any) -> Array:
        rows = named if np.ndim(named) == 2 and len(named) else [named]
        return np.array([check.unit_vector("each point that tie_break names", row, self.d) for row in rows])

    def plan(self) -> Array:
        named = self.tie_break(self) if self.tie_break else None
        points = self.neutral_points() if named is None else self._checked(named)
        actions = self.confidence_set().turn_in(points)
        if actions is not points:
            self.lean = max(float((actions @ self.theta).min()), self.cap or 0.0)
        return actions

    def _contradicted(self) -> bool:
        """Whether this epoch's residuals exceed their noise by enough to move θ* toward the set's edge."""
        new = slice(self.fitted, None)
        residuals = self.history.means[new] - self.link(self.history.actions[new] @ self.theta)
        excess = self.history.pulls[new] @ residuals**2 - len(residuals) * self.noise_variance
        return bool(excess > max(self.beta / 4, 3 * self.noise_variance * math.sqrt(2 * len(residuals))))

    def epoch_is_over(self) -> bool:
        if super().epoch_is_over():
            return True
        if self.pulls < (1 + 1 / _LOOKS) * self._looked_at:
            return False
        self._looked_at = self.pulls
        return self._contradicted()

    def _is_doubtful(self, fit: Array) -> bool:
        """Once actions lean on a right fit, it explains far more than the d·noise² that any fit does."""
        if self.lean < 0.5 or self.pulls < 1.03 * self._restarted_at:
            return False
        pulls, means = self.history.pulls, self.history.means
        residuals = means - evaluate(self.link, self.history.along(fit))
        centred = means - np.average(means, weights=pulls)
        return bool(pulls @ (centred**2 - residuals**2) < 10 * self.d * self.noise_variance)

    def refit(self) -> Array:
        self._looked_at = self.pulls
        if self.cap is None:
            return super().refit()
        return self._fit([self.theta, self.centre], self.centre, self.cap)
