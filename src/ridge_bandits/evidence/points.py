"""A point: the smallest piece of an experiment, with a seed of its own."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

import pandas as pd

Results = dict[str, pd.DataFrame]  # a table per measuring function, under that function's name


class Point:
    """`measure(settings, seed, **labels)` returns columns, or a table. The labels become columns too."""

    def __init__(self, measure: Callable[..., Any], **labels: str | float) -> None:
        self.measure, self.labels, self.part = measure, labels, measure.__name__

    def seed(self, experiment: str, seed: int) -> int:
        """From the names in its result file. So neither adding a point nor moving code changes it."""
        identity = json.dumps([seed, experiment, self.part, self.labels], sort_keys=True)
        return int.from_bytes(hashlib.sha256(identity.encode()).digest()[:8])

    def run(self, experiment: str, settings: Any, seed: int) -> pd.DataFrame:
        table = pd.DataFrame(self.measure(settings, self.seed(experiment, seed), **self.labels))
        return table.assign(**self.labels)[[*self.labels, *table.columns]]
