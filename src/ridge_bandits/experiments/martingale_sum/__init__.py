"""Lemma 2.3: discounted sums of martingale differences stay inside a boundary at all times."""

from ridge_bandits.evidence.settings import Block, Count, Dim, LinkText, Positive, Range, Runs, Share


class Settings(Block):
    link: LinkText
    d: Dim
    etas: Range[Positive]
    steps: Count
    runs: Runs
    delta: Share


class Tolerances(Block):
    constant: Positive
