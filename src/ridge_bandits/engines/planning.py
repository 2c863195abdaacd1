"""Decide which engine takes which part of a run, and refuse what an engine cannot do."""

import math

import numpy as np

from ridge_bandits.engines.course import LANES
from ridge_bandits.model.arguments import MAX_VECTOR_D, Unsuited
from ridge_bandits.model.links import GRID, Link
from ridge_bandits.model.moments import LARGEST_STEP
from ridge_bandits.model.stages import Stages

ENGINES = ("auto", "full", "exact", "leap")
AFFORDABLE = 2e9  # run-steps that `auto` gives the exact engine: a few seconds
LONGEST_SECONDS = 86_400
_EXACT_SECONDS, _FULL_SECONDS_PER_COORDINATE = 2e-9, 4e-9  # per run-step, roughly
_FEW_STEPS = 1e5


def _step_sizes(stages: Stages, link: Link, noise_scale: float, adaptive: bool) -> np.ndarray:
    """√(E g²) of each stage, at worst for m ≥ 0. An adaptive stage knows its mean reward."""
    values = link(GRID[GRID >= 0])
    worst = np.maximum(stages["value"] - values.min(), values.max() - stages["value"])
    residual = stages["value"] - stages["expected"] if adaptive else worst
    return np.abs(stages["eta"] * stages["sigma"] * stages["slope"]) * np.hypot(residual, noise_scale)


def cuts(stages: Stages, link: Link, noise_scale: float, runs: int) -> list[int]:
    """The stages of large steps that follow a stretch which is worth leaping, and at which `auto` starts
    anew.
    """
    lanes = LANES * math.ceil(runs / LANES)
    if lanes * stages["steps"].sum() <= AFFORDABLE:
        return []
    large = np.flatnonzero(_step_sizes(stages, link, noise_scale, adaptive=False) > LARGEST_STEP)
    firsts = np.append(0, large[:-1] + 1)
    return [
        int(stage)
        for first, stage in zip(firsts, large, strict=False)
        if first < stage and lanes * stages["steps"][first:stage].sum() > AFFORDABLE
    ]


def handover(
    engine: str,
    stages: Stages,
    link: Link,
    d: int,
    noise_scale: float,
    runs: int,
    horizon: float,
    *,
    adaptive: bool,
    isotropic: bool,
) -> float:
    """The time at which the leap engine takes over: 0 if it runs alone, the horizon if never."""
    sizes = _step_sizes(stages, link, noise_scale, adaptive)
    large = np.flatnonzero(sizes > LARGEST_STEP)
    if isotropic:
        earliest, obstacle = horizon, "it does not take isotropic actions"
    elif len(large) == 0:
        earliest, obstacle = 0.0, ""
    else:
        obstacle = f"steps η·σ·f'(c)·|residual| of {sizes.max():.2g} are too large, being over {LARGEST_STEP}"
        if adaptive:  # long enough for every run to have climbed past those rows
            earliest = math.ceil(200 * stages["window"][: large[-1] + 1].sum())
        elif (
            np.isfinite(stages["until"][: large[-1]]).any()
            and large[-1] < len(stages) - 1
            and stages["steps"][large].sum() < _FEW_STEPS
        ):
            earliest = 0.0  # no time is sure to be past them, so leap takes them one by one
        else:
            earliest = horizon if large[-1] == len(stages) - 1 else stages["steps"][: large[-1] + 1].sum()
    if engine == "leap":
        if obstacle:
            raise Unsuited(f"engine 'leap' cannot run this: {obstacle}. Use engine='exact' or 'auto'")
        return 0.0

    lanes = LANES * math.ceil(runs / LANES)
    stepped = min(earliest, horizon) if engine == "auto" and lanes * horizon > AFFORDABLE else horizon
    seconds = stepped * (
        runs * (d + 10) * _FULL_SECONDS_PER_COORDINATE if engine == "full" else lanes * _EXACT_SECONDS
    )
    if seconds > LONGEST_SECONDS or (engine == "full" and d > MAX_VECTOR_D):
        if lanes * horizon * _EXACT_SECONDS <= LONGEST_SECONDS:
            advice = "Use engine='exact', which has the same law"
        elif lanes * earliest * _EXACT_SECONDS <= LONGEST_SECONDS:
            advice = "Use engine='auto'" if obstacle else "Use engine='leap'"
        else:
            advice = f"Engine 'leap' could, but {obstacle}; use fewer pulls or a smaller eta"
        cost = (
            f"takes d up to {MAX_VECTOR_D:,}"
            if seconds <= LONGEST_SECONDS
            else f"would take {seconds / 86_400:.2g} days"
        )
        raise Unsuited(f"engine {engine.replace('auto', 'exact')!r} {cost}. {advice}")
    return float(stepped)
