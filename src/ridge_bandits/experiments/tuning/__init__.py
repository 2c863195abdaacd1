"""Beyond the sources: a tuned schedule, and one that the rewards steer."""

from ridge_bandits.evidence.settings import (
    Block,
    Dim,
    LinkText,
    Positive,
    Pulls,
    Reach,
    Runs,
    Share,
    SweepTolerances,
)


class Settings(Block):
    link: LinkText
    d: Dim
    target: Share
    confidence: Share
    speedup: Positive
    adaptive_pulls: Pulls
    runs: Runs
    scaling_links: dict[LinkText, Positive]
    scaling_dims: Reach
    scaling_runs: Runs


class Tolerances(SweepTolerances):
    share_of_runs: Share
