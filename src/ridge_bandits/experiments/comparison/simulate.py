import math
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits._support import Array, Unsuited
from ridge_bandits.engines import burn_in as sgd_burn_in
from ridge_bandits.engines.procedure import tested_then_traced, whole_schedule
from ridge_bandits.engines.simulation import Trace, simulate
from ridge_bandits.evidence.points import Point
from ridge_bandits.evidence.statistics import median
from ridge_bandits.experiments.comparison import Contest, Settings
from ridge_bandits.learners.compared import COMPARED, ComparedLearner, own_learner
from ridge_bandits.learners.play import burn_in, play
from ridge_bandits.problem.links import as_link
from ridge_bandits.problem.noise import Noise

_COLUMNS = ["pulls", "action_pulls", "run", "t", "m", "regret"]
_SGD_RUNS = 8  # times the other learners', as its engines are so much faster
_STEPPED_LIMIT = 10**6  # pulls, for a link on which SGD cannot leap


def plan(s: Settings) -> Iterator[Point]:
    return contest_points(s, s.links)


def contest_points(s: Contest, links: list[str]) -> Iterator[Point]:
    entries = [("SGD", "published"), ("SGD", "adaptive")]
    entries += product(COMPARED, ["published", "tuned"] if s.tuning_runs else ["published"])
    entries += [(name, "own") for name in s.learners]
    for link, (learner, constants), d in product(links, entries, s.dims):
        yield Point(contest, link=link, learner=learner, constants=constants, d=d)


def _times(s: Contest, horizon: float) -> Array:
    times = np.append(np.geomspace(1, s.horizons[-1], 61).round(), s.horizons)
    return np.unique(times[times <= horizon])


