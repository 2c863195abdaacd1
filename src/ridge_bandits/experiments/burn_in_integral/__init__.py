"""Theorem 1.6(2) beyond odd powers: other convex links, even links, and other noise."""

from ridge_bandits.evidence.settings import (
    Block,
    LinkText,
    Positive,
    Reach,
    Runs,
    RunsByEngine,
    Share,
    Some,
    SweepTolerances,
)


class Settings(Block):
    convex_links: Some[LinkText]
    even_links: Some[LinkText]
    dims: Reach
    c: Positive
    C: Positive
    level: Share
    runs: RunsByEngine
    noise_runs: Runs


class Tolerances(SweepTolerances):
    noise_ratio: Share
