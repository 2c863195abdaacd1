"""The non-interactive baseline: uniform actions, and least squares."""

from typing import Any

from ridge_bandits.learners.protocol import Learner
from ridge_bandits.learners.regression import History
from ridge_bandits.model import sphere
from ridge_bandits.model.arguments import Array, real, whole
from ridge_bandits.model.links import Link
from ridge_bandits.model.noise import Noise

REFIT_GROWTH = 1.05


class LeastSquares(Learner):
    """Refits from several starts whenever the data have grown 5%. Its actions never depend on the rewards.

    An action is repeated t / (diversity·d) times, so that the history grows as log t and not as t.
    """

    def __init__(
        self,
        link: str | Link,
        d: int,
        seed: int | None = None,
        start: Any = None,
        noise: float | str | Noise = 1.0,
        restarts: int = 2,
        diversity: float = 5.0,
    ) -> None:
        super().__init__(link, d, seed, start, noise)
        self.restarts, self.diversity = whole("restarts", restarts, 0, 1000), real("diversity", diversity, 1)
        self.history = History(self.link, self.d, self.noise_scale)
        self.next_refit = 1.0

    def choose(self) -> tuple[Array, float]:
        return sphere.uniform(self.d, self.rng), 1 + int(self.pulls / (self.diversity * self.d))

    def refit(self) -> Array:
        fresh = sphere.uniform(self.d, self.rng, self.restarts)
        return self.history.fit([self.theta, self.history.moment_direction(), *fresh])

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        self.history.add(action, pulls, mean_reward)
        if self.pulls >= self.next_refit:
            self.theta, self.next_refit = self.refit(), REFIT_GROWTH * self.pulls
