"""The talk's lower bound: no learner's correlation passes a curve that the link determines."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import Block, Count, Dim, LinkText, Positive, Runs, Share, Some


class Settings(Block):
    links: Some[LinkText]
    lopsided_link: LinkText
    d: Annotated[Dim, Field(le=2**14)]
    c: Positive
    delta: Share
    looks: Count
    runs: Runs


class Tolerances(Block):
    """None: the theorem's own probability, looks × δ, is the bar."""
