"""A schedule as the table that SGD reads at each step, whether in an engine or as a learner."""

import numpy as np
from numpy.typing import NDArray

from ridge_bandits.model.arguments import Unsuited
from ridge_bandits.model.compiled import kernel
from ridge_bandits.model.links import Link
from ridge_bandits.model.schedules import Schedule

Stages = NDArray[np.void]
# c = √(1 - σ²) is <θ, a>; `value` and `slope` are f(c) and f'(c). The last four serve the adaptive schedule.
_FIELDS = ["steps", "until", "eta", "sigma", "c", "value", "slope", "expected", "window", "response", "level"]
STAGE = np.dtype([(name, float) for name in _FIELDS], align=True)


def stage_table(schedule: Schedule, link: Link) -> Stages:
    stages = np.zeros(len(schedule), STAGE)
    stages["steps"], stages["eta"], stages["sigma"], stages["until"] = schedule.columns()
    stages["c"] = c = np.sqrt(1 - schedule.sigma**2)
    stages["value"], stages["slope"] = (
        link(c),
        np.where(schedule.sigma > 0, link.derivative(c), 0),
    )  # σ = 0 never steps
    if not np.isfinite(stages["slope"]).all():
        sigma = schedule.sigma[np.isfinite(stages["slope"]).argmin()]
        raise Unsuited(
            f"schedule has sigma = {sigma:g}, but link {link.text!r} has no derivative at √(1 - σ²)"
        )
    return stages


@kernel
def steer(position: float, surplus: float, response: float, rows: int) -> float:
    """The adaptive schedule's move along its table, after rewards that exceeded the expected by `surplus`."""
    move = min(max(response * surplus, -20.0), 20.0)  # one wild reward must not throw it far
    return min(max(position + move, 1.0), rows - 1.0)


@kernel
def first_guess(stages: Stages, surplus: float) -> float:
    """Where the adaptive schedule begins, after row 0 has measured how good the start is."""
    row = 1
    while row < len(stages) - 1 and stages[row + 1].level <= surplus / stages[0].steps:
        row += 1
    return float(row)
