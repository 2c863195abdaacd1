"""Theorem 1.6(2) for x^p: the shortest form of Lemma 4.2's schedule that burns in takes d^p pulls."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import Block, Positive, Reach, Runs, Share, Some, SweepTolerances, Whole


class Promise(Block):
    """The schedule keeps its promise if, of `trial_runs` runs, a share `confidence` end with m ≥ `level`."""

    C: Positive
    iota: Positive
    level: Share
    confidence: Share
    trial_runs: Runs
    searches: Runs
    compared_searches: Runs  # where both engines run
    promise_runs: Runs


class Power(Block):
    p: Annotated[Whole, Field(ge=2, le=9)]
    c: Positive
    dims: Reach


class Settings(Promise):
    powers: Some[Power]


class Tolerances(SweepTolerances):
    pass
