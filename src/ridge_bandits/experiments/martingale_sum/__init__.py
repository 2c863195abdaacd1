"""Lemma 2.3: discounted sums of martingale differences stay inside a boundary at all times."""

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
    Sorted,
)


class Settings(Block):
    link: LinkText
    d: Sorted[Dim]
    etas: Range[Positive]
    steps: Count
    long_steps: Count  # at the largest η, where the exponent of V is fitted
    runs: Runs
    delta: Sorted[Share]


class Tolerances(Block):
    constant: Positive
    exponent: ExponentTolerance
