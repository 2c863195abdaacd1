"""Remark 5.2: SGD on independent uniform actions needs d^(p+1) pulls."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import Block, Dim, Positive, Range, Runs, Share, Sorted, Whole


class Settings(Block):
    p: Annotated[Whole, Field(ge=2, le=9)]
    dims: Range[Dim]
    rates: Sorted[Positive]
    horizon: Positive
    level: Share
    runs: Runs


class Tolerances(Block):
    exponent: Positive
    fit_from: Dim
