"""Eluder-UCB, and least squares on uniform actions, need d^(p+1) pulls where SGD needs d^p."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import Block, Dim, Positive, Range, Runs, Share, Some, Whole


class Power(Block):
    p: Annotated[Whole, Field(ge=2, le=9)]
    dims: Range[Dim]
    fit_from: Dim
    horizon: Positive


class Settings(Block):
    powers: Some[Power]
    width: Positive
    level: Share
    runs: Runs
    baseline_runs: Runs
    sgd_runs: Runs


class Tolerances(Block):
    exponent: Positive
    two_sided: bool
