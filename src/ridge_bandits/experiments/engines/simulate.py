from collections.abc import Iterator
from itertools import product
from typing import Any

from ridge_bandits.engines.simulation import trace
from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.engines import Settings

RESOLVED = 0.999  # a diffusion cannot say how near a run came to θ* once that is within one step


def plan(s: Settings) -> Iterator[Point]:
    for reference, tested, cases in [
        ("full", "exact", s.exact_against_full),
        ("exact", "leap", s.leap_against_exact),
    ]:
        for case, role in product(cases, ["reference", "tested", "control"]):
            engine = reference if role == "reference" else tested
            yield Point(endings, tested=tested, role=role, engine=engine, case=str(case), **case.model_dump())


def endings(
    s: Settings,
    seed: int,
    role: str,
    engine: str,
    link: str,
    d: int,
    steps: float,
    eta: float,
    sigma: float,
    level: float,
    **_: str,
) -> dict[str, Any]:
    eta *= s.control_eta_factor if role == "control" else 1
    stages = [(steps / 2, eta, sigma), (steps / 2, eta / 2, sigma / 2)]
    runs = trace(link, d, stages, s.runs, seed=seed, engine=engine, points=2, levels=[level])
    return {
        "m": runs.m[:, -1],
        "regret": runs.regret[:, -1],
        "highest": runs.highest[:, -1].clip(max=RESOLVED),
        "passage": runs.passage[:, 0].clip(max=steps + 1),
    }
