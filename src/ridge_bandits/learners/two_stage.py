"""The talk's whole algorithm: direction search, then explore-then-commit."""

from functools import partial
from typing import Any

from ridge_bandits.learners.direction_search import DirectionSearch
from ridge_bandits.learners.explore_then_commit import MAX_D, ExploreThenCommit
from ridge_bandits.learners.protocol import Learner
from ridge_bandits.model.arguments import Array, dimension
from ridge_bandits.model.links import Link
from ridge_bandits.model.noise import Noise


class TwoStage(Learner):
    """By default the stages meet, with `target` = 1 - 3γ/4. Other keywords are `DirectionSearch`'s."""

    def __init__(
        self,
        link: str | Link,
        d: int,
        seed: int | None = None,
        start: Any = None,
        noise: float | str | Noise = 1.0,
        target: float = 0.5,
        gamma: float | None = None,
        probe: float | None = None,
        exploration: float = 1.0,
        **search: Any,
    ) -> None:
        super().__init__(link, dimension(d, MAX_D), seed, start, noise)
        own_seed = int(self.rng.integers(2**63))
        self.stage: Learner = DirectionSearch(link, d, own_seed, self.theta, noise, target, **search)
        self._second = partial(
            ExploreThenCommit,
            link,
            d,
            own_seed,
            noise=noise,
            gamma=4 * (1 - target) / 3 if gamma is None else gamma,
            probe=probe,
            exploration=exploration,
        )
        self._second(self.theta)  # refuse its bad arguments now, not after the search

    def choose(self) -> tuple[Array, float]:
        return self.stage.ask()

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        self.stage.tell(mean_reward)
        self.theta = self.stage.theta
        if isinstance(self.stage, DirectionSearch) and self.stage.done:
            self.stage = self._second(self.theta)
