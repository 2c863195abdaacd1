"""Eluder-UCB. Its confidence set C is every θ with Σ (f(<θ, a_s>) - f(<θ̂, a_s>))² ≤ β, for the least-squares
θ̂.

Each point of C promises f(1), so each is optimistic: the tie-break is the whole algorithm.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ridge_bandits.learners.least_squares import LeastSquares
from ridge_bandits.learners.regression import TILE, Tiles, project
from ridge_bandits.model import sphere
from ridge_bandits.model.arguments import Array, real
from ridge_bandits.model.compiled import kernel, summing
from ridge_bandits.model.links import Link
from ridge_bandits.model.native_link import apply
from ridge_bandits.model.noise import Noise
from ridge_bandits.model.step import inner

_SHRINK = 0.9  # of the angle to the fit, at each step toward it


@kernel
def _predict(data: Tiles, fit: Array, known: Array, first: int) -> None:
    """Fill in <θ̂, a> and f(<θ̂, a>), from tile `first` on."""
    for tile in range(first, len(data.pulls)):
        project(data.actions[tile], fit, known[tile, 0])
        apply(data.f, known[tile, 0], known[tile, 1])


@summing
def _tile_gap(data: Tiles, known: Array, tile: int, x: Array) -> float:
    apply(data.f, x, x)
    gap = 0.0
    for i in range(len(x)):
        gap += data.pulls[tile, i] * (x[i] - known[tile, 1, i]) ** 2
    return gap


@kernel
def _pull_in(data: Tiles, known: Array, fit: Array, point: Array, beta: float) -> tuple[float, float]:
    """Turn `point` toward the fit, in place, until it is in C. Returns its gap, and f(<θ̂, point>)."""
    tiles, x = len(data.pulls), np.empty(TILE)
    along, projected = np.empty((tiles, TILE)), tiles  # <point, a>, worked out as it is needed
    whole_angle = angle = math.acos(min(max(inner(fit, point), -1 + 1e-12), 1 - 1e-15))
    while True:
        own, of_fit = (
            math.sin(angle) / math.sin(whole_angle),
            math.sin(whole_angle - angle) / math.sin(whole_angle),
        )
        gap = 0.0
        for tile in range(tiles - 1, -1, -1):  # the newest data rule a point out soonest
            if tile < projected:
                project(data.actions[tile], point, along[tile])
                projected = tile
            for i in range(len(x)):
                x[i] = own * along[tile, i] + of_fit * known[tile, 0, i]
            gap += _tile_gap(data, known, tile, x)
            if gap > beta:
                break
        if gap <= beta or angle < 1e-12:
            break
        angle *= _SHRINK
    for j in range(len(point)):
        point[j] = own * point[j] + of_fit * fit[j]
    x[0] = math.cos(angle)
    apply(data.f, x[:1], x[:1])
    return gap, x[0]


class EluderUCB(LeastSquares):
    """The neutral tie-break: draw a uniform point, pull it toward the fit until it enters C, and repeat that
    action while it stays in C. β is `width`·d·noise².

    With `cap`, θ* is known to have at least that correlation with `start`. `tie_break(learner)` may name the
    point to play instead; if it returns None, the neutral rule decides.
    """

    def __init__(
        self,
        link: str | Link,
        d: int,
        seed: int | None = None,
        start: Any = None,
        noise: float | str | Noise = 1.0,
        restarts: int = 2,
        width: float = 4.0,
        cap: float | None = None,
        tie_break: Callable[["EluderUCB"], Array | None] | None = None,
    ) -> None:
        super().__init__(link, d, seed, start, noise, restarts)
        self._variance = max(self.noise_scale, 1e-3) ** 2
        self.beta = real("width", width, 0, strict=True) * self.d * self._variance
        self._predicted = self._surprise = 0.0
        self.cap, self.centre = (
            None if cap is None else real("cap", cap, 0, 1, strict=True),
            self.theta.copy(),
        )
        self.tie_break = tie_break
        self._known, self._known_batches = np.empty((0, 2, TILE)), 0

    def _predictions(self) -> tuple[Tiles, Array, Array]:
        data = self.history.tiles
        if len(self._known) < len(data.pulls):
            self._known = np.concatenate([self._known, np.empty((len(data.pulls), 2, TILE))])
        _predict(data, self.theta, self._known, self._known_batches // TILE)
        self._known_batches = self.history.size
        return data, self._known, self.theta

    def gap(self, theta: Array) -> float:
        """θ is in the confidence set if this is at most `beta`."""
        return _pull_in(*self._predictions(), np.array(theta, dtype=float), math.inf)[0]

    def _neutral_point(self) -> Array:
        if self.cap is not None:
            return sphere.at_correlation(self.centre, self.cap, self.rng)
        point = sphere.uniform(self.d, self.rng)
        return -point if self.link.even and point @ self.theta < 0 else point

    def choose(self) -> tuple[Array, float]:
        named = self.tie_break(self) if self.tie_break else None
        action = self._neutral_point() if named is None else named
        gap, self._predicted = _pull_in(*self._predictions(), action, self.beta)
        stays_for = max(self.beta - gap, 0) / max((self.link.top - self._predicted) ** 2, 1e-200)
        return action, 1 + int(min(stays_for, max(self.next_refit - self.pulls, 0)))

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        # A fit that new rewards contradict is renewed at once. Left stale, it would push θ* out of C.
        self._surprise += pulls * (mean_reward - self._predicted) ** 2 - 2 * self._variance
        self._surprise = max(self._surprise, 0.0)
        if self._surprise > self.beta / 4:
            self.next_refit = self.pulls
        super().learn(action, pulls, mean_reward)

    def refit(self) -> Array:
        self._known_batches, self._surprise = 0, 0.0
        if self.cap is None:
            return super().refit()
        return self.history.fit([self.theta, self.centre], self.centre, self.cap)
