"""An open question of the paper: can SGD match the talk's sharper bound on links that are not convex?"""

from pydantic import model_validator

from ridge_bandits.evidence.settings import Block, Dim, Range, Runs, Share
from ridge_bandits.problem.links import as_link


class Settings(Block):
    link: str
    plateau_slopes: Range[Share]
    d: Dim
    exact_d: Dim
    level: Share
    runs: Runs

    @model_validator(mode="after")
    def _links_parse(self) -> "Settings":
        as_link(self.link_with(self.plateau_slopes[0]))
        return self

    def link_with(self, slope: float) -> str:
        return self.link.replace("SLOPE", repr(float(slope)))


class Tolerances(Block):
    engines_agree: Share
