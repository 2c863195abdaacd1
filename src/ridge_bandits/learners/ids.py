"""Information-directed sampling, on a posterior held as weighted particles. Meant for small d."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ridge_bandits._compiler.links import evaluate
from ridge_bandits._support import Array, check
from ridge_bandits.problem import sphere
from ridge_bandits.problem.links import Link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.protocol.learner import Learner
from ridge_bandits.protocol.state import saved

MAX_D = 256
_CANDIDATES = 16  # particles that each suggest three actions
_SWEEPS = 8  # of Metropolis moves, after each resampling


class InformationDirected(Learner, kind="InformationDirected"):
    """Plays the candidate with the least (expected regret)² / (posterior variance of its mean reward), until
    the batch has gained about `nats` of information.
    """

    SAVED_NAMES = Learner.SAVED_NAMES | saved(
        "nats _variance _particles _log_weights _stride _actions _batches"
    )

    def __init__(
        self,
        link: str | Link,
        d: int,
        seed: int | None = None,
        start: ArrayLike | None = None,
        noise: float | str | Noise | None = None,
        particles: int = 256,
        nats: float = 0.25,
    ) -> None:
        super().__init__(link, check.dimension(d, MAX_D), seed, start, noise)
        self.nats = check.real("nats", nats, 0, strict=True)
        self.set_noise(self.noise_scale)
        particles = check.whole("particles", particles, 4 * _CANDIDATES, 10**6)
        self._particles = sphere.uniform(self.d, self.rng, particles)
        self._log_weights = np.zeros(particles)
        self._stride = 0.5
        self._actions, self._batches = np.empty((0, self.d)), np.empty((0, 2))

    def set_noise(self, scale: float) -> None:
        super().set_noise(scale)
        self._variance = max(scale, 1e-3 * min(self.link.range, 1)) ** 2

    def _weights(self) -> Array:
        weights = np.exp(self._log_weights - self._log_weights.max())
        return weights / weights.sum()

    def choose(self) -> tuple[Array, float]:
        weights = self._weights()
        chosen = self.rng.choice(len(weights), _CANDIDATES, p=weights)
        drawn = self._particles[chosen]
        if self.link.even:
            drawn *= np.sign(drawn @ self.theta)[:, None]
        candidates = np.vstack([self.theta, drawn, drawn + 0.5 * self.theta, drawn + 2 * self.theta])
        candidates /= np.linalg.norm(candidates, axis=1, keepdims=True)
        weights[chosen] *= 1e-12  # a particle would make its own action look informative
        weights /= weights.sum()
        rewards = evaluate(self.link, candidates @ self._particles.T)
        mean = rewards @ weights
        variance = (rewards - mean[:, None]) ** 2 @ weights + 1e-300
        best = self._merit(mean, variance).argmax()
        informative = 2 * self.nats * self._variance / variance[best]
        return candidates[best], math.ceil(min(informative, 1 + self.pulls / 2))

    def _merit(self, mean: Array, variance: Array) -> Array:
        """Of each candidate, from the posterior mean and variance of its mean reward."""
        return -((self.link.best() - mean) ** 2) / variance

    def _log_likelihood(self, particles: Array, newest: int = 0) -> Array:
        pulls, means = self._batches[-newest:].T
        residuals = evaluate(self.link, particles @ self._actions[-newest:].T) - means
        return residuals**2 @ pulls / (-2 * self._variance)

    def _resample_and_move(self) -> None:
        count = len(self._particles)
        particles = self._particles[self.rng.choice(count, count, p=self._weights())]
        fit = self._log_likelihood(particles)
        for _ in range(_SWEEPS):
            moved = particles + self._stride / math.sqrt(self.d) * self.rng.standard_normal(particles.shape)
            moved /= np.linalg.norm(moved, axis=1, keepdims=True)
            new_fit = self._log_likelihood(moved)
            taken = self.rng.exponential(size=count) > fit - new_fit
            particles[taken], fit[taken] = moved[taken], new_fit[taken]
            self._stride = min(self._stride * math.exp(taken.mean() - 0.3), 3.0)
        self._particles = particles
        self._log_weights = np.zeros(count)

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        self._actions = np.vstack([self._actions, action])
        self._batches = np.vstack([self._batches, [float(pulls), mean_reward]])
        self._log_weights += self._log_likelihood(self._particles, newest=1)
        if (self._weights() ** 2).sum() * len(self._particles) > 2:
            self._resample_and_move()
        weights = self._weights()
        if self.link.even:  # the mean is 0, so take the leading axis
            second_moment = self._particles.T * weights @ self._particles
            self.theta = np.linalg.eigh(second_moment).eigenvectors[:, -1].copy()
        else:
            mean = weights @ self._particles
            self.theta = mean / np.linalg.norm(mean)
