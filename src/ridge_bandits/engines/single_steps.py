"""Single steps of the full engine, taken apart as in Section 2 of the paper."""

from typing import Any, NamedTuple

import numpy as np

from ridge_bandits._compiler.decorators import kernel
from ridge_bandits._compiler.links import address, apply
from ridge_bandits._compiler.rewards import Rewards, reward_of
from ridge_bandits._support import Array, check, stream
from ridge_bandits.engines.full import one_draw, start_vector
from ridge_bandits.problem.links import Link, as_link
from ridge_bandits.problem.noise import Noise, as_noise
from ridge_bandits.sgd.schedules import Schedule
from ridge_bandits.sgd.stages import Stages, stage_table
from ridge_bandits.sgd.step import descend, explore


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
def _take(f: int, stages: Stages, rewards: Rewards, start: Array, walk: bool, rng: Any, steps: Steps) -> None:
    stage = stages[0]
    theta, twin = start.copy(), start.copy()
    action, mirror = np.empty(len(start)), np.empty(len(start))
    means = np.empty(2)
    for t in range(len(steps.before)):
        for j in range(len(start)):
            theta[j] = twin[j] = theta[j] if walk else start[j]
            action[j] = rng.standard_normal()
            mirror[j] = -action[j]
        steps.before[t] = theta[0]
        explore(theta, stage.sigma, action)
        explore(theta, stage.sigma, mirror)
        means[0], means[1] = action[0], mirror[0]
        apply(f, means, means)
        draw = one_draw(rewards, rng)
        reward, twins_reward = reward_of(rewards, means[0], draw), reward_of(rewards, means[1], draw)
        norm = descend(theta, action, reward, stage.eta, stage.value, stage.slope)
        twins_norm = descend(twin, mirror, twins_reward, stage.eta, stage.value, stage.slope)
        steps.half[t], steps.mirrored[t] = theta[0] * norm, twin[0] * twins_norm
        steps.after[t] = theta[0]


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
    link = as_link(link)
    rewards = Rewards.of(as_noise(noise, link))
    start = start_vector(check.dimension(d, check.MAX_VECTOR_D), check.real("m", m, -1, 1))
    stages = stage_table(Schedule([(1, check.real("eta", eta, 0), check.real("sigma", sigma, 0, 1))]), link)
    taken = Steps(*np.empty((len(Steps._fields), check.whole("steps", steps, 1, check.MAX_RECORDED))))
    _take(address(link.expression), stages, rewards, start, walk, stream(check.seed(seed)), taken)
    return taken
