"""Two settings in which the talk proves that learning stalls, and one that it leaves open."""

from ridge_bandits.evidence.settings import Block, Count, Dim, LinkText, Positive, Range, Runs


class Settings(Block):
    link: LinkText
    dims: Range[Dim]
    oracle_runs: Runs
    allowance: Positive
    arms_dims: Range[Dim]
    arms_runs: Runs
    ids_dims: Range[Dim]
    ids_particles: Count
    ids_runs: Runs


class Tolerances(Block):
    exponent: Positive
