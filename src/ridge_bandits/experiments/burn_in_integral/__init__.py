"""Theorem 1.6(2) beyond odd powers: other convex links, even links, and other noise."""

from ridge_bandits.evidence.settings import (
    Dim,
    LinkText,
    Positive,
    Range,
    Reach,
    Runs,
    Share,
    Some,
    SweepTolerances,
)
from ridge_bandits.experiments.convex_burn_in import Promise


class Settings(Promise):
    convex_links: Some[LinkText]
    even_links: Some[LinkText]
    dims: Reach
    c: Positive
    noise_link: LinkText
    noise_d: Dim
    noise_cs: Range[Positive]
    noise_runs: Runs
    louder: Positive


class Tolerances(SweepTolerances):
    noise_share: Share
