"""Single steps of the full engine, taken apart as in Section 2 of the paper."""

import math
from typing import NamedTuple

import numpy as np

from ridge_bandits.engines.full import draw_noise, start_vector
from ridge_bandits.model.arguments import (
    MAX_RECORDED,
    MAX_VECTOR_D,
    Array,
    dimension,
    entropy,
    real,
    stream,
    whole,
)
from ridge_bandits.model.compiled import kernel
from ridge_bandits.model.links import Link, as_link
from ridge_bandits.model.native_link import address, apply
from ridge_bandits.model.noise import LAWS, Noise, as_noise
from ridge_bandits.model.schedules import Schedule
from ridge_bandits.model.stages import Stages, stage_table
from ridge_bandits.model.step import descend, explore


class Steps(NamedTuple):
    """The correlation, one entry per step."""

    before: Array
    half: Array  # after the gradient step, before normalising
    after: Array
    mirrored: Array  # `half`, had the direction been -Z with the same noise

    @property
    def drift(self) -> Array:
        """Unbiased for the drift. Averaging Z with -Z cancels the noise that would hide it."""
        return (self.half + self.mirrored) / 2 - self.before


@kernel
def _steps(
    f: int,
    stages: Stages,
    law: int,
    scale: float,
    start: Array,
    walk: bool,
    rng: np.random.Generator,
    out: Array,
) -> None:
    stage, d = stages[0], len(start)
    theta, twin, action, mirror, paid = start.copy(), np.empty(d), np.empty(d), np.empty(d), np.empty(2)
    for t in range(out.shape[1]):
        for j in range(d):
            theta[j] = twin[j] = theta[j] if walk else start[j]
            action[j] = rng.standard_normal()
            mirror[j] = -action[j]
        explore(theta, stage.sigma, action)
        explore(theta, stage.sigma, mirror)
        out[0, t], paid[0], paid[1] = theta[0], action[0], mirror[0]
        apply(f, paid, paid)
        noise = scale * draw_noise(law, rng)
        norm = descend(theta, action, paid[0] + noise, stage.eta, stage.value, stage.slope)
        twins_norm = descend(twin, mirror, paid[1] + noise, stage.eta, stage.value, stage.slope)
        out[1, t], out[2, t], out[3, t] = theta[0] * norm, theta[0], twin[0] * twins_norm


def dissect(
    link: str | Link,
    d: int,
    m: float,
    sigma: float,
    eta: float,
    steps: int = 10_000,
    seed: int | None = None,
    *,
    noise: float | str | Noise = 1.0,
    walk: bool = False,
) -> Steps:
    """Independent steps from correlation m; or, with `walk`, the steps of one run that starts there."""
    link, noise = as_link(link), as_noise(noise)
    start = start_vector(dimension(d, MAX_VECTOR_D), real("m", m, -1, 1))
    stages = stage_table(Schedule([(1, real("eta", eta, 0, math.inf), real("sigma", sigma, 0, 1))]), link)
    out = np.empty((4, whole("steps", steps, 1, MAX_RECORDED)))
    _steps(
        address(link.expression),
        stages,
        LAWS.index(noise.law),
        float(noise.scale),
        start,
        walk,
        stream(entropy(seed)),
        out,
    )
    return Steps(*out)
