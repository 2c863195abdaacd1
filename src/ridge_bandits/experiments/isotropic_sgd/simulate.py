from collections.abc import Iterator
from typing import Any

from ridge_bandits.engines.settling import sgd_burn_in
from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.isotropic_sgd import Settings


def plan(s: Settings) -> Iterator[Point]:
    for d in s.dims:
        for rate in s.rates:
            yield Point(isotropic, rate=rate, d=d)
        yield Point(interactive, d=d)


def isotropic(s: Settings, seed: int, rate: float, d: int) -> dict[str, Any]:
    """With η = rate/d."""
    stages = [(s.horizon * d ** (s.p + 1), rate / d, 1)]
    return {
        "pulls": first_passage(
            s.level, f"x^{s.p}", d, stages, s.runs, seed=seed, engine="exact", actions="isotropic"
        )
    }


def interactive(s: Settings, seed: int, d: int) -> dict[str, Any]:
    return sgd_burn_in(
        f"x^{s.p}", d, "adaptive", 2 * s.runs, seed, 1e3 * d**s.p, s.level, m1=None, engine="exact"
    )
