import math
from collections.abc import Iterator
from itertools import product
from typing import Any

from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.burn_in_integral import Settings
from ridge_bandits.model.links import as_link
from ridge_bandits.model.named_schedules import named_schedule
from ridge_bandits.model.noise import LAWS


def plan(s: Settings) -> Iterator[Point]:
    for link, at in product([*s.convex_links, *s.even_links], s.dims.pairs()):
        yield Point(passage, link=link, **at)
    for noise in [*LAWS, "control"]:
        yield Point(under_noise, noise=noise, d=s.dims.exact[-1])


def _pulls(s: Settings, link: str, d: int, runs: int, pace: float = 1, **options: Any) -> dict[str, Any]:
    schedule = named_schedule("lemma4.2", link, d, c=pace * s.c, C=s.C)
    m1 = (-1 if as_link(link).even else 1) / math.sqrt(d)  # an even link must do as well from the far side
    return {"pulls": first_passage(s.level, link, d, schedule, runs, m1=m1, **options)}


def passage(s: Settings, seed: int, link: str, engine: str, d: int) -> dict[str, Any]:
    return _pulls(s, link, d, s.runs.on(engine), seed=seed, engine=engine)


def under_noise(s: Settings, seed: int, noise: str, d: int) -> dict[str, Any]:
    law, pace = ("gaussian", 0.5) if noise == "control" else (noise, 1)
    return _pulls(s, s.convex_links[0], d, s.noise_runs, pace, seed=seed, engine="exact", noise=law)
