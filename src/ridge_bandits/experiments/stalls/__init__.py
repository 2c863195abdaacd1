"""Two settings in which the talk proves that learning stalls, and one that it leaves open."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import Block, Count, Dim, ExponentTolerance, Positive, Range, Runs, Whole


class Settings(Block):
    p: Annotated[Whole, Field(ge=2, le=4)]
    dims: Range[Dim]
    oracle_runs: Runs
    allowance: Positive
    arms_dims: Range[Dim]  # with `many_arms` times d^p arms
    many_arms: Positive
    few_arms_dims: Range[Dim]  # with d arms
    arms_runs: Runs
    ids_dims: Range[Dim]
    ids_particles: Count
    ids_runs: Runs


class Tolerances(Block):
    exponent: ExponentTolerance
