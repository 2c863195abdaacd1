"""The noisy power method of Huang et al. (2021), for the link x^p."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ridge_bandits._support import Array, Unsuited, check
from ridge_bandits.problem.links import Link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.protocol.learner import Learner
from ridge_bandits.protocol.state import saved

# By f(-1)/f(1), the least power that it was seen to learn. At x and relu(x) the pairs cannot tell θ*'s sign.
_LEAST_POWER = {1: 1.0, -1: 1.5, 0: 2.0}


def _power(link: Link) -> float:
    x = np.linspace(0.1, 1, 10)
    p = float(link.derivative(1.0)) / link.top if link.top > 0 else 0.0
    for mirror, least in _LEAST_POWER.items():
        if p > least - 1e-9 and np.allclose(link([x, -x]) / link.top, [x**p, mirror * x**p]):
            return p
    raise Unsuited(
        "the power method needs the link |x|^p with p ≥ 1, sign(x)·|x|^p with p ≥ 1.5, or relu(x)^p with "
        f"p ≥ 2, not {link.text!r}"
    )


class PowerMethod(Learner, kind="PowerMethod"):
    """Pull (1 - 1/(2p))·a + z/(2p) for r, and z/(2p) for r'. After d^p/ε² such pairs, set a ∝ Σ (r - r')·z.

    The pairs share `directions`·d values of z, which come as z and -z. That makes batches, and it limits the
    final correlation to about 1/√(1 + 2/directions).
    """

    SAVED_NAMES = Learner.SAVED_NAMES | saved("directions p epsilon batch _turn _z _sum")
    ADDED = Learner.ADDED | {"epsilon": None}  # only a learner that is still to measure its noise reads it

    def __init__(
        self,
        link: str | Link,
        d: int,
        seed: int | None = None,
        start: ArrayLike | None = None,
        noise: float | str | Noise | None = None,
        epsilon: float = 0.05,
        directions: int = 16,
    ) -> None:
        super().__init__(link, d, seed, start, noise)
        self.directions = 2 * math.ceil(check.real("directions", directions, 2) / 2)
        self.p = _power(self.link)
        self.epsilon = check.real("epsilon", epsilon, 0, strict=True)
        self.set_noise(self.noise_scale)
        self._turn = 0
        self._z, self._sum = np.zeros((2, self.d))

    def set_noise(self, scale: float) -> None:
        super().set_noise(scale)
        pairs = self.d**self.p * (scale / (self.epsilon * self.link.top)) ** 2
        self.batch = max(1, math.ceil(pairs / (self.directions * self.d)))

    def choose(self) -> tuple[Array, float]:
        if self._turn % 4 == 0:
            z = self.rng.standard_normal(self.d) / math.sqrt(self.d * math.log(self.d))
            self._z = z / max(1, math.sqrt(z @ z))  # keeps the action in the ball
        elif self._turn % 4 == 2:
            self._z = -self._z
        probe = self._z / (2 * self.p)
        return probe if self._turn % 2 else (1 - 1 / (2 * self.p)) * self.theta + probe, self.batch

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        self._sum += (-mean_reward if self._turn % 2 else mean_reward) * self._z
        self._turn = (self._turn + 1) % (2 * self.directions * self.d)
        if self._turn == 0 and self._sum.any():
            self.theta = self._sum / np.linalg.norm(self._sum)
            self._sum = np.zeros(self.d)
