"""Whether the rewards bear out the link that SGD was told."""

import math

from ridge_bandits.problem.links import Link
from ridge_bandits.protocol.state import Stateful, saved

_SHORTEST_EPOCH = 200  # pulls. Later epochs are half as long as all that came before
_STANDARD_ERRORS = 5


class Tally(Stateful, kind="Tally"):
    """Welford's running moments, which a large offset does not blur."""

    SAVED_NAMES = saved("count mean squares")

    def __init__(self) -> None:
        self.count, self.mean, self.squares = 0, 0.0, 0.0

    def add(self, reward: float) -> None:
        self.count += 1
        residual = reward - self.mean
        self.mean += residual / self.count
        self.squares += residual * (reward - self.mean)

    @property
    def deviation(self) -> float:
        return math.sqrt(self.squares / self.count)

    def refutes(self, least: float, most: float, link: Link, noise: float) -> bool:
        """Whether its mean is clearly outside. Rare rewards may not have shown their `noise` yet."""
        slack = _STANDARD_ERRORS * max(self.deviation, noise) / math.sqrt(self.count) + 1e-6 * link.range
        return not least - slack <= self.mean <= most + slack


class LinkCheck(Stateful, kind="LinkCheck"):
    """The rewards of this epoch; and those of all probes, which are actions orthogonal to θ."""

    SAVED_NAMES = saved("before epoch probes probes_due")

    def __init__(self) -> None:
        self.before = self.probes_due = 0  # `before` counts the earlier epochs' pulls
        self.epoch, self.probes = Tally(), Tally()

    def ends_epoch(self, reward: float) -> bool:
        self.epoch.add(reward)
        return self.epoch.count >= _SHORTEST_EPOCH and 2 * self.epoch.count >= self.before

    def next_epoch(self, probes_wanted: float) -> None:
        """Probes take at most a fifth of the pulls."""
        self.probes_due = max(math.ceil(min(probes_wanted - self.probes.count, self.epoch.count / 4)), 0)
        self.before += self.epoch.count
        self.epoch = Tally()
