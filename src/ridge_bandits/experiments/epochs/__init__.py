"""Lemmas 3.1, 3.2, 4.1 and 4.2: the constants c and C for which each epoch keeps its promise."""

from typing import Annotated

from pydantic import Field

from ridge_bandits.evidence.settings import Block, Dim, LinkText, Positive, Runs, Share, Sorted
from ridge_bandits.sgd.named_schedules import WARM_GAP

# Controls whose schedule is the lemma's at the least d and the largest ε, but scales wrongly from there.
WRONG_POWERS = {
    "η larger by √d": ("d", "c"),
    "epochs shorter by √d": ("d", "C"),
    "η larger by 1/√ε": ("ε", "c"),
    "epochs shorter by 1/√ε": ("ε", "C"),
}


class Lemma(Block):
    """The constants that are judged at each d, and those that are mapped at the first of `dims`.

    `dims` are the exact engine's. Leap runs at the first of them too, if it has any `leap_dims`.
    """

    link: LinkText
    dims: Sorted[Dim]
    leap_dims: Sorted[Dim] | None = None
    c: Positive
    C: Positive
    mapped_c: Sorted[Positive]
    mapped_C: Sorted[Positive]


class Settings(Block):
    lemma_3_1: Lemma
    lemma_3_2: Lemma
    lemma_4_1: Lemma
    lemma_4_2: Lemma
    epsilon: Sorted[Annotated[Positive, Field(le=WARM_GAP)]]  # the exact engine takes only the largest
    iota: Positive
    runs: Runs
    mapped_runs: Runs
    control_eta_factor: Positive

    def lemmas(self) -> dict[str, Lemma]:
        return {"3.1": self.lemma_3_1, "3.2": self.lemma_3_2, "4.1": self.lemma_4_1, "4.2": self.lemma_4_2}


class Tolerances(Block):
    share_of_runs: Share
    engines_agree: Share
