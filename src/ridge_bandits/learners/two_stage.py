"""The talk's whole algorithm: direction search, then explore-then-commit."""

from typing import Any

from numpy.typing import ArrayLike

from ridge_bandits._support import Array, check
from ridge_bandits.learners.direction_search import DirectionSearch
from ridge_bandits.learners.explore_then_commit import MAX_D, ExploreThenCommit
from ridge_bandits.problem.links import Link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.protocol.learner import Learner
from ridge_bandits.protocol.state import saved


class TwoStage(Learner, kind="TwoStage"):
    """By default the stages meet, with `target` = 1 - 3γ/4. The keywords are `DirectionSearch`'s."""

    SAVED_NAMES = Learner.SAVED_NAMES | saved("stage _commit_seed gamma probe exploration")

    def __init__(
        self,
        link: str | Link,
        d: int,
        seed: int | None = None,
        start: ArrayLike | None = None,
        noise: float | str | Noise | None = None,
        target: float = 0.5,
        gamma: float | None = None,
        probe: float | None = None,
        exploration: float = 1.0,
        *,
        kappa1: float = 0.4,
        kappa2: float = 0.2,
        delta: float = 0.05,
        batch_factor: float = 1.0,
    ) -> None:
        # If the noise is not given, the search measures it.
        super().__init__(link, check.dimension(d, MAX_D), seed, start, 1.0 if noise is None else noise)
        self._commit_seed = int(self.rng.integers(2**63))
        search = dict(target=target, kappa1=kappa1, kappa2=kappa2, delta=delta, batch_factor=batch_factor)
        self.stage: Learner = DirectionSearch(link, d, self._commit_seed, self.theta, noise, **search)
        self.gamma = 4 * (1 - target) / 3 if gamma is None else gamma
        self.probe = probe
        self.exploration = exploration
        self._second_stage()  # refuse its bad arguments now, not after the search

    def _second_stage(self) -> Learner:
        own: dict[str, Any] = dict(gamma=self.gamma, probe=self.probe, exploration=self.exploration)
        return ExploreThenCommit(self.link, self.d, self._commit_seed, self.theta, self.noise_scale, **own)

    def choose(self) -> tuple[Array, float]:
        return self.stage.ask()

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        self.stage.tell(mean_reward)
        self.theta = self.stage.theta
        self.noise_scale = self.stage.noise_scale
        if isinstance(self.stage, DirectionSearch) and self.stage.done:
            self.stage = self._second_stage()
