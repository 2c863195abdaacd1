import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from ridge_bandits._support import Array
from ridge_bandits.engines.single_steps import dissect
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.one_step import Settings


def plan(s: Settings) -> Iterator[Point]:
    for link, d, sigma, m in product(s.links, s.dims, s.sigmas, s.correlations):
        yield Point(steps, link=link, d=d, sigma=sigma, m=m)
    for link in s.links:
        for variable, values in {"σ": s.small_sigmas, "√(1 - m²)": s.small_sines}.items():
            yield from (Point(near_a_limit, link=link, variable=variable, size=size) for size in values)
    for link, sigma, eta in product(s.links, s.sigmas, s.normalising_etas):
        yield Point(normalising, link=link, sigma=sigma, eta=eta)


def _psi1_norm(sample: Array) -> Array:
    """For each row, the K with mean exp(|ξ|/K) = 2, by Newton's method in 1/K."""
    size = np.abs(sample)
    rate = math.log(2) / size.mean(
        axis=1, keepdims=True
    )  # too high, by Jensen's inequality, so it only falls
    for _ in range(6):
        weight = np.exp(rate * size)
        rate -= (
            np.log(weight.mean(1, keepdims=True) / 2)
            * weight.sum(1, keepdims=True)
            / (weight * size).sum(1, keepdims=True)
        )
    return 1 / rate[:, 0]


def steps(s: Settings, seed: int, link: str, d: int, sigma: float, m: float) -> pd.DataFrame:
    tables = []
    for index, noise in enumerate(s.noises):
        taken = dissect(link, d, m, sigma, s.eta, s.batches * s.steps_per_batch, seed + index, noise=noise)
        drift, half = (values.reshape(s.batches, -1) for values in (taken.drift, taken.half))
        columns = {"noise": noise, "drift": drift.mean(axis=1), "psi1": _psi1_norm(half - m - drift.mean())}
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)


def near_a_limit(s: Settings, seed: int, link: str, variable: str, size: float) -> pd.DataFrame:
    """As σ → 0 or m → 1, with the other held at its middle value."""
    sigma, m = s.sigmas[0], s.correlations[len(s.correlations) // 2]
    sigma, m = (size, m) if variable == "σ" else (sigma, math.sqrt(1 - size**2))
    d = s.dims[len(s.dims) // 2]
    return steps(s, seed, link, d, sigma, m).assign(d=d, sigma=sigma, m=m)


def normalising(s: Settings, seed: int, link: str, sigma: float, eta: float) -> pd.DataFrame:
    """The loss that a share δ of steps exceed, outright or as a share of m. It does not depend on d, so this
    takes the least, where the residual varies most.
    """
    tables, count = [], s.batches * math.ceil(10 / s.deltas[0])
    for index, (m, noise) in enumerate(product([s.correlations[0], s.correlations[-1]], s.noises)):
        taken = dissect(link, s.dims[0], m, sigma, eta, count, seed + index, noise=noise)
        half, after = (values.reshape(s.batches, -1) for values in (taken.half, taken.after))
        loss = np.maximum(half - after, np.where(half > 0, 1 - after / half, 0))
        gains = ((half >= 0) & (after > half + 1e-15)).sum(axis=1)
        for delta in s.deltas:
            exceeded = np.quantile(loss, 1 - delta, axis=1)
            tables.append(
                pd.DataFrame({"m": m, "noise": noise, "delta": delta, "loss": exceeded, "gains": gains})
            )
    return pd.concat(tables)
