"""Eluder-UCB's burn-in depends on how it breaks ties: uniformly, toward the fit, or by sampling."""

import math

from ridge_bandits.evidence.settings import (
    Block,
    Dim,
    ExponentTolerance,
    LinkText,
    Positive,
    Pulls,
    Range,
    Runs,
    Share,
    Some,
    Sorted,
)
from ridge_bandits.experiments.ucb_failure import Exponent

FITS = ("from the last fit alone", "with restarts as the data double", "with restarts every time")


def sgd_law(p: int, d: int) -> float:
    """The order of SGD's burn-in on x^p, by Theorem 1.6."""
    return float(d) ** p * (math.log(d) if p == 2 else 1)


class Settings(Block):
    powers: Some[Exponent]
    dims: Range[Dim]
    sampled_up_to: Dim
    level: Share
    horizon: Positive
    width: Positive
    rate: Positive
    runs: Runs
    most_runs: Runs
    sgd_runs: Runs
    varied_d: Dim
    varied_runs: Runs
    batch_factors: Sorted[Positive]
    regret_d: Dim
    regret_times: Range[Pulls]
    regret_runs: Runs
    other_links: Some[LinkText]
    other_dims: Range[Dim]
    other_runs: Runs


class Tolerances(Block):
    exponent: ExponentTolerance
    greedy_would_settle: str
