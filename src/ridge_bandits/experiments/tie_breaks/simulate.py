import math
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import pandas as pd

from ridge_bandits._support import Array
from ridge_bandits.engines.burn_in import burn_in_trace, of_actions
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.tie_breaks import FITS, Settings, sgd_law
from ridge_bandits.experiments.ucb_failure.simulate import papers_burn_in
from ridge_bandits.learners.audit import audited_burn_in
from ridge_bandits.learners.play import burn_in, games, play
from ridge_bandits.learners.ucb import TIE_BREAKS, EluderUCB
from ridge_bandits.problem.links import as_link
from ridge_bandits.theory.talk import mean_square

_UNIFORM_HORIZON = 10  # times width·d/μ. The set binds at half of width·d/μ
_UNIFORM_RUNS = 24  # at most, as they vary little


class WithoutRestarts(EluderUCB):
    def refit(self) -> Array:
        return self._fit([self.theta])


class AlwaysRestarting(EluderUCB):
    def _is_doubtful(self, fit: Array) -> bool:
        return True


def plan(s: Settings) -> Iterator[Point]:
    for p in s.powers:
        for tie_break, d in product(TIE_BREAKS, s.dims):
            if tie_break != "sampled" or d <= s.sampled_up_to:
                yield Point(ucb, p=p, tie_break=tie_break, d=d)
        for schedule, d in product(["the paper's", "adaptive"], s.dims):
            yield Point(sgd, p=p, schedule=schedule, d=d)
        for factor in s.batch_factors:
            yield Point(varied, p=p, batch_factor=factor, fit=FITS[1])
        for fit in FITS[::2]:
            yield Point(varied, p=p, batch_factor=1.0, fit=fit)
        for tie_break in TIE_BREAKS:
            yield Point(regret, p=p, tie_break=tie_break)
    for link in s.other_links:
        for role, dims in {"real": s.other_dims, "quiet": s.other_dims[:2]}.items():
            yield from (Point(other_link, link=link, role=role, d=d) for d in dims)


def _horizon(s: Settings, p: int, d: int) -> int:
    return math.ceil(s.horizon * sgd_law(p, d))


def _uniform_horizon(s: Settings, link: str, d: int) -> int:
    return math.ceil(_UNIFORM_HORIZON * s.width * d / mean_square(link, d))


def ucb(s: Settings, seed: int, p: int, tie_break: str, d: int) -> pd.DataFrame:
    runs, horizon = min(round(s.runs * (s.dims[-1] / d) ** 2), s.most_runs), _horizon(s, p, d)
    if tie_break == "uniform":
        runs, horizon = min(runs, _UNIFORM_RUNS), _uniform_horizon(s, f"x^{p}", d)
    played: Iterator[Any] = games(
        partial(EluderUCB, width=s.width, tie_break=tie_break), f"x^{p}", d, runs, seed
    )
    audits = [audited_burn_in(bandit, ucb, horizon, s.level) for bandit, ucb in played]
    return pd.DataFrame(audits)


def sgd(s: Settings, seed: int, p: int, schedule: str, d: int) -> dict[str, Any]:
    link = as_link(f"x^{p}")
    if schedule == "the paper's":
        found = papers_burn_in(link, d, s.rate, s.level, s.sgd_runs, seed, "exact" if d <= 32 else "leap")
        return {"pulls": found["pulls"], "engine": "exact" if d <= 32 else "leap"}
    runs = burn_in_trace(link.text, d, "adaptive", s.sgd_runs, _horizon(s, p, d), seed=seed)
    return {"pulls": of_actions(runs, link, d, s.level), "engine": runs.engine}


def varied(s: Settings, seed: int, p: int, batch_factor: float, fit: str) -> dict[str, Any]:
    """The greedy tie-break, with batches of another length or another search for the fit."""
    learner = dict(zip(FITS, [WithoutRestarts, EluderUCB, AlwaysRestarting], strict=True))[fit]
    factory, d = partial(learner, tie_break="greedy", batch_factor=batch_factor), s.varied_d
    options: dict[str, Any] = {"level": s.level, "measure": "actions"}
    return {"pulls": burn_in(factory, f"x^{p}", d, _horizon(s, p, d), s.varied_runs, seed, **options)}


def regret(s: Settings, seed: int, p: int, tie_break: str) -> pd.DataFrame:
    factory, times = partial(EluderUCB, width=s.width, tie_break=tie_break), s.regret_times
    return play(factory, f"x^{p}", s.regret_d, times[-1], s.regret_runs, seed, points=times).query("t > 0")


def other_link(s: Settings, seed: int, link: str, role: str, d: int) -> dict[str, Any]:
    """The uniform tie-break. In the quiet world noise² is 1/d, and β shrinks with it."""
    options: dict[str, Any] = {
        "level": s.level,
        "measure": "actions",
        "noise": d ** -(0.5 * (role == "quiet")),
    }
    runs = s.other_runs * min(s.other_dims[-1] // d, 4)
    factory = partial(EluderUCB, width=s.width)
    return {"pulls": burn_in(factory, link, d, _uniform_horizon(s, link, d), runs, seed, **options)}
