"""The talk's lower bounds: no learner arrives before a curve, or an integral, that the link determines."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import (
    Block,
    Dim,
    LinkText,
    Positive,
    Range,
    Reach,
    Runs,
    Share,
    Some,
    SweepTolerances,
)


class Settings(Block):
    links: Some[LinkText]
    dims: Reach
    lopsided_link: LinkText
    lopsided_dims: Range[Annotated[Dim, Field(le=2**18)]]
    c: Positive
    delta: Share  # the theorem's Tδ: the chance of failure that it allows over the whole curve
    level: Share
    runs: Runs
    compared_runs: Runs
    lopsided_runs: Runs


class Tolerances(SweepTolerances):
    pass
