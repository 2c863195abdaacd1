"""Reward noise. At scale 1 every law has mean 0 and variance 1, and is 1-sub-Gaussian."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ridge_bandits.model.arguments import choice, real

LAWS = ("gaussian", "rademacher", "uniform")
GAUSSIAN, RADEMACHER, UNIFORM = range(3)
# The mean of more draws than this is taken as Gaussian.
_LARGEST_EXACT_BATCH = {"gaussian": 0, "rademacher": 2**53, "uniform": 1000}


@dataclass(frozen=True)
class Noise:
    law: str = "gaussian"
    scale: float = 1.0

    def __post_init__(self) -> None:
        choice("noise", self.law, LAWS)
        real("noise", self.scale, 0, 1e6)

    def mean_of(self, pulls: float, rng: np.random.Generator) -> float:
        """The mean noise of a batch of pulls, at a cost that does not grow with the batch."""
        if pulls > _LARGEST_EXACT_BATCH[self.law]:
            return self.scale * rng.standard_normal() / math.sqrt(pulls)
        if self.law == "rademacher":
            return self.scale * (2 * rng.binomial(int(pulls), 0.5) / pulls - 1)
        return self.scale * math.sqrt(3) * rng.uniform(-1, 1, int(pulls)).mean()

    def heard(self, mean: Any, pulls: float, rng: np.random.Generator) -> Any:
        """The mean reward of a batch whose expectation is `mean`. An array of them takes Gaussian noise."""
        if isinstance(mean, np.ndarray):
            return mean + self.scale / math.sqrt(pulls) * rng.standard_normal(mean.shape)
        return mean + self.mean_of(pulls, rng)


def as_noise(noise: "float | str | Noise") -> Noise:
    """A number is a Gaussian's standard deviation; a name is that law at scale 1."""
    if isinstance(noise, Noise):
        return noise
    return Noise(law=noise) if isinstance(noise, str) else Noise(scale=noise)
