"""Theorem 1.3 is tight: no schedule that we try beats d²/ε or d√T."""

from ridge_bandits.evidence.settings import Block, LinkText, Positive, Reach, Runs, Sorted, SweepTolerances


class Settings(Block):
    link: LinkText
    dims: Reach
    eta_factors: Sorted[Positive]
    sigma_factors: Sorted[Positive]
    runs: Runs


class Tolerances(SweepTolerances):
    pass
