import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ridge_bandits._support import Array, stream
from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.trajectory_bound import Settings
from ridge_bandits.problem import sphere
from ridge_bandits.problem.links import Link, as_link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.theory.talk import lower_integral

_HORIZON = 100  # times the lower integral and log d, after which a run is censored
_LOPSIDED_ROUNDS = 3  # times d, likewise


def plan(s: Settings) -> Iterator[Point]:
    for link in s.links:
        for at in s.dims.pairs():
            yield Point(adaptive_sgd, link=link, role="real", **at)
        for d in s.dims.leap[-2:]:
            yield Point(adaptive_sgd, link=link, role="quiet", engine="leap", d=d)
    for role, dims in {
        "real": s.lopsided_dims,
        "quiet": s.lopsided_dims[:2],
        "confined": s.lopsided_dims,
    }.items():
        for d in dims:
            yield Point(uniform_actions, link=s.lopsided_link, role=role, d=d)


def _noise(role: str, d: int) -> float:
    return d**-0.5 if role == "quiet" else 1.0


def adaptive_sgd(s: Settings, seed: int, link: str, role: str, engine: str, d: int) -> dict[str, Any]:
    runs = s.compared_runs if d in s.dims.exact else s.runs
    options: dict[str, Any] = {"m1": "random", "seed": seed, "engine": engine, "noise": _noise(role, d)}
    horizon = math.ceil(_HORIZON * lower_integral(link, d, s.level) * math.log(d))
    return {"pulls": first_passage(s.level, link, d, "adaptive", runs, horizon=horizon, **options)}


def first_moment(link: Link, d: int, batch: int, noise: Noise, rounds: int, runs: int, seed: int) -> Array:
    """The correlation of the estimate Σ r·a after each batch, for uniform actions. A row per batch.

    Only its part along θ*, and the length of the rest, are tracked. That has the same law at any d.
    """
    rng = stream(seed)
    x, overlap = (sphere.coordinate(n, rng, rounds * runs).reshape(rounds, runs) for n in (d, d - 1))
    rewards = noise.heard(link(x), batch, rng)
    along, sideways = np.cumsum(rewards * x, axis=0), rewards * np.sqrt(1 - x**2)
    rest, length = np.empty((rounds, runs)), np.zeros(runs)
    for t, (parallel, square) in enumerate(zip(2 * sideways * overlap, sideways**2, strict=True)):
        rest[t] = length = np.sqrt(length * (length + parallel) + square)
    return along / np.hypot(along, rest)


def first_arrival(correlations: Array, batch: int, level: float) -> Array:
    """The pulls until each run of `first_moment` first reaches the level, or infinity."""
    reached = correlations >= level
    return np.where(reached.any(axis=0), batch * (reached.argmax(axis=0) + 1.0), math.inf)


def uniform_actions(s: Settings, seed: int, link: str, role: str, d: int) -> dict[str, Any]:
    """Batches are as long as still leaves noise, not the choice of actions, in charge.

    In the confined world θ* is known to lie in a subspace, whose dimension grows as d^(1/4).
    """
    noise, runs = Noise(scale=_noise(role, d)), s.lopsided_runs
    if role == "confined":
        d, runs = round(4 * d**0.25), s.runs
    batch = math.ceil(d * noise.scale**2)
    m = first_moment(as_link(link), d, batch, noise, _LOPSIDED_ROUNDS * d, runs, seed)
    return {"pulls": first_arrival(m, batch, s.level)}