def _thinned(s: Contest, runs: int, d: int) -> int:
    """At larger d a run costs more, and varies less."""
    return min(runs, max(runs * s.all_runs_up_to // d, runs // 4, 2))


def _has_paths(s: Contest, d: int) -> bool:
    return d <= max(s.regret_up_to, s.dims[0])


def _rows(burn_ins: dict[str, Any], paths: pd.DataFrame | None, engine: str, note: str = "") -> pd.DataFrame:
    """Burn-in times, then paths, in one table."""
    tables = [pd.DataFrame(burn_ins)] + ([] if paths is None else [paths.astype({"t": float})])
    return pd.concat(tables).reindex(columns=_COLUMNS).assign(engine=engine, note=note)


def _sgd_burn_ins(s: Contest, link: str, d: int, runs: Trace, delays: Any = 0.0) -> dict[str, Array]:
    return {
        "pulls": sgd_burn_in.of_estimate(runs, d, s.level, delays),
        "action_pulls": sgd_burn_in.of_actions(runs, as_link(link), d, s.level, delays),
    }


def _adaptive_sgd(s: Contest, seed: int, link: str, d: int, noise: Noise) -> pd.DataFrame:
    def until(horizon: float, engine: str) -> pd.DataFrame:
        options: dict[str, Any] = {"horizon": horizon, "noise": noise, "seed": seed, "engine": engine}
        runs = sgd_burn_in.burn_in_trace(link, d, "adaptive", _SGD_RUNS * s.runs, **options)
        paths = None
        if _has_paths(s, d):
            options["points"] = _times(s, horizon)
            paths = simulate(link, d, "adaptive", _SGD_RUNS * s.regret_runs, "random", **options)
        note = f"censored at {horizon:,.0f} pulls, as it cannot leap" * (horizon < s.horizons[-1])
        return _rows(_sgd_burn_ins(s, link, d, runs), paths, runs.engine, note)

    try:
        return until(s.horizons[-1], "auto")
    except Unsuited:
        return until(min(s.horizons[-1], _STEPPED_LIMIT), "exact")


def _published_sgd(s: Contest, seed: int, link: str, d: int, noise: Noise) -> pd.DataFrame:
    """Corollary 1.7's procedure. Each run's clock is shifted by its own initial test."""
    schedule = whole_schedule(as_link(link), d, "regret", s.horizons[-1], noise)
    points = sgd_burn_in.fine_times(schedule.pulls)
    test, runs = tested_then_traced(as_link(link), d, schedule, s.runs, seed, noise=noise, points=points)
    times, paths = _times(s, s.horizons[-1]), []
    for run in range(s.runs * _has_paths(s, d)):
        t = runs.t + test.pulls[run]
        m = np.interp(times, t, runs.m[run], left=0)  # there is no estimate during the test
        regret = np.interp(times, np.append(0, t), np.append(0, runs.regret[run] + test.regret[run]))
        paths.append(pd.DataFrame({"run": run, "t": times, "m": m, "regret": regret}))
    burn_ins = _sgd_burn_ins(s, link, d, runs, test.pulls)
    return _rows(burn_ins, pd.concat(paths) if paths else None, runs.engine)


def _played(
    s: Contest,
    seed: int,
    link: str,
    d: int,
    noise: Noise,
    compared: ComparedLearner,
    runs: int,
    note: str = "",
) -> pd.DataFrame:
    problem = compared.build, link, d, s.horizons[-1]
    options: dict[str, Any] = {"noise": noise, "max_rounds": compared.most_rounds}
    measures = {"pulls": "estimate"} | ({"action_pulls": "actions"} if compared.exploits else {})
    burn_ins = {
        column: burn_in(*problem, runs, seed, level=s.level, measure=measure, **options)
        for column, measure in measures.items()
    }
    paths = None
    if _has_paths(s, d):
        paths = play(*problem, s.regret_runs, seed, points=_times(s, math.inf), **options).dropna()
    if np.isinf(median(burn_ins["pulls"])):
        limits = f"censored at {compared.most_rounds:,} batches or {s.horizons[-1]:g} pulls"
        note = "; ".join(filter(None, [note, limits]))
    return _rows(burn_ins, paths, "play", note)


def _built_in(
    s: Contest, seed: int, link: str, d: int, noise: Noise, learner: str, tuned: bool
) -> pd.DataFrame:
    compared = COMPARED[learner]
    if d > compared.largest_d:
        raise Unsuited(f"it is too slow beyond d = {compared.largest_d}")
    rounds = min(s.rounds, compared.most_rounds)

    def trial(constants: dict[str, float]) -> float:
        factory, runs = partial(compared.build, **constants), _thinned(s, s.tuning_runs, d)
        options: dict[str, Any] = {"level": s.level, "noise": noise}
        options["max_rounds"] = min(rounds, max(s.rounds // 4, 150 * d))  # a hopeless trial ends early
        options["measure"] = "actions" if compared.exploits else "estimate"
        other_seed = seed + 1
        try:
            return float(median(burn_in(factory, link, d, s.horizons[-1], runs, other_seed, **options)))
        except Unsuited:  # some constants are out of range at a small d
            return math.inf

    chosen = min(compared.candidates, key=trial) if tuned else {}
    note = ", ".join(f"{name} = {value:g}" for name, value in chosen.items())
    compared = compared._replace(build=partial(compared.build, **chosen), most_rounds=rounds)
    return _played(s, seed, link, d, noise, compared, _thinned(s, s.runs, d), note)


def contest(s: Contest, seed: int, link: str, learner: str, constants: str, d: int) -> pd.DataFrame:
    problem = s, seed, link, d, s.noise.on(link)
    if constants == "own":
        with own_learner(s.learners[learner]) as factory:
            return _played(
                *problem, ComparedLearner(factory, [], largest_d=d, most_rounds=s.own_rounds), s.own_runs
            )
    try:
        if learner == "SGD":
            return _adaptive_sgd(*problem) if constants == "adaptive" else _published_sgd(*problem)
        return _built_in(*problem, learner, constants == "tuned")
    except Unsuited as refusal:  # as when the power method is given a link that is no power
        return _rows({"pulls": [math.nan]}, None, "none", str(refusal))
