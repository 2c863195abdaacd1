"""Ridge bandits: an action `a` pays f(<θ*, a>) plus noise.

Public names load on first use, so that the workflow starts without importing numba or pandas.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Link": "model.links",
    "Noise": "model.noise",
    "Schedule": "model.schedules",
    "named_schedule": "model.named_schedules",
    "simulate": "engines.simulation",
    "trace": "engines.simulation",
    "first_passage": "engines.simulation",
    "Learner": "learners.protocol",
    "play": "learners.play",
    "SGD": "learners.sgd",
    "read_results": "pipeline.storage",
    "describe_results": "pipeline.storage",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
