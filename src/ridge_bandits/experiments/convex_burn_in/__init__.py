"""Theorem 1.6(2) for x^p: with Lemma 4.2's schedule, burn-in takes d^p pulls."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import (
    Block,
    ExponentTolerance,
    Positive,
    Reach,
    RunsByEngine,
    Share,
    Some,
    SweepTolerances,
    Whole,
)


class Power(Block):
    p: Annotated[Whole, Field(ge=2, le=9)]
    c: Positive
    dims: Reach


class Settings(Block):
    powers: Some[Power]
    C: Positive
    iota: Positive
    level: Share
    runs: RunsByEngine


class Tolerances(SweepTolerances):
    exponent: ExponentTolerance
    share_of_runs: Share
