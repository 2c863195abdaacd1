"""A schedule as a table of stages, and the controller that moves SGD along it, in an engine or a learner."""

import numpy as np
from numpy.typing import NDArray

from ridge_bandits._compiler.decorators import kernel
from ridge_bandits._support import Unsuited
from ridge_bandits.problem.links import Link
from ridge_bandits.sgd.schedules import Schedule

Stages = NDArray[np.void]
# c = √(1 - σ²) is <θ, a>; `value` and `slope` are f(c) and f'(c). The last four serve the adaptive schedule.
_FIELDS = ["steps", "until", "eta", "sigma", "c", "value", "slope", "expected", "window", "response", "level"]
STAGE = np.dtype([(name, float) for name in _FIELDS], align=True)
_LONGEST_MOVE = 20.0  # rows, so that one wild reward cannot throw the adaptive schedule far


def stage_table(schedule: Schedule, link: Link) -> Stages:
    stages = np.zeros(len(schedule), STAGE)
    stages["steps"], stages["eta"], stages["sigma"], stages["until"] = schedule.columns()
    stages["c"] = c = np.sqrt(1 - schedule.sigma**2)
    stages["value"] = link(c)
    stages["slope"] = np.where(schedule.sigma > 0, link.derivative(c), 0)  # σ = 0 never steps
    if not np.isfinite(stages["slope"]).all():
        sigma = schedule.sigma[np.isfinite(stages["slope"]).argmin()]
        raise Unsuited(f"schedule has sigma = {sigma:g}, but link {link.text!r} has no slope at √(1 - σ²)")
    return stages


@kernel
def next_stage(stages: Stages, adaptive: bool, position: float, surplus: float) -> tuple[float, int]:
    """The position on the table, and its row, after a stage whose rewards beat the expected by `surplus`."""
    last = len(stages) - 1
    stage = stages[int(position + 0.5)]
    if not adaptive:
        position = min(position + 1, last)
    elif position == 0:  # row 0 has measured how good the start is
        position = 1.0
        while position < last and stages[int(position) + 1].level <= surplus / stage.steps:
            position += 1
    else:
        move = min(max(stage.response * surplus, -_LONGEST_MOVE), _LONGEST_MOVE)
        position = min(max(position + move, 1.0), last)
    return position, int(position + 0.5)
