"""When a learner has burnt in: the first time t from which its score holds a level until 1.5·t + d.

A first passage would flatter a score that jumps about.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable

from scipy.optimize import brentq

from ridge_bandits.learners.bandit import Bandit, Round
from ridge_bandits.problem.records import RECENT, held_until
from ridge_bandits.protocol.learner import Player


def of_estimate(bandit: Bandit, learner: Player, rounds: Iterable[Round], level: float) -> float:
    """The score is the estimate's correlation."""
    since = math.inf
    for t, pulls, *_ in rounds:
        since = min(since, t) if bandit.correlation(learner) >= level else math.inf
        if t + pulls > held_until(since, bandit.d):
            return since
    return math.inf


class _GoodPulls:
    """How many pulls up to any time had a good action. It keeps only the times when that changed."""

    def __init__(self) -> None:
        self.changes, self.counts = [0.0], [0.0]
        self.good = False

    def turn(self, t: float) -> None:
        self.counts.append(self.until(t))
        self.changes.append(t)
        self.good = not self.good

    def until(self, t: float) -> float:
        i = bisect_right(self.changes, t) - 1
        return self.counts[i] + (t - self.changes[i]) * (i % 2)

    def majority(self, t: float) -> float:
        """At least 0 if the median recent action is good. It rises in a good batch and falls in a bad one."""
        return self.until(t) - self.until((1 - RECENT) * t) - RECENT * t / 2


def of_actions(bandit: Bandit, learner: Player, rounds: Iterable[Round], level: float) -> float:
    """The score is the median correlation of the last tenth of the pulls."""
    since = math.inf
    played = _GoodPulls()
    for t, pulls, _, action in rounds:
        if played.good != (bandit.link.score(action @ bandit.direction) >= level):
            played.turn(t)
        if since == math.inf and played.good and played.majority(t + pulls) >= 0:
            since = t if played.majority(t) >= 0 else brentq(played.majority, t, t + pulls)
        if since < math.inf:
            end = held_until(since, bandit.d)
            if not played.good and played.majority(min(t + pulls, end)) < 0:
                since = math.inf
            elif t + pulls > end:
                return math.ceil(since)
    return math.inf


MEASURES = {"estimate": of_estimate, "actions": of_actions}
