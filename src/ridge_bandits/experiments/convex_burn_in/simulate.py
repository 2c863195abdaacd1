import math
from collections.abc import Iterator
from typing import Any

from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.convex_burn_in import Settings
from ridge_bandits.model.named_schedules import named_schedule


def plan(s: Settings) -> Iterator[Point]:
    for power in s.powers:
        for at in power.dims.pairs():
            for variant in ["as written"] + ["slowed", "shortened"] * (at["engine"] == "leap"):
                yield Point(passage, p=power.p, c=power.c, variant=variant, **at)


def passage(s: Settings, seed: int, p: int, c: float, variant: str, engine: str, d: int) -> dict[str, Any]:
    c = c / math.sqrt(d) if variant == "slowed" else c
    C = s.C / math.sqrt(d) if variant == "shortened" else s.C
    schedule = named_schedule("lemma4.2", f"x^{p}", d, c=c, C=C, iota=s.iota)
    runs = s.runs.on(engine) if variant == "as written" else max(2, s.runs.leap // 8)
    return {"pulls": first_passage(s.level, f"x^{p}", d, schedule, runs, seed=seed, engine=engine)}
