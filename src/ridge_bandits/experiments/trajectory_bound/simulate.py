import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.trajectory_bound import Settings
from ridge_bandits.learners.play import games
from ridge_bandits.learners.protocol import Learner
from ridge_bandits.model import sphere
from ridge_bandits.model.arguments import Array
from ridge_bandits.model.talk_bounds import lower_integral

_HORIZON = 100  # times the lower integral and log d, after which a run is censored
_LOPSIDED_ROUNDS = 6  # times d, likewise


class FirstMoment(Learner):
    """Uniform actions, and the estimate Σ r·a. Unlike least squares it stays cheap at large d."""

    def __init__(self, link: str, d: int, seed: int, batch: int) -> None:
        super().__init__(link, d, seed)
        self.batch, self.theta = batch, 1e-9 * self.theta

    def choose(self) -> tuple[Array, float]:
        return sphere.uniform(self.d, self.rng), self.batch

    def learn(self, action: Array, pulls: float, mean_reward: float) -> None:
        self.theta += mean_reward * action


def plan(s: Settings) -> Iterator[Point]:
    for link in s.links:
        for at in s.dims.pairs():
            yield Point(adaptive_sgd, link=link, role="real", **at)
        for d in s.dims.leap[-2:]:
            yield Point(adaptive_sgd, link=link, role="quiet", engine="leap", d=d)
    for role, dims in {"real": s.lopsided_dims, "quiet": s.lopsided_dims[:2]}.items():
        for d in dims:
            yield Point(uniform_actions, link=s.lopsided_link, role=role, d=d)


def _noise(role: str, d: int) -> float:
    return d**-0.5 if role == "quiet" else 1.0


def adaptive_sgd(s: Settings, seed: int, link: str, role: str, engine: str, d: int) -> dict[str, Any]:
    runs = s.compared_runs if d in s.dims.exact else s.runs
    options: dict[str, Any] = {"m1": "random", "seed": seed, "engine": engine, "noise": _noise(role, d)}
    horizon = math.ceil(_HORIZON * lower_integral(link, d, s.level) * math.log(d))
    return {"pulls": first_passage(s.level, link, d, "adaptive", runs, horizon=horizon, **options)}


def uniform_actions(s: Settings, seed: int, link: str, role: str, d: int) -> dict[str, Any]:
    """Batches are as long as still leaves noise, not the choice of actions, in charge."""
    noise, found = _noise(role, d), []
    factory = partial(FirstMoment, batch=math.ceil(d * noise**2))
    for bandit, learner in games(factory, link, d, s.lopsided_runs, seed, noise=noise):
        rounds = bandit.rounds(learner, 1e100, _LOPSIDED_ROUNDS * d)
        found.append(next((t for t, *_ in rounds if bandit.correlation(learner) >= s.level), math.inf))
    return {"pulls": np.array(found, dtype=float)}
