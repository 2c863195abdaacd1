import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from ridge_bandits.engines.procedure import acceptance_threshold, whole_procedure
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.whole_procedure import Settings
from ridge_bandits.model import sphere, theory
from ridge_bandits.model.arguments import stream
from ridge_bandits.model.links import as_link


def plan(s: Settings) -> Iterator[Point]:
    for link, d in product(s.test_links, s.test_dims):
        yield Point(smallest_test, link=link, d=d)
    for regime, at in product(["burn-in", "learning"], s.dims.pairs()):
        yield Point(exploration, regime=regime, **at)
        yield Point(regret, regime=regime, **at)


def smallest_test(s: Settings, seed: int, link: str, d: int) -> dict[str, Any]:
    """The least batch at which few enough accepted starts have m < 1/√d, and the pulls per accepted start."""
    f, rng, found = as_link(link), stream(seed), []
    threshold = acceptance_threshold(f, d)
    for _ in range(s.test_batches):
        m, noise = (
            sphere.coordinate(d, rng, s.candidates_per_batch),
            rng.standard_normal(s.candidates_per_batch),
        )
        margin, bad = f(m) - threshold, m < 1 / math.sqrt(d)
        low, high = 0.0, 200.0
        for _ in range(16):  # bisect on the log of the batch
            accepted = margin + noise * math.exp(-(middle := (low + high) / 2) / 2) >= 0
            low, high = (
                (low, middle) if (accepted & bad).sum() <= s.test_error * accepted.sum() else (middle, high)
            )
        found.append((math.exp(high), math.exp(high) / accepted.mean()))
    return dict(zip(["batch", "pulls"], np.transpose(found), strict=True))


def _runs(s: Settings, d: int) -> int:
    return s.compared_runs if d in s.dims.exact else s.runs


def exploration(s: Settings, seed: int, regime: str, engine: str, d: int) -> dict[str, Any]:
    """Pulls after which m stays above 1 - ε. With the small ε, d²/ε outgrows the integral."""
    epsilon = (
        0.05
        if regime == "burn-in"
        else min(d**2 / (100 * theory.burn_in_integral(s.link, d) * math.sqrt(d)), 0.01)
    )
    table = whole_procedure(
        s.link, d, "exploration", 10 * d**2 / epsilon, _runs(s, d), seed, engine=engine, points=300
    )
    below = table["t"].where(table["m"] < 1 - epsilon, -1).groupby(table["run"]).max()
    pulls = table[table["t"] > below[table["run"]].to_numpy()].groupby("run")["t"].min()
    return {
        "pulls": pulls.reindex(below.index, fill_value=math.inf),
        "test_pulls": table.groupby("run")["test_pulls"].first(),
        "learning_term": d**2 / epsilon,
    }


def regret(s: Settings, seed: int, regime: str, engine: str, d: int) -> dict[str, Any]:
    """With the long horizon, d√T outgrows the integral."""
    integral = theory.burn_in_integral(s.link, d)
    pulls = integral if regime == "burn-in" else (integral / d) ** 2 * (d / 8) ** 4
    table = whole_procedure(s.link, d, "regret", math.ceil(pulls), _runs(s, d), seed, engine=engine, points=2)
    last = table.groupby("run").last()
    return {
        "regret": last["regret"],
        "test_pulls": last["test_pulls"],
        "learning_term": d * np.sqrt(last["t"].median()),
    }
