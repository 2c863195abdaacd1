"""Eluder-UCB with a uniform or adversarial tie-break, and least squares, take d^(p+1) pulls on x^p."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from ridge_bandits.evidence.settings import (
    Block,
    Dim,
    ExponentTolerance,
    Number,
    Positive,
    Range,
    Runs,
    Share,
    Some,
    Sorted,
    Whole,
)

Exponent = Annotated[Whole, Field(ge=2, le=9)]


class Power(Block):
    p: Exponent
    dims: Range[Dim]
    fit_from: Dim
    horizon: Positive

    @property
    def fitted(self) -> list[int]:
        return [d for d in self.dims if d >= self.fit_from]


class Sweep(Block):
    dims: Range[Dim]
    widths: Range[Positive]
    rates: Sorted[Positive]
    runs: Runs
    furthest_d: Dim  # for the widest set alone


class Race(Block):
    p: Exponent
    d: Dim
    width: Positive


class Settings(Block):
    powers: Some[Power]
    sweep: Sweep
    width: Positive
    rate: Positive
    headline_dims: dict[Exponent, Range[Dim]]
    races: Some[Race]
    diversities: Sorted[Annotated[Number, Field(ge=1)]]
    baselines_up_to: dict[Exponent, Dim]
    exact_dims: Sorted[Dim]
    level: Share
    runs: Runs
    least_runs: Runs
    baseline_runs: Runs
    tie_break_runs: Runs
    sgd_runs: Runs

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.width not in self.sweep.widths[1:]:
            raise ValueError("width must be one of sweep.widths, and not the narrowest")
        if self.rate not in self.sweep.rates:
            raise ValueError("rate must be one of sweep.rates")
        for power in self.powers:
            if len(power.fitted) >= 2 > len(self.baseline_dims(power)):
                raise ValueError(f"baselines_up_to must leave x^{power.p} two dims from its fit_from up")
        return self

    @property
    def narrower_width(self) -> float:
        """The sweep's next width down. It is not valid at the sweep's d, but becomes so at larger d."""
        return self.sweep.widths[self.sweep.widths.index(self.width) - 1]

    def drawn_dims(self, power: Power) -> list[int]:
        return self.headline_dims.get(power.p, power.dims)

    def baseline_dims(self, power: Power) -> list[int]:
        return [d for d in power.fitted if d <= self.baselines_up_to.get(power.p, d)]

    @property
    def run_races(self) -> list[Race]:
        return [race for race in self.races if any(power.p == race.p for power in self.powers)]


class Tolerances(Block):
    exponent: ExponentTolerance
    coverage: Share
    engines_agree: Share
    race_would_settle: str
