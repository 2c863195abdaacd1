from collections.abc import Iterator
from itertools import product
from typing import Any

from ridge_bandits.engines.simulation import trace
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.confidence import Settings
from ridge_bandits.sgd.named_schedules import named_schedule
from ridge_bandits.sgd.schedules import Schedule


def plan(s: Settings) -> Iterator[Point]:
    for c, length in product(s.cs, s.lengths):
        yield Point(failures, role="real", c=c, length=length)
    yield from (Point(failures, role="control", c=s.cs[-1], length=length) for length in s.lengths)


def failures(s: Settings, seed: int, role: str, c: float, length: float) -> dict[str, Any]:
    """In each group of runs, the share that end below the level. Lemma 4.2's C is set by the length."""
    stated = named_schedule("lemma4.2", s.link, s.d, c=c, C=100)
    schedule = Schedule.from_arrays(stated.steps * length / stated.pulls, stated.eta, stated.sigma)
    runs = trace(s.link, s.d, schedule, s.groups * s.runs_per_group, seed=seed, engine="exact", points=2)
    return {"failed": (runs.m[:, -1] < s.level).reshape(s.groups, -1).mean(axis=1)}
