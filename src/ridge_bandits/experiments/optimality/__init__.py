"""Theorem 1.3 is tight: no schedule that we try beats d²/ε or d√T."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import (
    Block,
    LinkText,
    Number,
    Positive,
    Reach,
    Runs,
    Sorted,
    SweepTolerances,
)

Decay = Annotated[Number, Field(ge=0, le=2)]


class Settings(Block):
    link: LinkText
    dims: Reach
    eta_decays: Sorted[Decay]  # η ∝ t^-decay
    sigma_decays: Sorted[Decay]  # σ² ∝ t^-decay
    eta_factors: Sorted[Positive]
    sigma_factors: Sorted[Positive]
    runs: Runs
    compared_runs: Runs


class Tolerances(SweepTolerances):
    pass
