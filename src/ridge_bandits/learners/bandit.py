"""The environment: it alone knows θ*. It pays a learner's actions, and checks them."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ridge_bandits.learners.protocol import Factory, Player
from ridge_bandits.model import sphere
from ridge_bandits.model.arguments import MAX_PULLS, Array, stream, whole
from ridge_bandits.model.compiled import kernel
from ridge_bandits.model.links import Link
from ridge_bandits.model.native_link import address, apply
from ridge_bandits.model.noise import Noise

_SLACK = 1e-6  # lets a float32 unit vector pass
Round = tuple[int, int, float, Array]  # a batch's start time, its pulls, its regret per pull, and its action


@kernel
def _payoff(f: int, theta_star: Array, action: Array) -> tuple[float, float]:
    """f(<θ*, a>) and ‖a‖², in one call: NumPy's overhead on two small products exceeds a whole round."""
    inner, square = np.zeros(1), 0.0
    for i in range(len(action)):
        inner[0] += theta_star[i] * action[i]
        square += action[i] ** 2
    apply(f, inner, inner)
    return inner[0], square


class Bandit:
    """Run number `run` of a seed. θ* is uniform on the sphere of radius `radius`."""

    def __init__(self, link: Link, d: int, seed: int, run: int, noise: Noise, radius: float = 1.0) -> None:
        self.link, self.d, self.noise = link, d, noise
        self.rng = stream(seed, run, 0)
        self.direction = sphere.uniform(d, self.rng)
        self.theta_star = radius * self.direction
        self.best = link.best(radius)
        self._f = address(link.expression)
        self._learners_seed = int(stream(seed, run, 1).integers(2**63))

    def admit(self, factory: Factory, m1: float | None = None) -> Player:
        """Build the learner. With `m1` it is also handed a `start` of that correlation."""
        warm = {} if m1 is None else {"start": sphere.at_correlation(self.direction, m1, self.rng)}
        learner = factory(link=self.link.text, d=self.d, seed=self._learners_seed, **warm)
        if not (hasattr(learner, "ask") and hasattr(learner, "tell")):
            raise ValueError(f"factory must build a learner with ask, tell and estimate, not {learner!r}")
        return learner

    def _vector(self, learner: Player, what: str, value: Any) -> Array:
        try:
            vector = np.ascontiguousarray(value, dtype=float)
        except (TypeError, ValueError):
            raise ValueError(f"{type(learner).__name__}'s {what} must be numbers, not {value!r}") from None
        if vector.shape != (self.d,):
            raise ValueError(
                f"{type(learner).__name__}'s {what} must have shape ({self.d},), not {vector.shape}"
            )
        return vector

    def correlation(self, learner: Player) -> float:
        """The score of the learner's estimate, taken as a direction. A zero estimate scores 0."""
        estimate = self._vector(learner, "estimate", getattr(learner, "estimate", None))
        norm = math.sqrt(estimate @ estimate)
        if not math.isfinite(norm):
            raise ValueError(f"{type(learner).__name__}'s estimate must be finite")
        return self.link.score(float(estimate @ self.direction) / norm) if norm else 0.0

    def ask(self, learner: Player) -> tuple[Array, int, float]:
        """The learner's next action and pulls, checked, and the action's mean reward."""
        answer, name = learner.ask(), type(learner).__name__
        if not (isinstance(answer, tuple | list) and len(answer) == 2):
            raise ValueError(f"{name}.ask() must return (action, pulls), not {type(answer).__name__}")
        action, pulls = self._vector(learner, "action", answer[0]), answer[1]
        mean, square = _payoff(self._f, self.theta_star, action)
        if not square <= 1 + _SLACK:
            raise ValueError(
                f"{name}'s action must be finite and in the unit ball; its norm is {square**0.5:g}"
            )
        if type(pulls) is not int or pulls < 1:
            pulls = whole(f"{name}'s pulls", pulls, 1, MAX_PULLS)
        return action, pulls, mean

    def rounds(self, learner: Player, horizon: float, most: float = math.inf) -> Iterator[Round]:
        """Yield each batch, before the learner hears of it.

        A batch that the horizon cuts short is never told. It stops early after `most` batches.
        """
        t = rounds = 0
        while t < horizon and (rounds := rounds + 1) <= most:
            action, pulls, mean = self.ask(learner)
            yield t, min(pulls, int(horizon) - t), self.best - mean, action
            t += pulls
            if t <= horizon:
                learner.tell(self.noise.heard(mean, pulls, self.rng))
