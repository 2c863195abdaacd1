"""Theorem 1.6(2) for x^p: the shortest form of Lemma 4.2's schedule that burns in takes d^p pulls."""

from typing import Annotated

from pydantic import Field
from scipy.special import betaincinv

from ridge_bandits.evidence.settings import Block, Positive, Reach, Runs, Share, Some, SweepTolerances, Whole


class Promise(Block):
    """The schedule keeps its promise if a share `confidence` of runs end with m ≥ `level`."""

    C: Positive
    iota: Positive
    level: Share
    confidence: Share
    trial_runs: Runs
    searches: Runs
    compared_searches: Runs  # where both engines run
    promise_runs: Runs

    def success_at(self, needed: int) -> float:
        """The chance of success at which a trial that needs so many passes half the time."""
        return float(betaincinv(needed, self.trial_runs - needed + 1, 0.5))

    @property
    def needed(self) -> int:
        """How many of a trial's runs must succeed."""
        return min(range(1, self.trial_runs + 1), key=lambda n: abs(self.success_at(n) - self.confidence))


class Power(Block):
    p: Annotated[Whole, Field(ge=2, le=9)]
    c: Positive
    dims: Reach


class Settings(Promise):
    powers: Some[Power]


class Tolerances(SweepTolerances):
    pass
