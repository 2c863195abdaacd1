"""Least squares for θ on the sphere, by L-BFGS. SciPy's costs more per call than a whole small fit."""

import math

import numpy as np

from ridge_bandits._compiler.decorators import allocating, fast_math, kernel
from ridge_bandits._compiler.links import address
from ridge_bandits._support import Array
from ridge_bandits.learners.history import History
from ridge_bandits.learners.squared_loss import Data, loss_at
from ridge_bandits.problem.links import Link
from ridge_bandits.sgd.step import inner

_STEPS, _ROUNDS = 14, 16  # steps between renewals of the metric, and how often that may happen
_LONGEST_STEP = 0.7
_STIFF_BATCHES = 8  # times d
_LARGEST_METRIC = 2048
_IDENTITY = np.empty((0, 0))


@fast_math
def _onto_cap(theta: Array, centre: Array, cap: float) -> None:
    """Move θ to the nearest unit vector with <θ, centre> ≥ cap."""
    norm = math.sqrt(inner(theta, theta))
    overlap = inner(theta, centre) / norm
    side = math.sqrt((1 - cap**2) / max(1 - overlap**2, 1e-300)) if overlap < cap else 1.0
    for j in range(len(theta)):
        theta[j] = side * theta[j] / norm + (max(overlap, cap) - side * overlap) * centre[j]


@fast_math
def _copy(source: Array, target: Array) -> None:
    """numba compiles a slice assignment ten times more slowly."""
    for j in range(len(source)):
        target[j] = source[j]


@fast_math
def _add(vector: Array, weight: float, other: Array) -> None:
    for j in range(len(vector)):
        vector[j] += weight * other[j]


@allocating
def _times(metric: Array, vector: Array) -> Array:
    """An empty metric stands for the identity."""
    product = vector.copy()
    for j in range(len(metric)):
        product[j] = inner(metric[j], vector)
    return product


@allocating
def _newton_step(descent: Array, moves: Array, bends: Array, scale: float, metric: Array) -> Array:
    """L-BFGS's two loops: the step that past moves, and the gradient's change over each, suggest."""
    shares = np.empty(len(moves))
    rest = descent.copy()
    for k in range(len(moves) - 1, -1, -1):
        shares[k] = inner(moves[k], rest) / inner(moves[k], bends[k])
        _add(rest, -shares[k], bends[k])
    step = np.zeros(len(descent))
    _add(step, scale, _times(metric, rest))
    for k in range(len(moves)):
        _add(step, shares[k] - inner(bends[k], step) / inner(moves[k], bends[k]), moves[k])
    return step


@allocating
def _along_the_sphere(metric: Array, theta: Array, descent: Array) -> Array:
    """Take the constraint's pull out of `descent`. Returns the cheapest way to change θ's norm."""
    soft = _times(metric, theta)
    _add(descent, -inner(soft, descent) / inner(soft, theta), theta)
    return soft


@fast_math
def _move(theta: Array, step: Array, length: float, soft: Array, moved: Array) -> float:
    """Step along the tangent, then return to the sphere along `soft`. Returns the length that allowed it.

    Rescaling would change every stiff inner product, and so allow only short steps.
    """
    _add(step, -inner(step, theta) / inner(soft, theta), soft)
    length = min(length, _LONGEST_STEP / math.sqrt(inner(step, step) + 1e-300))
    for _ in range(60):
        _copy(theta, moved)
        _add(moved, length, step)
        a, b, c = inner(soft, soft), inner(soft, moved), inner(moved, moved) - 1
        if b * b > a * c:  # ‖moved + x·soft‖ = 1 has a root
            _add(moved, (math.sqrt(b * b - a * c) - b) / a, soft)
            break
        length /= 2
    return length


@kernel
def _descend(
    data: Data, theta: Array, centre: Array, cap: float, settled: float, metric: Array
) -> tuple[float, bool]:
    """Some steps down, in place. Returns the loss, and whether two steps in a row gained next to nothing."""
    d = len(theta)
    descent, trial, next_descent = np.empty(d), np.empty(d), np.empty(d)
    moves, bends = np.empty((_STEPS, d)), np.empty((_STEPS, d))
    _onto_cap(theta, centre, cap)
    loss, curvature = loss_at(data, theta, descent)
    soft = _along_the_sphere(metric, theta, descent)
    scale = 1.0 if len(metric) else 1 / (curvature + 1e-100)
    length = 1.0
    known = small_gains = 0
    for _ in range(_STEPS):
        step = _newton_step(descent, moves[:known], bends[:known], scale, metric)
        length = _move(theta, step, length, soft, trial)
        _onto_cap(trial, centre, cap)
        new_loss, _ = loss_at(data, trial, next_descent)
        small_gains = small_gains + 1 if abs(loss - new_loss) < settled else 0
        if new_loss < loss:
            soft = _along_the_sphere(metric, trial, next_descent)
            move, bend = moves[known], bends[known]
            for j in range(d):
                move[j], bend[j] = trial[j] - theta[j], descent[j] - next_descent[j]
                theta[j], descent[j] = trial[j], next_descent[j]
            if inner(move, bend) > 0:
                scale = inner(move, bend) / inner(bend, _times(metric, bend))
                known += 1
            else:
                scale *= 4
            loss = new_loss
            length = 1.0
        else:
            length /= 4
        if small_gains == 2:
            return loss, True
    return loss, False


def _metric(link: Link, history: History, theta: Array) -> Array:
    """The inverse of the Gauss-Newton matrix, from the stiffest batches; the rest count as isotropic.

    A long batch near θ* is far stiffer than all the uniform ones together, and plain steps crawl.
    """
    d = len(theta)
    if d > _LARGEST_METRIC:
        return _IDENTITY
    x = history.along(theta)
    weights = history.pulls * np.nan_to_num(link.derivative(x), posinf=0, neginf=0) ** 2
    stiffness = weights * np.maximum(1 - x**2, 1e-12)
    order = np.argsort(-stiffness)
    stiff, rest = order[: _STIFF_BATCHES * d], order[_STIFF_BATCHES * d :]
    rows = np.sqrt(weights[stiff, None]) * history.actions[stiff]
    ridge = stiffness[rest].sum() / d + 1e-13 * weights.sum() + 1e-100  # never singular in float64
    return np.linalg.inv(rows.T @ rows + ridge * np.eye(d))


def least_squares(
    link: Link,
    history: History,
    starts: list[Array],
    settled: float,
    centre: Array | None = None,
    cap: float = -1.0,
    means: Array | None = None,
) -> Array:
    """The best of the local minima reached from `starts`, among unit θ with <θ, centre> ≥ cap.

    A descent ends once its steps gain less than `settled` in summed squares. `means` are fitted in place of
    the history's own.
    """
    addresses = address(link.expression), address(link.slope_expression)
    data = Data(history.actions, history.pulls, history.means if means is None else means, *addresses)
    fits = [start / norm for start in starts if (norm := math.sqrt(start @ start)) > 0]
    pole = starts[0] if centre is None else centre

    def minimise(theta: Array) -> float:
        for attempt in range(_ROUNDS):
            metric = _metric(link, history, theta) if attempt else _IDENTITY
            loss, done = _descend(data, theta, pole, cap, settled, metric)
            if done:
                break
        return loss

    return min(fits, key=minimise)
