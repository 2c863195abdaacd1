from collections.abc import Iterator
from itertools import product
from typing import Any

from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.burn_in_integral import Settings
from ridge_bandits.experiments.convex_burn_in.simulate import kept, promise_points
from ridge_bandits.problem.noise import ADDITIVE, Noise
from ridge_bandits.sgd.named_schedules import named_schedule


def plan(s: Settings) -> Iterator[Point]:
    for link in [*s.convex_links, *s.even_links]:
        yield from promise_points(link, s.c, s.dims)
    for (law, scale), c in product([*((law, 1.0) for law in ADDITIVE), ("gaussian", s.louder)], s.noise_cs):
        yield Point(under_noise, law=law, scale=scale, c=c)


def under_noise(s: Settings, seed: int, law: str, scale: float, c: float) -> dict[str, Any]:
    link, noise = s.noise_link, Noise(law, scale)
    schedule = named_schedule("lemma4.2", link, s.noise_d, c=c, C=s.C, iota=s.iota)
    return {"kept": kept(s, link, s.noise_d, schedule, s.noise_runs, seed=seed, engine="exact", noise=noise)}
