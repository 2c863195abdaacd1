"""From a good action, both explore-then-commit and UCB learn as if the bandit were linear."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import (
    Block,
    Dim,
    ExponentTolerance,
    LinkText,
    Pulls,
    Range,
    Runs,
    Share,
    Some,
)


class Settings(Block):
    links: Annotated[Some[LinkText], Field(min_length=2)]
    m1: Share
    dims: Range[Dim]  # UCB's
    etc_dims: Range[Dim]
    etc_horizons: Range[Pulls]
    ucb_horizons: Range[Pulls]
    ucb_cap: Share
    etc_runs: Runs
    ucb_runs: Runs


class Tolerances(Block):
    exponent: ExponentTolerance
    slope_factor: Share
