"""Lemmas B.4 and B.5: Stein's identity on the sphere, and its convex order against the Gaussian."""

from ridge_bandits.evidence.settings import Block, Count, Dim, LinkText, Positive, Range, Runs, Some


class Settings(Block):
    functions: Some[LinkText]
    dims: Range[Dim]
    batches: Runs
    draws_per_batch: Count


class Tolerances(Block):
    stein: Positive
