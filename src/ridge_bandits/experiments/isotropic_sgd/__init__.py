"""Remark 5.2: on uniform actions SGD needs d^(p+1) pulls, whatever the information exponent says."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import Block, Dim, ExponentTolerance, Positive, Range, Runs, Share, Whole


class Settings(Block):
    p: Annotated[Whole, Field(ge=3, le=9)]
    dims: Range[Dim]
    rates: Range[Positive]
    other_rates: Range[Positive]
    horizon: Positive
    level: Share
    sigma: Share
    runs: Runs
    interactive_dims: Range[Dim]


class Tolerances(Block):
    exponent: ExponentTolerance
    fit_from: Dim
    engines_agree: Share
