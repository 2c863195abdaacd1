from collections.abc import Iterator
from itertools import product
from typing import Any

from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.linear_burn_in import Settings
from ridge_bandits.sgd.named_schedules import WARM_GAP, named_schedule


def plan(s: Settings) -> Iterator[Point]:
    for link, at in product(s.links, s.dims.pairs()):
        yield Point(passage, link=link, rate=1.0, **at)
    for at in s.printed_dims.pairs():
        yield Point(passage, link=s.links[0], rate=2.0, **at)
    for link, d in product(s.links, s.printed_dims.leap):
        yield Point(passage, link=link, rate=1.5, engine="leap", d=d)


def passage(s: Settings, seed: int, link: str, rate: float, engine: str, d: int) -> dict[str, Any]:
    """With η = c / d^rate."""
    schedule = named_schedule("lemma4.1", link, d, c=s.c / d ** (rate - 1), C=s.C)
    return {
        "pulls": first_passage(1 - WARM_GAP, link, d, schedule, s.runs.on(engine), seed=seed, engine=engine)
    }
