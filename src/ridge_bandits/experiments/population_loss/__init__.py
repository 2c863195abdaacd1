"""Section 5: why the link must be monotone, and why the information exponent says nothing here."""

from ridge_bandits.evidence.settings import (
    Block,
    Count,
    Dim,
    LinkText,
    Positive,
    Range,
    Runs,
    Share,
    Some,
    Sorted,
)


class Settings(Block):
    link: LinkText
    turning_point: Share
    control_link: LinkText
    d: Dim
    m: Share
    sigmas: Range[Share]
    sigmas_drawn: Sorted[Share]
    monotone_links: Some[LinkText]
    powers: Range[Count]
    dims: Range[Dim]
    batches: Runs
    draws_per_batch: Count


class Tolerances(Block):
    sigma: Positive
    exponent: Positive
