"""The talk's burn-in algorithm: find ⌈x₀² d⌉ orthonormal directions, each certified to have correlation
about 1/√d. Their normalised sum then has correlation at least x₀.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from ridge_bandits._support import Array, Unsuited, check
from ridge_bandits.learners.certification import PlainTest, RecursiveTest, SignTest, plain_directions
from ridge_bandits.problem import sphere
from ridge_bandits.problem.links import Link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.protocol.learner import Learner
from ridge_bandits.protocol.state import saved

MAX_D = 2**14  # it keeps up to d vectors


class DirectionSearch(Learner, kind="DirectionSearch"):
    """The defaults are the published constants. Its guarantee needs `kappa1` < (1/target - 1)/2 and a
    `batch_factor` of 1. Once `done`, it plays what it found.
    """

    SAVED_NAMES = Learner.SAVED_NAMES | saved(
        "wanted kappa kappa2 batch_factor _plain _delta _directions found _means _test _v"
    )

    def __init__(
        self,
        link: str | Link,
        d: int,
        seed: int | None = None,
        start: ArrayLike | None = None,
        noise: float | str | Noise | None = None,
        target: float = 0.5,
        kappa1: float = 0.4,
        kappa2: float = 0.2,
        delta: float = 0.05,
        batch_factor: float = 1.0,
    ) -> None:
        super().__init__(link, check.dimension(d, MAX_D), seed, start, noise)
        self.wanted = math.ceil(check.real("target", target, 0, 1, strict=True) ** 2 * self.d)
        self.kappa = check.real("kappa1", kappa1, 0, strict=True) / 4
        if kappa1 >= (largest := (math.sqrt(self.d) - 1) * 4 / 3):
            raise Unsuited(f"kappa1 must be below {largest:g} at d = {self.d}, not {kappa1:g}")
        self.kappa2 = check.real("kappa2", kappa2, 0, 0.25, strict=True)
        self.batch_factor = check.real("batch_factor", batch_factor, 0, strict=True)
        self._plain = plain_directions(kappa1, kappa2)
        interval = (1 + np.array([1, 2]) * self.kappa) / math.sqrt(self.d)
        good_draw = -np.diff(sphere.tail(self.d, interval))[0]
        check.real("delta", delta, 0, 1, strict=True)
        tests = 2 * self.wanted * math.log(2 * self.wanted / delta) / good_draw
        self._delta = delta / tests
        self._directions = np.zeros((self.wanted, self.d))
        self.found = 0
        self._means: list[float] = []
        self._next_direction()

    @property
    def done(self) -> bool:
        return self.found == self.wanted

    def set_noise(self, scale: float) -> None:
        super().set_noise(scale)
        self._next_direction()

    def test_after(self, found: int) -> PlainTest | RecursiveTest:
        """The test for the next direction, once so many have been found."""
        shared = self.link, self.d, self.kappa, self._delta
        if found < self._plain:
            return PlainTest(*shared, self.noise_scale)
        return RecursiveTest(*shared, self.kappa2, found, self.noise_scale)

    def batch_of(self, test: PlainTest | RecursiveTest | SignTest) -> int:
        return max(1, math.ceil(self.batch_factor * test.batch))

    def _next_direction(self) -> None:
        self._test: PlainTest | RecursiveTest | SignTest = self.test_after(self.found)
        self._draw()

    def _draw(self) -> None:
        v = self.rng.standard_normal(self.d)
        accepted = self._directions[: self.found]
        v -= (accepted @ v) @ accepted
        self._v = v / math.sqrt(v @ v)

    def choose(self) -> tuple[Array, float]:
        if self.done:
            return self.theta, self.pulls
        of_found, of_v = self._test.weights[len(self._means)]
        return of_found * self.theta + of_v * self._v, self.batch_of(self._test)

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        if self.done:
            return
        self._means.append(mean_reward)
        if len(self._means) < len(self._test.weights):
            return
        accepted = self._test.accepts(self._means)
        self._means = []
        if isinstance(self._test, SignTest):
            self._keep(self._v if accepted else -self._v)
        elif not accepted:
            self._draw()
        elif self.link.even and self.found and isinstance(self._test, PlainTest):
            self._test = SignTest(self.link, self.d, self._delta, self.found, self.noise_scale)
        else:
            self._keep(self._v)

    def _keep(self, v: Array) -> None:
        self.theta = (math.sqrt(self.found) * self.theta + v) / math.sqrt(self.found + 1)
        self._directions[self.found] = v
        self.found += 1
        if not self.done:
            self._next_direction()
