import math
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.engines.procedure import whole_procedure
from ridge_bandits.engines.settling import sgd_burn_in
from ridge_bandits.engines.simulation import simulate
from ridge_bandits.evidence.points import Point
from ridge_bandits.evidence.statistics import median
from ridge_bandits.experiments.comparison import Contest, Settings
from ridge_bandits.learners.entrants import ENTRANTS, own_learner
from ridge_bandits.learners.play import burn_in, play
from ridge_bandits.learners.protocol import Factory
from ridge_bandits.model.arguments import Array
from ridge_bandits.model.noise import Noise

_SGD_RUNS = 8  # times the other learners', as its engines are so much faster
_STEPPED_LIMIT = 10**6  # pulls, for a link on which SGD cannot leap


def plan(s: Settings) -> Iterator[Point]:
    return contest_points(s, s.links)


def contest_points(s: Contest, links: list[str]) -> Iterator[Point]:
    entries = [("SGD", "published"), ("SGD", "adaptive")]
    entries += product(ENTRANTS, ["published", "tuned"] if s.tuning_runs else ["published"])
    entries += [(name, "own") for name in s.learners]
    for link, (learner, constants), d in product(links, entries, s.dims):
        yield Point(contest, link=link, learner=learner, constants=constants, d=d)


def _times(s: Contest, horizon: float) -> Array:
    times = np.append(np.geomspace(1, s.horizons[-1], 61).round(), s.horizons)
    return np.unique(times[times <= horizon])


def _rows(pulls: Any, paths: pd.DataFrame, engine: str, note: str = "") -> pd.DataFrame:
    """Burn-in times, then paths, in one table."""
    return pd.concat([pd.DataFrame({"pulls": pulls}), paths.astype({"t": float})]).assign(
        engine=engine, note=note
    )


def _adaptive_sgd(s: Contest, seed: int, link: str, d: int, noise: Noise) -> pd.DataFrame:
    def until(horizon: float, engine: str) -> pd.DataFrame:
        found = sgd_burn_in(link, d, "adaptive", _SGD_RUNS * s.runs, seed, horizon, s.level, noise=noise)
        paths = simulate(
            link,
            d,
            "adaptive",
            _SGD_RUNS * s.regret_runs,
            "random",
            seed,
            engine,
            horizon=horizon,
            noise=noise,
            points=_times(s, horizon),
        )
        return _rows(found["pulls"], paths, found["engine"])

    try:
        return until(s.horizons[-1], "auto")
    except ValueError:
        return until(min(s.horizons[-1], _STEPPED_LIMIT), "exact")


def _published_sgd(s: Contest, seed: int, link: str, d: int, noise: Noise) -> pd.DataFrame:
    """Corollary 1.7's procedure. Each run's clock is shifted by its own initial test."""
    table = whole_procedure(link, d, "regret", s.horizons[-1], s.runs, seed, noise=noise, points=2000)
    times, pulls, paths = _times(s, s.horizons[-1]), [], []
    for run, rows in table.groupby("run"):
        pulls.append(rows["t"].where(rows["m"] >= s.level, math.inf).min())
        m = np.interp(times, rows["t"], rows["m"], left=0)  # there is no estimate during the test
        regret = np.interp(times, np.append(0, rows["t"]), np.append(0, rows["regret"]))
        paths.append(pd.DataFrame({"run": run, "t": times, "m": m, "regret": regret}))
    return _rows(pulls, pd.concat(paths), table.attrs["engine"])


def _played(
    s: Contest,
    seed: int,
    link: str,
    d: int,
    noise: Noise,
    factory: Factory,
    runs: int,
    rounds: int,
    note: str = "",
) -> pd.DataFrame:
    options: dict[str, Any] = {"noise": noise, "max_rounds": rounds}
    pulls = burn_in(factory, link, d, s.horizons[-1], runs, seed, level=s.level, **options)
    paths = play(factory, link, d, s.horizons[-1], s.regret_runs, seed, points=_times(s, math.inf), **options)
    return _rows(pulls, paths.dropna(), "play", note)


def _entrant(
    s: Contest, seed: int, link: str, d: int, noise: Noise, learner: str, tuned: bool
) -> pd.DataFrame:
    entrant = ENTRANTS[learner]
    if d > entrant.largest_d:
        raise ValueError(f"it is too slow beyond d = {entrant.largest_d}")

    rounds = min(s.rounds, entrant.most_rounds)

    def trial(constants: dict[str, float]) -> float:
        factory = partial(entrant.build, noise=noise, **constants)
        options: dict[str, Any] = {"level": s.level, "noise": noise, "max_rounds": min(rounds, s.rounds // 4)}
        return float(
            median(burn_in(factory, link, d, s.horizons[-1], s.tuning_runs, seed + 1, **options))
        )  # other seeds

    chosen = min(entrant.candidates, key=trial) if tuned else {}
    note = ", ".join(f"{name} = {value:g}" for name, value in chosen.items())
    return _played(
        s, seed, link, d, noise, partial(entrant.build, noise=noise, **chosen), s.runs, rounds, note
    )


def contest(s: Contest, seed: int, link: str, learner: str, constants: str, d: int) -> pd.DataFrame:
    problem = s, seed, link, d, Noise(s.noise.law, s.noise.scale)
    if constants == "own":
        return _played(*problem, own_learner(s.learners[learner]), s.own_runs, s.own_rounds)
    try:
        if learner == "SGD":
            return _adaptive_sgd(*problem) if constants == "adaptive" else _published_sgd(*problem)
        return _entrant(*problem, learner, constants == "tuned")
    except ValueError as refusal:  # as when the power method is given a link that is no power
        return pd.DataFrame({"engine": ["none"], "note": str(refusal)}).reindex(
            columns=["pulls", "run", "t", "m", "regret", "engine", "note"]
        )
