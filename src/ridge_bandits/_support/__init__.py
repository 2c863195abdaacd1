"""What every layer needs, and no user: argument checks, random streams, file writing, the import scanner."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Unsuited(ValueError):
    """A method does not apply to this problem. Unlike a bug, that may stand in a table as "not run"."""


def stream(seed: int, *key: int) -> np.random.Generator:
    """The generator that a seed gives to one key, such as a run. Different keys are independent."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
