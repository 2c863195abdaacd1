"""Decide which engine takes which part of a run, and refuse what an engine cannot do."""

import math

import numpy as np

from ridge_bandits._support import Array, Unsuited, check
from ridge_bandits.engines.bookkeeping import LANES
from ridge_bandits.engines.request import Request
from ridge_bandits.problem.links import GRID
from ridge_bandits.problem.noise import ADDITIVE, LAWS
from ridge_bandits.sgd.adaptive import adaptive_table
from ridge_bandits.sgd.moments import LARGEST_STEP
from ridge_bandits.sgd.schedules import Schedule
from ridge_bandits.sgd.stages import Stages, stage_table

AFFORDABLE = 2e9  # run-steps that `auto` gives the exact engine: a few seconds
LONGEST_SECONDS = 86_400
_EXACT_SECONDS, _FULL_SECONDS_PER_COORDINATE = 2e-9, 4e-9  # per run-step, roughly
_RULE_SECONDS, _FULL_RULE_SECONDS = 7e-9, 2e-5
_FEW_STEPS = 1e5
_RARE_OUTCOMES = 20  # that leap needs in each relaxation time


def merged(schedule: Schedule) -> Schedule:
    """Join neighbouring stages that share σ and whose η agree to 1%, keeping Σ η. Lemma 4.2 has d of them."""
    if len(schedule) < 1000 or schedule.watches_m:
        return schedule
    band = np.floor(100 * np.log(np.maximum(schedule.eta, 1e-300)))
    starts = np.flatnonzero(np.r_[True, (np.diff(band) != 0) | (np.diff(schedule.sigma) != 0)])
    steps = np.add.reduceat(schedule.steps, starts)
    eta = np.add.reduceat(schedule.steps * schedule.eta, starts) / steps
    return Schedule.from_arrays(steps, eta, schedule.sigma[starts])


def stages_of(request: Request, *, merge: bool) -> Stages:
    """Merged stages are for leaping, and for planning, as they are quicker to search."""
    if request.schedule is None:
        stages = adaptive_table(request.link, request.d, request.noise.deviation(request.link)).copy()
    else:
        stages = stage_table(merged(request.schedule) if merge else request.schedule, request.link)
    stages["eta"] *= request.eta_factor
    return stages


def _lanes(request: Request) -> int:
    return LANES * math.ceil(request.runs / LANES)


def _step_sizes(request: Request, stages: Stages) -> Array:
    """Each stage's typical |g|, at worst for m ≥ 0. An adaptive stage knows its mean reward."""
    values = request.link(GRID[GRID >= 0])
    worst = np.maximum(stages["value"] - values.min(), values.max() - stages["value"])
    residual = stages["value"] - stages["expected"] if request.schedule is None else worst
    return np.abs(stages["eta"] * stages["sigma"] * stages["slope"]) * np.hypot(residual, request.noise.jump)


def _too_coarse(request: Request, stages: Stages) -> np.ndarray:
    """The stages at whose resting point a rare outcome comes too seldom for its jumps to blur together."""
    if request.noise.law in ADDITIVE:
        return np.zeros(len(stages), bool)
    rate = LAWS[request.noise.law].variance(stages["value"], request.noise.scale) / request.noise.jump**2
    relaxation_rate = stages["eta"] * (stages["sigma"] * stages["slope"]) ** 2 / (request.d - 1)
    return rate < _RARE_OUTCOMES * relaxation_rate


def _unleapable(request: Request, stages: Stages) -> np.ndarray:
    return np.flatnonzero((_step_sizes(request, stages) > LARGEST_STEP) | _too_coarse(request, stages))


def cuts(request: Request, stages: Stages) -> list[int]:
    """The stages of large steps that follow a stretch which is worth leaping. There `auto` starts anew."""
    affordable = AFFORDABLE / _lanes(request)
    timed = request.schedule is not None and not request.schedule.watches_m
    if request.engine != "auto" or request.isotropic or not timed or request.grid[-1] <= affordable:
        return []
    large = _unleapable(request, stages)
    stretches = zip(np.append(0, large[:-1] + 1), large, strict=False)
    return [int(end) for first, end in stretches if stages["steps"][first:end].sum() > affordable]


def _earliest_leap(request: Request, stages: Stages) -> tuple[float, str]:
    """The first time from which leap could run, and what keeps it from running alone."""
    if request.isotropic or request.rule:
        return request.grid[-1], f"it takes no {'rule' if request.rule else 'isotropic actions'}"
    large = _unleapable(request, stages)
    if len(large) == 0:
        return 0.0, ""
    if (largest := _step_sizes(request, stages).max()) > LARGEST_STEP:
        obstacle = f"steps η·σ·f'(c)·|residual| of {largest:.2g} are too large, being over {LARGEST_STEP}"
    else:
        obstacle = "one of the rewards is too rare, for steps this large"
    if request.schedule is None:  # long enough for every run to have climbed past those rows
        return math.ceil(200 * stages["window"][: large[-1] + 1].sum()), obstacle
    if large[-1] == len(stages) - 1:
        return request.grid[-1], obstacle
    few = stages["steps"][large].sum() < _FEW_STEPS and not _too_coarse(request, stages).any()
    if few and np.isfinite(stages["until"][: large[-1]]).any():
        return 0.0, obstacle  # no time is sure to be past them, so leap takes them one by one
    return stages["steps"][: large[-1] + 1].sum(), obstacle


def _seconds_per_pull(request: Request, *, on_vectors: bool) -> float:
    """Of all the runs together."""
    if not on_vectors:
        return _lanes(request) * (_RULE_SECONDS if request.rule else _EXACT_SECONDS)
    overhead = _FULL_RULE_SECONDS if request.rule else 0
    return request.runs * (overhead + (request.d + 10) * _FULL_SECONDS_PER_COORDINATE)


def _advice(request: Request, earliest: float, obstacle: str) -> str:
    longest = LONGEST_SECONDS / _seconds_per_pull(request, on_vectors=False)
    if request.grid[-1] <= longest:
        return "Use engine='exact', which has the same law"
    if earliest <= longest:
        return "Use engine='auto'" if obstacle else "Use engine='leap'"
    if request.rule:
        return "Use fewer pulls, or fewer runs"
    return f"Engine 'leap' could, but {obstacle}; use fewer pulls or a smaller eta"


def handover(request: Request, stages: Stages) -> float:
    """The time at which the leap engine takes over: 0 if it runs alone, the horizon if never."""
    engine = request.engine
    horizon = request.grid[-1]
    earliest, obstacle = _earliest_leap(request, stages)
    if engine == "leap" and obstacle:
        raise Unsuited(f"engine 'leap' cannot run this: {obstacle}. Use engine='exact' or 'auto'")
    leaps = engine == "leap" or (engine == "auto" and _lanes(request) * horizon > AFFORDABLE)
    stepped = min(earliest, horizon) if leaps else horizon
    if stepped < horizon and request.schedule is None and request.at_estimate:
        raise Unsuited("regret_at='estimate' with schedule 'adaptive' needs engine='exact'")

    seconds = stepped * _seconds_per_pull(request, on_vectors=engine == "full")
    if seconds > LONGEST_SECONDS:
        cost = f"would take {seconds / 86_400:.2g} days"
    elif engine == "full" and request.d > check.MAX_VECTOR_D:
        cost = f"takes d up to {check.MAX_VECTOR_D:,}"
    else:
        return float(stepped)
    stepper = "full" if engine == "full" else "exact"
    raise Unsuited(f"engine {stepper!r} {cost}. {_advice(request, earliest, obstacle)}")
