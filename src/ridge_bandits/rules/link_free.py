"""SGD that is told nothing but d. docs/link-free.md has the reasons, and how its constants were fixed."""

from typing import Any

import numpy as np

from ridge_bandits._support import check
from ridge_bandits.protocol.state import Stateful, saved
from ridge_bandits.rules.rule import Rule

# A link with a slope at 0 is learnt fastest from nearly uniform actions, and in a few d² pulls. Others need
# actions nearer to θ.
_FIRST_SIGMA, _LATER_SIGMA, _EARLY = 0.97, 0.68, 5.0
_SILENT, _SWEEP = 1e-6, 32  # a squared surprise that tells nothing, and the pulls in one sweep of σ
_TINY = 1e-300
_ROUNDING = 1e-10  # of the mean: smaller residuals are not taken for signal


class LinkFreeSGD(Rule, Stateful, kind="LinkFreeSGD"):
    """Equation (3) needs f only for a baseline and a scale. The rewards' running moments give both."""

    SAVED_NAMES = saved("step memory widening")
    vectors = ("theta", "average")
    scalars = ("mean", "deviation", "last_size", "clock", "narrowing", "idle")
    estimate = "average"

    def __init__(self, step: float = 1.4, memory: float = 3, widening: float = 6) -> None:
        self.step = check.real("step", step, 1e-12, 1e6)
        self.memory = check.real("memory", memory, 1, 1e6)
        self.widening = check.real("widening", widening, 1e-6, 1e100)

    def act(self, s: Any, z: Any) -> Any:
        sigma = _FIRST_SIGMA - s.narrowing
        return (1 - sigma**2) ** 0.5 * s.theta + sigma * z

    def surprise(self, s: Any, reward: Any) -> Any:
        """The reward in standard deviations from its recent mean. A lone wild one is cut short."""
        window = np.maximum(s.clock**0.5 - 2, 1)
        weight, residual = 1 / window, reward - s.mean
        limit = (2 + window**0.5) * s.deviation + s.last_size
        s.last_size = abs(residual)
        residual = np.minimum(np.maximum(residual, -limit), limit)
        s.mean += weight * residual
        square = residual**2 + (_ROUNDING * s.mean) ** 2 + _TINY
        s.deviation = ((1 - weight) * s.deviation**2 + weight * square) ** 0.5
        return residual / s.deviation

    def learn(self, s: Any, z: Any, reward: Any) -> None:
        surprise = self.surprise(s, reward)
        s.clock += surprise**2  # about t, but it stands still while rewards are constant
        age = s.clock + 4 * s.d
        widest = _LATER_SIGMA + (_FIRST_SIGMA - _LATER_SIGMA) / (1 + (s.t / (_EARLY * s.d**2)) ** 2)
        eta = self.step / widest * (_FIRST_SIGMA - s.narrowing) / age**0.5
        theta = s.theta + eta * surprise * z
        s.theta = theta / theta.dot(theta) ** 0.5

        news = self.memory * surprise**2
        s.average += news / (age + news) * (s.theta - s.average)
        # Explore about as widely as θ wanders, which is less and less once it has found θ*.
        wandering = abs(1 - s.average.dot(s.average))
        sigma = np.minimum((self.widening * wandering) ** 0.5, widest)
        # Constant rewards may mean that σ is too wide to cross a threshold, so then it sweeps down and back.
        s.idle = (s.idle + 1) * ((surprise**2 < _SILENT) & (s.idle < _SWEEP - 1))
        s.narrowing = _FIRST_SIGMA - sigma * (1 - _SWEEP**-4 * s.idle**4)
