"""Two theorems of the talk's published version: the whole learning path, and burn-in on the linear link."""

from ridge_bandits.evidence.settings import Block, Dim, ExponentTolerance, Positive, Range, Runs, Share


class Settings(Block):
    powers: dict[Positive, Dim]  # each with the d at which leap is held to exact
    dims: Range[Dim]
    runs: Runs
    compared_runs: Runs
    linear_dims: Range[Dim]
    linear_factors: Range[Positive]  # multiples of each learner's step or batch
    linear_runs: Runs


class Tolerances(Block):
    exponent: ExponentTolerance
    engines_agree: Share


def power_link(p: float) -> str:
    return f"sign(x)*|x|^{p:g}"
