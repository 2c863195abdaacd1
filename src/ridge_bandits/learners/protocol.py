"""The ask/tell protocol, and a base class that keeps its rules."""

import math
import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np

from ridge_bandits.model import sphere
from ridge_bandits.model.arguments import MAX_VECTOR_D, Array, dimension, entropy, unit_vector
from ridge_bandits.model.files import replacing
from ridge_bandits.model.links import Link, as_link
from ridge_bandits.model.noise import Noise, as_noise

FORMAT_VERSION = 1


class Player(Protocol):
    """All that `play` needs of a learner. It never sees θ*."""

    @property
    def estimate(self) -> Array: ...

    def ask(self) -> tuple[Array, float]: ...

    def tell(self, mean_reward: float) -> None: ...


Factory = Callable[..., Player]


class Learner(ABC):
    """Subclasses write `choose` and `learn`, keep `theta` up to date, and draw only from `rng`."""

    def __init__(
        self,
        link: str | Link,
        d: int,
        seed: int | None = None,
        start: Any = None,
        noise: float | str | Noise = 1.0,
    ) -> None:
        self.link = as_link(link)
        self.d = dimension(d, MAX_VECTOR_D)
        self.rng = np.random.default_rng(entropy(seed))
        self.theta = (
            sphere.uniform(self.d, self.rng) if start is None else unit_vector("start", start, self.d)
        )
        self.noise_scale = as_noise(noise).scale
        self.pulls: float = 0
        self._asked: tuple[Array, float] | None = None

    @abstractmethod
    def choose(self) -> tuple[Array, float]:
        """The next action, in the unit ball, and how many times to pull it."""

    @abstractmethod
    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        """Take in the batch that `choose` asked for. `self.pulls` already counts it."""

    @property
    def estimate(self) -> Array:
        """The current guess at θ*, a unit vector."""
        return self.theta.copy()

    def ask(self) -> tuple[Array, float]:
        """An action and how many times to play it. Asking again before `tell` gives the same answer."""
        if self._asked is None:
            self._asked = self.choose()
        return self._asked[0].copy(), self._asked[1]

    def tell(self, mean_reward: float) -> None:
        """Report the mean reward of the batch. A refused reward changes nothing."""
        if self._asked is None:
            raise ValueError("tell() needs an ask() before it: no action is waiting for its reward")
        try:
            usable = math.fabs(mean_reward) < 1e100
        except (TypeError, OverflowError):
            usable = False
        if not usable:
            raise ValueError(f"mean_reward must be a finite number, below 1e100 in size, not {mean_reward!r}")
        (action, pulls), self._asked = self._asked, None
        self.pulls += pulls
        self.learn(action, pulls, float(mean_reward))

    def save(self, path: str | Path) -> None:
        """Store the whole state, random numbers and any unanswered `ask` included."""
        with replacing(path) as draft:
            draft.write_bytes(pickle.dumps({"format_version": FORMAT_VERSION, "learner": self}))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Resume a saved learner. The file is a pickle, so load only files that you trust."""
        try:
            stored = pickle.loads(Path(path).read_bytes())
            version, learner = stored["format_version"], stored["learner"]
        except (pickle.UnpicklingError, EOFError, KeyError, TypeError):
            raise ValueError(f"path {str(path)!r} does not hold a saved learner") from None
        if version != FORMAT_VERSION or not isinstance(learner, cls):
            raise ValueError(f"path {str(path)!r} holds no {cls.__name__} of format version {FORMAT_VERSION}")
        return learner
