from collections.abc import Iterator
from typing import Any

from ridge_bandits._support import Unsuited
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.comparison.simulate import contest_points
from ridge_bandits.experiments.study import Settings
from ridge_bandits.tuning.tune import tune


def plan(s: Settings) -> Iterator[Point]:
    yield Point(tuned, d=s.dims[-1])
    yield from contest_points(s, [s.link])


def tuned(s: Settings, seed: int, d: int) -> dict[str, Any]:
    try:
        schedule = tune(s.link, d, s.target, s.confidence, seed, noise=s.noise.on(s.link), progress=False)
    except Unsuited as refusal:
        return {"refusal": [str(refusal)]}
    return {"steps": schedule.steps, "eta": schedule.eta, "sigma": schedule.sigma}
