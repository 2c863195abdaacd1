"""What a simulation gives."""

from dataclasses import dataclass

import pandas as pd

from ridge_bandits.model.arguments import Array
from ridge_bandits.model.records import tidy


@dataclass(frozen=True)
class Trace:
    """Arrays with a row per run. For an even link they hold |m|."""

    t: Array
    m: Array
    regret: Array
    lowest: Array  # the extremes of m over every step since the previous time in t
    highest: Array
    sigma: Array  # the exploration in force at each time
    passage: Array  # a column per level: when m first reached it, or infinity
    engine: str  # "full", "exact", "leap", or "exact+leap" when leap took part of the way

    def table(self) -> pd.DataFrame:
        table = tidy(self.t, m=self.m, regret=self.regret)
        table.attrs["engine"] = self.engine
        return table
