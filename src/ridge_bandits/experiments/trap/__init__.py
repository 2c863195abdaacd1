"""Proposition 5.1: without monotonicity SGD stays trapped, unless its learning rate is large."""

from ridge_bandits.evidence.settings import Block, Dim, LinkText, Positive, Pulls, Range, Runs, Share, Sorted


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


class Tolerances(Block):
    """None: the proposition's own δ is the bar."""
