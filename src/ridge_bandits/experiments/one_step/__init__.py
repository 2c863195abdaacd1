"""Lemmas 2.1, 2.2 and 2.4: the drift, noise and normalisation of one step, measured on the full engine."""

from typing import Literal

from ridge_bandits.evidence.settings import (
    Block,
    Count,
    Dim,
    ExponentTolerance,
    LinkText,
    Positive,
    Range,
    Runs,
    Share,
    Some,
    Sorted,
)
from ridge_bandits.problem.noise import ADDITIVE


class Settings(Block):
    links: Some[LinkText]
    dims: Range[Dim]
    sigmas: Sorted[Share]
    correlations: Sorted[Share]
    small_sigmas: Range[Share]
    small_sines: Range[Share]  # √(1 - m²)
    noises: Some[Literal[ADDITIVE]]  # type: ignore[valid-type]
    eta: Positive
    batches: Runs
    steps_per_batch: Count
    normalising_etas: Range[Positive]
    deltas: Range[Share]


class Tolerances(Block):
    identity: Positive
    drift_constant: Positive
    exponent: ExponentTolerance
    fit_from: Dim
    spread_of_psi1: Positive
    normalisation_constant: Positive
