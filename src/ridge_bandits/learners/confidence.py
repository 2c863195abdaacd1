"""Eluder-UCB's confidence set: every θ whose gap Σ n·(f(<θ, a>) - f(<θ̂, a>))² to the fit θ̂ is at most β."""

import math
from typing import NamedTuple

import numpy as np

from ridge_bandits._compiler.decorators import fast_math, kernel
from ridge_bandits._compiler.links import address, apply, evaluate
from ridge_bandits._support import Array
from ridge_bandits.learners.squared_loss import project
from ridge_bandits.problem.links import Link

PROBES = 8  # points that are checked, of those that are turned together
_CHUNK = 64
_SMALLEST_ANGLE = 1e-9
_PRECISION = 1.01  # of the angle


@kernel
def _projections(actions: np.ndarray, points: np.ndarray) -> Array:
    """<point, a>, with a row per point, in one pass over the actions."""
    found = np.empty((len(points), len(actions)))
    for first in range(0, len(actions), _CHUNK):
        for k in range(len(points)):
            project(actions[first : first + _CHUNK], points[k], found[k, first : first + _CHUNK])
    return found


@fast_math
def _squared_distance(pulls: Array, first: Array, second: Array) -> float:
    total = 0.0
    for i in range(len(pulls)):
        total += pulls[i] * (first[i] - second[i]) ** 2
    return total


@kernel
def _all_within(
    f: int, pulls: Array, fitted: Array, fit: Array, sides: Array, angles: Array, beta: float
) -> bool:
    """Whether every cos(angle)·fit + sin(angle)·side has a gap of at most β, given their projections."""
    x = np.empty(len(pulls))
    for k in range(len(angles)):
        cosine, sine = math.cos(angles[k]), math.sin(angles[k])
        for i in range(len(x)):
            x[i] = cosine * fit[i] + sine * sides[k, i]
        apply(f, x, x)
        if _squared_distance(pulls, x, fitted) > beta:
            return False
    return True


class ConfidenceSet(NamedTuple):
    link: Link
    actions: np.ndarray
    pulls: Array
    fit: Array
    beta: float

    def _projected(self, *points: Array) -> Array:
        return _projections(self.actions, np.vstack(points, dtype=np.float32))

    def gaps(self, points: Array) -> Array:
        """One for each row."""
        predicted = evaluate(self.link, self._projected(self.fit, points))
        return (predicted[1:] - predicted[0]) ** 2 @ self.pulls

    def turn_in(self, points: Array) -> Array:
        """Turn unit vectors toward the fit until they are in the set.

        The gap of a random direction concentrates, so one angle serves them all: the widest at which the
        first few are inside. A point that is nearer than that already stays where it is.
        """
        along = points @ self.fit
        sides = points - np.outer(along, self.fit)
        across = np.sqrt(np.einsum("ij,ij->i", sides, sides))
        sides /= np.maximum(across, 1e-300)[:, None]
        own_angles = np.arctan2(across, along)

        projected = self._projected(self.fit, sides[:PROBES])
        given = self.pulls, evaluate(self.link, projected[0].copy()), projected[0], projected[1:]
        f = address(self.link.expression)

        def inside(angle: float) -> bool:
            return _all_within(f, *given, np.minimum(own_angles[:PROBES], angle), self.beta)

        if inside(math.pi):
            return points
        near, far = _SMALLEST_ANGLE, math.pi
        while far > _PRECISION * near:
            middle = max(math.sqrt(near * far), far / 4)
            near, far = (middle, far) if inside(middle) else (near, middle)
        angles = np.minimum(own_angles, near)[:, None]
        return np.cos(angles) * self.fit + np.sin(angles) * sides
