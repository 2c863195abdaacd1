"""Theorem 1.3: from a warm start, 1 - m falls as d²/t, and regret grows as d√T."""

from ridge_bandits.evidence.settings import (
    Block,
    ExponentTolerance,
    LinkText,
    Pulls,
    Reach,
    Runs,
    Share,
    Some,
)


class Settings(Block):
    links: Some[LinkText]
    dims: Reach
    runs: Runs
    fisher_dims: Reach
    fisher_runs: Runs  # at the least d. They fall as 1/d, as the gap then varies less
    exact_horizon: Pulls
    leap_horizon: Pulls


class Tolerances(Block):
    exponent_in_t: ExponentTolerance
    exponent_in_d: ExponentTolerance
    fit_from_t: Pulls
    fisher: Share
    engines_agree: Share
