"""Corollary 1.7: the initial test, and the whole procedure from a uniform start with every pull counted."""

from ridge_bandits.evidence.settings import (
    Block,
    Count,
    Dim,
    LinkText,
    Positive,
    Range,
    Reach,
    Runs,
    Share,
    Some,
    SweepTolerances,
)


class Constants(Block):
    c: Positive
    C: Positive


class Settings(Block):
    convex_links: Some[LinkText]
    linear_links: Some[LinkText]  # whose slope is bounded below
    lemma_4_1: Constants
    lemma_4_2: Constants
    dims: Reach
    confidence: Share
    runs: Runs
    compared_runs: Runs
    control_runs: Runs
    test_links: Some[LinkText]
    test_dims: Range[Dim]
    test_error: Share
    test_batches: Runs
    candidates_per_batch: Count


class Tolerances(SweepTolerances):
    pass
