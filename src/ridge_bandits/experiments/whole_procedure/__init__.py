"""Corollary 1.7: the initial test, and the whole procedure from a uniform start with every pull counted."""

from ridge_bandits.evidence.settings import (
    Block,
    Count,
    Dim,
    LinkText,
    Range,
    Reach,
    Runs,
    Share,
    Some,
    SweepTolerances,
)


class Settings(Block):
    link: LinkText
    dims: Reach
    runs: Runs
    compared_runs: Runs
    test_links: Some[LinkText]
    test_dims: Range[Dim]
    test_error: Share
    test_batches: Runs
    candidates_per_batch: Count


class Tolerances(SweepTolerances):
    pass
