"""The talk's whole algorithm: direction search, then explore-then-commit."""

from typing import Any

from ridge_bandits.learners.direction_search import DirectionSearch
from ridge_bandits.learners.explore_then_commit import MAX_D, ExploreThenCommit
from ridge_bandits.learners.protocol import Learner
from ridge_bandits.model.arguments import Array, dimension
from ridge_bandits.model.links import Link
from ridge_bandits.model.noise import Noise


class TwoStage(Learner, kind="TwoStage"):
    """By default the stages meet, with `target` = 1 - 3γ/4. Other keywords are `DirectionSearch`'s."""

    SAVED_NAMES = Learner.SAVED_NAMES | {
        "stage": "stage",
        "commit_seed": "_commit_seed",
        "gamma": "gamma",
        "probe": "probe",
        "exploration": "exploration",
    }

    def __init__(
        self,
        link: str | Link,
        d: int,
        seed: int | None = None,
        start: Any = None,
        noise: float | str | Noise | None = None,
        target: float = 0.5,
        gamma: float | None = None,
        probe: float | None = None,
        exploration: float = 1.0,
        **search: Any,
    ) -> None:
        # If the noise is not given, the search measures it.
        super().__init__(link, dimension(d, MAX_D), seed, start, 1.0 if noise is None else noise)
        self._commit_seed = int(self.rng.integers(2**63))
        self.stage: Learner = DirectionSearch(link, d, self._commit_seed, self.theta, noise, target, **search)
        self.gamma = 4 * (1 - target) / 3 if gamma is None else gamma
        self.probe = probe
        self.exploration = exploration
        self._second_stage()  # refuse its bad arguments now, not after the search

    def _second_stage(self) -> Learner:
        return ExploreThenCommit(
            self.link,
            self.d,
            self._commit_seed,
            self.theta,
            self.noise_scale,
            gamma=self.gamma,
            probe=self.probe,
            exploration=self.exploration,
        )

    def choose(self) -> tuple[Array, float]:
        return self.stage.ask()

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        self.stage.tell(mean_reward)
        self.theta, self.noise_scale = self.stage.theta, self.stage.noise_scale
        if isinstance(self.stage, DirectionSearch) and self.stage.done:
            self.stage = self._second_stage()
