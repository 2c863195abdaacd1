"""The summed squares Σ n·(mean - f(<θ, a>))² over a history of batches, and their gradient."""

from typing import NamedTuple

import numpy as np

from ridge_bandits._compiler.decorators import allocating, fast_math
from ridge_bandits._compiler.links import apply
from ridge_bandits._support import Array

_CHUNK = 32  # batches that are taken together, so that their actions are still in cache for the gradient


class Data(NamedTuple):
    actions: np.ndarray
    pulls: Array
    means: Array
    f: int  # addresses of the link and its derivative
    df: int


@fast_math
def project(actions: np.ndarray, theta: np.ndarray, out: Array) -> None:
    """<θ, a> for each action. Both are float32."""
    for i in range(len(actions)):
        total = np.float32(0)
        for j in range(len(theta)):
            total += actions[i, j] * theta[j]
        out[i] = total


@fast_math
def _add_rows(actions: np.ndarray, weights: Array, partial: np.ndarray, total: Array) -> None:
    """total += Σ weight·action. The sum is made in float32, on weights scaled so as not to overflow it."""
    scale = 1e-300
    for i in range(len(actions)):
        scale = max(scale, abs(weights[i]))
    partial[:] = 0
    for i in range(len(actions)):
        weight = np.float32(weights[i] / scale)
        for j in range(len(total)):
            partial[j] += weight * actions[i, j]
    for j in range(len(total)):
        total[j] += scale * partial[j]


@allocating
def loss_at(data: Data, theta: Array, descent: Array) -> tuple[float, float]:
    """Σ n·(mean - f(<θ, a>))², and its Gauss-Newton curvature per direction.

    Writes half the negative gradient to `descent`.
    """
    x, value, slope = np.zeros(_CHUNK), np.empty(_CHUNK), np.empty(_CHUNK)
    rounded = theta.astype(np.float32)
    partial = np.empty(len(theta), np.float32)
    loss = curvature = 0.0
    descent[:] = 0.0
    for first in range(0, len(data.pulls), _CHUNK):
        actions = data.actions[first : first + _CHUNK]
        pulls, means = data.pulls[first : first + _CHUNK], data.means[first : first + _CHUNK]
        project(actions, rounded, x)
        apply(data.f, x, value)
        apply(data.df, x, slope)
        for i in range(len(actions)):
            residual = means[i] - value[i]
            gradient = slope[i] if abs(slope[i]) < 1e100 else 0.0
            loss += pulls[i] * residual**2
            curvature += pulls[i] * gradient**2 * max(1 - x[i] ** 2, 0.0)
            slope[i] = pulls[i] * residual * gradient
        _add_rows(actions, slope, partial, descent)
    return loss, curvature / len(theta)
