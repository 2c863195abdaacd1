"""The talk's upper bound: its certification tests, and the direction search built on them."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import Block, Dim, LinkText, Positive, Range, Runs, Share, Some


class Settings(Block):
    links: Some[LinkText]
    kappa1: Annotated[Share, Field(lt=0.5)]
    kappa2: Annotated[Share, Field(lt=0.25)]
    delta: Share
    test_dims: Range[Dim]
    test_trials: Runs
    dims: Range[Dim]
    batch_factor: Positive
    runs: Runs


class Tolerances(Block):
    test_exponent: Positive
    search_exponent: Positive
