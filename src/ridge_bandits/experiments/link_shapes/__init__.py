"""How burn-in depends on the link: on its power, on a short stretch of it, and on a dead zone."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import (
    Block,
    Dim,
    ExponentTolerance,
    Positive,
    Range,
    Reach,
    Runs,
    Share,
    Some,
    Whole,
)


class Settings(Block):
    sgd_powers: dict[Annotated[Positive, Field(le=2)], Dim]
    sgd_dims: Range[Dim]
    method_powers: Some[Annotated[Whole, Field(ge=3, le=6)]]
    method_dims: Range[Dim]
    method_epsilons: Range[Positive]
    method_runs: Runs
    flat_lengths: Range[Annotated[Share, Field(le=0.4)]]
    flat_slope: Share
    dent_at: Annotated[Share, Field(le=0.1)]
    flat_dims: Reach
    eta_factors: Range[Positive]
    flat_runs: Runs
    relu_threshold: Share
    relu_dims: Reach
    runs: Runs
    compared_runs: Runs  # where both engines run

    def flat_link(self, start: float, length: float) -> str:
        """Odd, and of slope 1 but for a stretch that is nearly flat."""
        return f"x - {1 - self.flat_slope:g} sign(x) min(max(|x| - {start:g}, 0), {length:g})"


class Tolerances(Block):
    exponent: ExponentTolerance
    method_exponent: ExponentTolerance
    flat_exponent: ExponentTolerance
    relu_rate: Share
    relu_fit_from: Dim
    engines_agree: Share
