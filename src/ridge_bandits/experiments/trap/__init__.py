"""Proposition 5.1: without monotonicity SGD stays trapped, unless its learning rate is large."""

from ridge_bandits.evidence.settings import (
    Block,
    Dim,
    ExponentTolerance,
    LinkText,
    Positive,
    Pulls,
    Range,
    Runs,
    Share,
    Sorted,
)


class Settings(Block):
    link: LinkText
    control_link: LinkText
    d: Dim
    sigma: Share
    m1: Share
    ceiling: Share
    delta: Share
    c: Positive
    horizons: Sorted[Pulls]
    etas: Range[Positive]
    runs: Runs
    threshold_horizons: Range[Pulls]
    threshold_cs: Range[Positive]  # η·log(T/δ), on both sides of the threshold
    threshold_runs: Runs  # at the longest horizon. Shorter ones get up to 8 times as many


class Tolerances(Block):
    exponent: ExponentTolerance
