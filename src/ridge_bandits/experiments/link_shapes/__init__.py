"""How burn-in depends on the link: on its power, on a short stretch of it, and on a dead zone."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import Block, Dim, LinkText, Positive, Range, Reach, Runs, Share, Whole


class Settings(Block):
    sgd_powers: dict[Annotated[Positive, Field(le=2)], Dim]
    sgd_dims: Range[Dim]
    method_powers: Range[Annotated[Whole, Field(ge=3, le=6)]]
    method_dims: Range[Dim]
    method_epsilons: Range[Positive]
    method_runs: Runs
    dented_early: LinkText
    dented_late: LinkText
    dent_dims: Reach
    relu_threshold: Share
    relu_dims: Reach
    runs: Runs

    def dents(self) -> dict[str, str]:
        return {"x": "x", "dented at 0": self.dented_early, "dented at 0.8": self.dented_late}


class Tolerances(Block):
    exponent: Positive
    method_exponent: Positive
    relu_rate: Share
    dent_fit_from: Dim
    relu_fit_from: Dim
    fit_from: Dim
    engines_agree: Share
