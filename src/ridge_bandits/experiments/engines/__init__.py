"""The exact engine has the full engine's law, and the leap engine has the exact one's."""

from ridge_bandits.evidence.settings import Block, Dim, LinkText, Positive, Pulls, Runs, Share, Some


class Case(Block):
    link: LinkText
    d: Dim
    steps: Pulls
    eta: Positive
    sigma: Share
    level: Share = 0.5  # whose first passage is compared

    def __str__(self) -> str:
        return f"{self.link}, d = {self.d}"


class Settings(Block):
    runs: Runs
    exact_against_full: Some[Case]
    leap_against_exact: Some[Case]
    control_eta_factor: Positive


class Tolerances(Block):
    distance: Share
