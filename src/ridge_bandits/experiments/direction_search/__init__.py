"""The talk's upper bound: certification tests, the search built on them, and the two-stage learner."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import (
    Block,
    Dim,
    ExponentTolerance,
    LinkText,
    Positive,
    Range,
    Runs,
    Share,
    Some,
)


class Settings(Block):
    links: Some[LinkText]
    kappa1: Annotated[Share, Field(lt=0.5)]
    kappa2: Annotated[Share, Field(lt=0.25)]
    delta: Share
    test_dims: Range[Dim]
    test_trials: Runs
    dims: Range[Dim]
    played_dims: Range[Dim]  # for the learner itself, which the reduced search is held to
    batch_factor: Positive
    louder: Positive
    runs: Runs
    played_runs: Runs


class Tolerances(Block):
    test_exponent: ExponentTolerance
    share_of_runs: Share
    search_exponent: ExponentTolerance
    two_stage_exponent: ExponentTolerance
    engines_agree: Share
