"""Figure 1 of the paper: one constant learning rate takes the cubic link through both phases."""

from ridge_bandits.evidence.settings import Block, Dim, LinkText, Positive, Pulls, Runs, Share


class Settings(Block):
    link: LinkText
    d: Dim
    eta: Positive
    sigma_before: Share
    sigma_after: Share
    switch_at: Share
    horizon: Pulls
    runs: Runs
    runs_drawn: Runs
    control_eta_factor: Positive


class Tolerances(Block):
    final_m: Share
    share_of_runs: Share
