import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.engines.anatomy import dissect
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.population_loss import Settings
from ridge_bandits.model import sphere
from ridge_bandits.model.arguments import stream
from ridge_bandits.model.links import as_link


def plan(s: Settings) -> Iterator[Point]:
    for link, sigma in product([s.link, s.control_link], s.sigmas):
        yield Point(drift, link=link, sigma=sigma)
    for sigma in s.sigmas_drawn:
        yield Point(loss, sigma=sigma)
    for link in s.monotone_links:
        yield Point(hermite, link=link)
    for p, d in product(s.powers, s.dims):
        yield Point(linear_term, p=p, d=d)


def drift(s: Settings, seed: int, link: str, sigma: float) -> dict[str, Any]:
    steps = dissect(link, s.d, s.m, sigma, 1.0, s.batches * 100, seed)
    return {"drift": steps.drift.reshape(s.batches, -1).mean(axis=1)}


def loss(s: Settings, seed: int, sigma: float) -> pd.DataFrame:
    """E (f(<θ*, a>) - f(<θ, a>))², with the same directions at every m."""
    f, c, x = (
        as_link(s.link),
        math.sqrt(1 - sigma**2),
        sphere.coordinate(s.d - 1, stream(seed), s.draws_per_batch),
    )
    m = np.linspace(0, 1, 41)[:, None]
    squares = (f(c * m + sigma * np.sqrt(1 - m**2) * x) - f(c)) ** 2
    return pd.DataFrame(
        {"m": m[:, 0], "loss": squares.mean(axis=1), "error": squares.std(axis=1) / math.sqrt(len(x))}
    )


def hermite(s: Settings, seed: int, link: str) -> dict[str, Any]:
    """E f(Z)·Z, with f held constant outside [-1, 1]."""
    z = stream(seed).standard_normal((s.batches, s.draws_per_batch))
    return {"coefficient": (as_link(link)(z) * z).mean(axis=1)}


def linear_term(s: Settings, seed: int, p: int, d: int) -> dict[str, Any]:
    """Minus the slope in m, at 0, of the squared loss under actions N(0, I/d): 2·E f(U)·f'(V)·U."""
    f, (u, v) = (
        as_link(f"x^{p}"),
        stream(seed).standard_normal((2, s.batches, s.draws_per_batch)) / math.sqrt(d),
    )
    step = 0.01
    at = [
        (f(u) - f(m * u + math.sqrt(1 - m**2) * v)) ** 2 + (f(u) - f(m * u - math.sqrt(1 - m**2) * v)) ** 2
        for m in (-step, step)
    ]
    return {"coefficient": (at[0] - at[1]).mean(axis=1) / (4 * step)}
