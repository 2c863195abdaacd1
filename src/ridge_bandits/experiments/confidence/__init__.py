"""Theorem 1.6: how much longer burn-in takes when it must succeed more surely."""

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
)


class Settings(Block):
    link: LinkText
    d: Dim
    level: Share
    cs: Range[Positive]  # c/ι
    lengths: Range[Pulls]
    deltas: Range[Share]
    groups: Runs
    runs_per_group: Runs


class Tolerances(Block):
    exponent: ExponentTolerance
