"""SGD that needs no link, and three natural variants of it. Each has one constant, the size c of its step."""

from typing import Any

import numpy as np

from ridge_bandits.rules.rule import Rule


class Plain(Rule):
    """Equation (3), with the mean reward so far in place of f(c), and a step of c/√t."""

    vectors: tuple[str, ...] = ("theta",)
    scalars = ("baseline",)

    def __init__(self, c: float = 1.0) -> None:
        self.c = c

    def act(self, s: Any, z: Any) -> Any:
        return 0.8 * s.theta + 0.6 * z

    def direction(self, s: Any, z: Any, residual: Any) -> Any:
        return residual * z

    def learn(self, s: Any, z: Any, reward: Any) -> None:
        theta = s.theta + self.c / np.sqrt(s.t) * self.direction(s, z, reward - s.baseline)
        s.theta = theta / np.sqrt(theta @ theta)
        s.baseline += (reward - s.baseline) / s.t


class Momentum(Plain):
    vectors = ("theta", "velocity")

    def direction(self, s: Any, z: Any, residual: Any) -> Any:
        s.velocity = 0.9 * s.velocity + 0.1 * residual * z
        return s.velocity


class Averaging(Plain):
    """It plays as `Plain` does, and is scored on an average of θ that favours the later steps."""

    vectors = ("theta", "average")
    estimate = "average"

    def learn(self, s: Any, z: Any, reward: Any) -> None:
        super().learn(s, z, reward)
        s.average += 6 / (s.t + 5) * (s.theta - s.average)


class Sign(Plain):
    def direction(self, s: Any, z: Any, residual: Any) -> Any:
        return np.sign(residual) * z


VARIANTS = {rule.__name__: rule for rule in (Plain, Momentum, Averaging, Sign)}
