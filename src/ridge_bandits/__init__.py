"""Ridge bandits: an action `a` pays f(<θ*, a>) plus noise.

Public names load on first use, so that the workflow starts without importing numba or pandas.
"""

from importlib import import_module
from typing import Any

HOMES = {
    "Link": "model.links",
    "Noise": "model.noise",
    "Schedule": "model.schedules",
    "named_schedule": "model.named_schedules",
    "simulate": "engines.simulation",
    "trace": "engines.simulation",
    "first_passage": "engines.simulation",
    "Learner": "learners.protocol",
    "play": "learners.play",
    "burn_in": "learners.play",
    "SGD": "learners.sgd",
    "DirectionSearch": "learners.direction_search",
    "ExploreThenCommit": "learners.explore_then_commit",
    "TwoStage": "learners.two_stage",
    "PowerMethod": "learners.power_method",
    "EluderUCB": "learners.ucb",
    "InformationDirected": "learners.ids",
    "LeastSquares": "learners.least_squares",
    "tune": "tuning.tune",
    "dissect": "engines.anatomy",
    "whole_procedure": "engines.procedure",
    "assumptions": "model.theory",
    "drift": "model.theory",
    "burn_in_integral": "model.theory",
    "fisher_limit": "model.theory",
    "upper_integral": "model.talk_bounds",
    "lower_integral": "model.talk_bounds",
    "formal_sum": "model.talk_bounds",
    "lower_trajectory": "model.talk_bounds",
    "ucb_bound": "model.talk_bounds",
    "read_results": "pipeline.storage",
    "describe_results": "pipeline.storage",
}
__all__ = sorted(HOMES)


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
