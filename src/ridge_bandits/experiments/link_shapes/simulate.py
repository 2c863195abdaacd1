import math
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.engines.simulation import first_passage, simulate
from ridge_bandits.evidence.points import Point
from ridge_bandits.evidence.settings import Reach
from ridge_bandits.experiments.link_shapes import Settings
from ridge_bandits.learners.play import games
from ridge_bandits.learners.power_method import PowerMethod
from ridge_bandits.theory.talk import upper_integral

_ITERATIONS = 10
_CONTROL_POWER = 3.0
_HORIZON = 30  # times the talk's upper integral, after which a run is censored


def plan(s: Settings) -> Iterator[Point]:
    for p, overlap in s.sgd_powers.items():
        for at in Reach(exact=[overlap], leap=[overlap, *s.sgd_dims]).pairs():
            yield Point(on_a_power, p=float(p), **at)
    for d in s.sgd_dims:
        yield Point(on_a_power, p=_CONTROL_POWER, engine="leap", d=d)
    for start, length, factor in product([0.0, s.dent_at], s.flat_lengths, s.eta_factors):
        stretch = {"start": start, "length": length, "eta_factor": factor}
        yield Point(on_a_flat_stretch, **stretch, engine="leap", d=s.flat_dims.leap[-1])
    for start, engine, d in product([0.0, s.dent_at], ["exact", "leap"], s.flat_dims.exact):
        stretch = {"start": start, "length": s.flat_lengths[0], "eta_factor": 0.5}
        yield Point(on_a_flat_stretch, **stretch, engine=engine, d=d)
    for at in s.relu_dims.pairs():
        yield Point(on_a_dead_zone, link=f"max(x - {s.relu_threshold}, 0)", **at)
    for d in s.relu_dims.leap:
        yield Point(on_a_dead_zone, link="x^3", engine="leap", d=d)
    for p in s.method_powers:
        for d, epsilon in product(s.method_dims, s.method_epsilons):
            yield Point(one_iteration, role="real", p=p, d=d, epsilon=epsilon)
        for d in s.method_dims[0], s.method_dims[-1]:
            yield Point(one_iteration, role="control", p=p, d=d, epsilon=s.method_epsilons[0])
        yield Point(many_iterations, p=p, d=s.method_dims[0], epsilon=s.method_epsilons[0] / 2)


def _adaptive_sgd(link: str, d: int, runs: int, cost: float = 0, **options: Any) -> dict[str, Any]:
    """`cost` stands in for an integral that is infinite. No link is easier than the linear one."""
    horizon = math.ceil(_HORIZON * (cost or max(upper_integral(link, d), upper_integral("x", d))))
    return {"pulls": first_passage(0.5, link, d, "adaptive", runs, m1="random", horizon=horizon, **options)}


def on_a_power(s: Settings, seed: int, p: float, engine: str, d: int) -> pd.DataFrame:
    """Regret at every half decade, until far past burn-in; or until 10·d² where engines are compared."""
    last = 1e4 * float(d) ** max(p, 2) if d in s.sgd_dims else 10.0 * d**2
    times = (d**2 * 10 ** np.arange(-1, math.log10(last / d**2) + 0.01, 0.5)).round()
    options: dict[str, Any] = {"seed": seed, "engine": engine, "horizon": times[-1], "points": times}
    runs = simulate(f"sign(x)*|x|^{p}", d, runs=s.runs, m1="random", **options)
    return runs.astype({"t": float}).query("t > 0")


def on_a_flat_stretch(
    s: Settings, seed: int, start: float, length: float, d: int, **options: Any
) -> dict[str, Any]:
    runs = s.compared_runs if d in s.flat_dims.exact else s.flat_runs
    return _adaptive_sgd(s.flat_link(start, length), d, runs, seed=seed, **options)


def on_a_dead_zone(s: Settings, seed: int, link: str, engine: str, d: int) -> dict[str, Any]:
    if link == "x^3":
        return _adaptive_sgd(link, d, s.runs, seed=seed, engine=engine)
    runs = 2 * s.compared_runs if d in s.relu_dims.exact else s.runs
    return _adaptive_sgd(link, d, runs, d**2 * (1 - s.relu_threshold**2) ** -d / 10, seed=seed, engine=engine)


def _iterated(
    seed: int, p: int, d: int, epsilon: float, directions: int, iterations: int, runs: int, **start: Any
) -> dict[str, Any]:
    found = []
    for bandit, learner in games(
        partial(PowerMethod, epsilon=epsilon, directions=directions), f"x^{p}", d, runs, seed, **start
    ):
        pulls = sum(n for _, n, *_ in bandit.rounds(learner, 1e100, iterations * 2 * directions * d))
        found.append(float(learner.estimate @ bandit.direction))
    return {"m": found, "pulls": float(pulls)}


def one_iteration(s: Settings, seed: int, role: str, p: int, d: int, epsilon: float) -> dict[str, Any]:
    """The hardest step of the power method: from correlation 1/√d. The control's link is x^(p+1)."""
    power, runs = (p, s.method_runs) if role == "real" else (p + 1, s.method_runs // 4 + 2)
    return _iterated(seed, power, d, epsilon, directions=2, iterations=1, runs=runs, m1=d**-0.5)


def many_iterations(s: Settings, seed: int, p: int, d: int, epsilon: float) -> dict[str, Any]:
    return _iterated(seed, p, d, epsilon, directions=4, iterations=_ITERATIONS, runs=16)
