from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from ridge_bandits._support import Array, stream
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.sphere_lemmas import Settings
from ridge_bandits.problem import sphere
from ridge_bandits.problem.links import as_link

CONVEX: dict[str, Callable[[Array], Array]] = {
    "t^2": np.square,
    "t^1.5": lambda t: t**1.5,
    "exp(-t)": lambda t: np.exp(-t),
    "max(t - 1.5, 0)": lambda t: np.maximum(t - 1.5, 0),
}


def plan(s: Settings) -> Iterator[Point]:
    for d in s.dims:
        yield Point(stein, d=d, norm=1.0)
        yield Point(convex_order, d=d)
    yield Point(stein, d=s.dims[0], norm=0.5)


def _projections(s: Settings, rng: np.random.Generator, d: int) -> Array:
    """<α, Z> for one unit α, from real d-vectors."""
    alpha = sphere.uniform(d, rng)
    return np.array([sphere.uniform(d, rng, s.draws_per_batch) @ alpha for _ in range(s.batches)])


def stein(s: Settings, seed: int, d: int, norm: float) -> pd.DataFrame:
    x = norm * _projections(s, stream(seed), d)
    return pd.concat(
        pd.DataFrame(
            {
                "function": f.text,
                "left": (x * (f(x) - f(0.0))).mean(axis=1),
                "right": (f.derivative(x) * (1 - x**2)).mean(axis=1) / (d - 1),
            }
        )
        for f in map(as_link, s.functions)
    )


def convex_order(s: Settings, seed: int, d: int) -> pd.DataFrame:
    """With t = d·<α, X>², whose mean is 1 under both laws."""
    rng = stream(seed)
    on_sphere = d * _projections(s, rng, d) ** 2
    gaussian = rng.standard_normal(on_sphere.shape) ** 2
    return pd.concat(
        pd.DataFrame({"function": name, "left": g(on_sphere).mean(axis=1), "right": g(gaussian).mean(axis=1)})
        for name, g in (CONVEX | {"sqrt(t)": np.sqrt}).items()
    )
