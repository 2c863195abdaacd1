"""When f' is bounded below, burn-in is d² at Lemma 4.1's rate, but d³ at Theorem 1.6's printed one."""

from ridge_bandits.evidence.settings import (
    Block,
    LinkText,
    Positive,
    Reach,
    RunsByEngine,
    Some,
    SweepTolerances,
)


class Settings(Block):
    links: Some[LinkText]
    dims: Reach
    printed_dims: Reach
    c: Positive
    C: Positive
    runs: RunsByEngine


class Tolerances(SweepTolerances):
    pass
