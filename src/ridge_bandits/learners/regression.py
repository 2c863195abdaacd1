"""Least squares for θ on the sphere, over a growing history of batches."""

import math
from typing import Any, NamedTuple

import numpy as np

from ridge_bandits.model.arguments import Array
from ridge_bandits.model.compiled import kernel, summing
from ridge_bandits.model.links import Link
from ridge_bandits.model.native_link import address, apply
from ridge_bandits.model.step import inner

TILE = (
    64  # batches are stored in tiles, coordinate by coordinate, so that a pass stays in cache and vectorises
)
_ITERATIONS = 100
_SETTLED = 0.02  # a gain in summed squares that is small beside one unit of noise variance


class Tiles(NamedTuple):
    actions: np.ndarray  # (tile, coordinate, batch)
    pulls: Array  # (tile, batch), 0 where the last tile is not full
    means: Array
    f: int
    df: int


@summing
def project(actions: np.ndarray, theta: Array, out: Array) -> None:
    """<θ, a> for one tile."""
    d = len(theta)
    for i in range(len(out)):
        out[i] = 0.0
    for j in range(0, d - 3, 4):  # four rows at once, as writing `out` is the bottleneck
        a, b, c, e = (
            np.float32(theta[j]),
            np.float32(theta[j + 1]),
            np.float32(theta[j + 2]),
            np.float32(theta[j + 3]),
        )
        for i in range(len(out)):
            out[i] += (
                a * actions[j, i] + b * actions[j + 1, i] + c * actions[j + 2, i] + e * actions[j + 3, i]
            )
    for j in range(d - d % 4, d):
        for i in range(len(out)):
            out[i] += theta[j] * actions[j, i]


@summing
def _loss(data: Tiles, theta: Array, descent: Array) -> tuple[float, float]:
    """Σ n·(mean - f(<θ, a>))², and its Gauss-Newton curvature per direction. Writes the way down to
    `descent`.
    """
    x, value, slope = np.empty(TILE), np.empty(TILE), np.empty(TILE)
    loss = curvature = 0.0
    descent[:] = 0.0
    for tile in range(len(data.pulls)):
        project(data.actions[tile], theta, x)
        apply(data.f, x, value)
        apply(data.df, x, slope)
        for i in range(len(x)):
            n, residual = data.pulls[tile, i], data.means[tile, i] - value[i]
            gradient = slope[i] if abs(slope[i]) < 1e100 else 0.0
            loss += n * residual**2
            curvature += n * gradient**2 * max(1 - x[i] ** 2, 0.0)
            slope[i] = n * residual * gradient
        for j in range(len(theta)):
            descent[j] += inner(slope, data.actions[tile, j])
    radial = inner(descent, theta)
    for j in range(len(theta)):
        descent[j] -= radial * theta[j]
    return loss, curvature / len(theta)


@summing
def _onto_cap(theta: Array, centre: Array, cap: float) -> None:
    """Move θ to the nearest unit vector with <θ, centre> ≥ cap."""
    norm = math.sqrt(inner(theta, theta))
    overlap = inner(theta, centre) / norm
    side = math.sqrt((1 - cap**2) / max(1 - overlap**2, 1e-300)) if overlap < cap else 1.0
    for j in range(len(theta)):
        theta[j] = side * theta[j] / norm + (max(overlap, cap) - side * overlap) * centre[j]


@kernel
def _minimise(data: Tiles, theta: Array, centre: Array, cap: float, settled: float) -> float:
    """Gradient descent with Barzilai and Borwein's steps, in place. Returns the loss."""
    d = len(theta)
    descent, trial, next_descent = np.empty(d), np.empty(d), np.empty(d)
    _onto_cap(theta, centre, cap)
    loss, curvature = _loss(data, theta, descent)
    step, small_gains = 1 / (curvature + 1e-300), 0
    for _ in range(_ITERATIONS):
        step = min(step, 0.7 / math.sqrt(inner(descent, descent) + 1e-300))
        for j in range(d):
            trial[j] = theta[j] + step * descent[j]
        _onto_cap(trial, centre, cap)
        new_loss, _ = _loss(data, trial, next_descent)
        small_gains = small_gains + 1 if abs(loss - new_loss) < settled else 0
        if new_loss < loss:
            moved = bent = 0.0
            for j in range(d):
                moved += (trial[j] - theta[j]) ** 2
                bent += (trial[j] - theta[j]) * (descent[j] - next_descent[j])
                theta[j], descent[j] = trial[j], next_descent[j]
            loss, step = new_loss, moved / bent if bent > 0 else 4 * step
        else:
            step /= 4
        if small_gains == 2:
            break
    return loss


class History:
    def __init__(self, link: Link, d: int, noise_scale: float = 1.0) -> None:
        self.link, self.size, self._settled = link, 0, _SETTLED * max(noise_scale, 1e-6) ** 2
        self._actions: np.ndarray = np.zeros((1, d, TILE), np.float32)  # passes are bound by memory
        self._pulls, self._means = np.zeros((2, 1, TILE))

    def add(self, action: Array, pulls: float, mean_reward: float) -> None:
        tile, i = divmod(self.size, TILE)
        if tile == len(self._pulls):
            doubled: Any = (
                np.concatenate([a, np.zeros_like(a)]) for a in (self._actions, self._pulls, self._means)
            )
            self._actions, self._pulls, self._means = doubled
        self._actions[tile, :, i], self._pulls[tile, i], self._means[tile, i] = action, pulls, mean_reward
        self.size += 1

    @property
    def tiles(self) -> Tiles:
        used = -(-self.size // TILE)
        addresses = address(self.link.expression), address(self.link.slope_expression)
        return Tiles(self._actions[:used], self._pulls[:used], self._means[:used], *addresses)

    def moment_direction(self) -> Array:
        """Σ n·(mean - f(0))·a, a first guess at θ* for a monotone link."""
        return np.einsum("tji,ti->j", self._actions, self._pulls * (self._means - self.link(0.0)))

    def fit(self, starts: list[Array], centre: Array | None = None, cap: float = -1.0) -> Array:
        """The best of the local minima reached from `starts`, among unit θ with <θ, centre> ≥ cap."""
        fits = [start / norm for start in starts if (norm := math.sqrt(start @ start)) > 0]
        centre, data = starts[0] if centre is None else centre, self.tiles
        losses = [_minimise(data, theta, centre, cap, self._settled) for theta in fits]
        return fits[int(np.argmin(losses))]
