"""One link, studied on one page. It is its own target, and no part of the default run."""

from typing import ClassVar

from ridge_bandits.evidence.settings import Block, LinkText, Share
from ridge_bandits.experiments.comparison import Contest


class Settings(Contest):
    from_top_level: ClassVar[tuple[str, ...]] = ("link", "dims", "noise", "learners", "built_in_learners")

    link: LinkText
    target: Share
    confidence: Share


class Tolerances(Block):
    """None: a study makes no claim."""
