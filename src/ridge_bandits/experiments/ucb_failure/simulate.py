import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ridge_bandits.engines.settling import sgd_burn_in
from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.ucb_failure import Settings
from ridge_bandits.learners.least_squares import LeastSquares
from ridge_bandits.learners.play import burn_in, games
from ridge_bandits.learners.ucb import EluderUCB

_RUNS_PER_POINT = 64  # lets the largest d spread over shards


def plan(s: Settings) -> Iterator[Point]:
    for power in s.powers:
        for d in power.dims:
            horizon = math.ceil(power.horizon * d ** (power.p + 1))
            for learner, runs in [("Eluder-UCB", s.runs), ("least squares", s.baseline_runs)]:
                runs *= max(1, 32 // d)  # at small d a run is cheap, and its time varies most
                for first in range(0, runs, _RUNS_PER_POINT):
                    batch = {"first": first, "runs": min(_RUNS_PER_POINT, runs - first)}
                    yield Point(regression, p=power.p, learner=learner, d=d, horizon=horizon, **batch)
            yield Point(coverage, p=power.p, d=d, horizon=horizon)
            yield Point(adaptive_sgd, p=power.p, learner="SGD, adaptive", d=d)
            yield Point(cautious_sgd, p=power.p, learner="SGD, Lemma 4.2", d=d)


def regression(
    s: Settings, seed: int, p: int, learner: str, d: int, horizon: int, first: int, runs: int
) -> dict[str, Any]:
    factory = partial(EluderUCB, width=s.width) if learner == "Eluder-UCB" else LeastSquares
    return {"pulls": burn_in(factory, f"x^{p}", d, horizon, runs, seed, level=s.level)}


def coverage(s: Settings, seed: int, p: int, d: int, horizon: int) -> dict[str, Any]:
    """How often θ* is in the confidence set, looking once in 16 rounds."""
    shares = []
    for bandit, learner in games(partial(EluderUCB, width=s.width), f"x^{p}", d, 4, seed):
        assert isinstance(learner, EluderUCB)
        looks = (
            learner.gap(bandit.theta_star)
            for i, _ in enumerate(bandit.rounds(learner, horizon))
            if i % 16 == 0
        )
        shares.append(np.mean([gap <= learner.beta for gap in looks]))
    return {"inside": shares}


def adaptive_sgd(s: Settings, seed: int, p: int, learner: str, d: int) -> dict[str, Any]:
    return sgd_burn_in(f"x^{p}", d, "adaptive", s.sgd_runs, seed, 1e3 * d**p, s.level)


def cautious_sgd(s: Settings, seed: int, p: int, learner: str, d: int) -> dict[str, Any]:
    return {
        "pulls": first_passage(s.level, f"x^{p}", d, "lemma4.2", s.sgd_runs, seed=seed, engine="leap"),
        "engine": "leap",
    }
