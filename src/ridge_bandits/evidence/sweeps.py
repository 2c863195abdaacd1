"""A quantity measured along a range of d (or of another variable), perhaps by two engines."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.evidence.statistics import Estimate, exponent, interval, median, resample
from ridge_bandits.model.arguments import Array


class Sweep:
    def __init__(
        self, rows: pd.DataFrame, value: str, x: str = "d", statistic: Callable[..., Array] = median
    ) -> None:
        self.x = x
        rows = rows if "engine" in rows else rows.assign(engine="")
        self.samples = {key: group[value].to_numpy() for key, group in rows.groupby([x, "engine"])}
        self.cells = {key: resample(sample, statistic) for key, sample in self.samples.items()}
        # Where both engines ran, the one that is not an approximation stands.
        self.points = {at: cell for (at, engine), cell in reversed(self.cells.items())}
        self.points = dict(sorted(self.points.items()))

    def growth(self, start: float = 0, over: Callable[[Any], Any] = lambda x: 1) -> Array:
        """The resampled exponent of value/over(x), fitted from x = start up."""
        xs = [x for x in self.points if x >= start]
        if len(xs) < 2:
            raise ValueError(
                f"an exponent needs two values of {self.x} from {start:g} up; there are {len(xs)}"
            )
        return exponent(xs, [self.points[x] / over(x) for x in xs])

    def exponent(self, start: float = 0, over: Callable[[Any], Any] = lambda x: 1) -> Estimate:
        return interval(self.growth(start, over))

    def leap_over_exact(self) -> Estimate:
        """The geometric mean, over the points that both engines ran."""
        shared = [x for x in self.points if (x, "leap") in self.cells and (x, "exact") in self.cells]
        with np.errstate(invalid="ignore", divide="ignore"):
            ratios = [np.log(self.cells[x, "leap"] / self.cells[x, "exact"]) for x in shared]
            return interval(np.exp(np.mean(ratios, axis=0)))

    def table(self) -> pd.DataFrame:
        rows = [
            {self.x: x, "engine": engine, **interval(cell)._asdict(), "runs": len(sample)}
            | {"censored": int(np.isinf(sample).sum())}
            for ((x, engine), cell), sample in zip(self.cells.items(), self.samples.values(), strict=True)
        ]
        table = pd.DataFrame(rows).sort_values(["engine", self.x], ignore_index=True)
        with np.errstate(invalid="ignore", divide="ignore"):
            rise = np.log(table[["value", self.x]].astype(float)).groupby(table["engine"]).diff()
        table["local_slope"] = rise["value"] / rise[self.x]
        return table if table["engine"].any() else table.drop(columns="engine")


def sweeps(rows: pd.DataFrame, by: str | list[str], value: str, **options: Any) -> dict[Any, Sweep]:
    return {key: Sweep(group, value, **options) for key, group in rows.groupby(by, sort=False)}


def tabulate(curves: Mapping[Any, Sweep], *names: str) -> pd.DataFrame:
    """The curves' points in one table, with each curve's key under `names`."""
    tables = pd.concat({key: sweep.table() for key, sweep in curves.items()}, names=[*names, None])
    return tables.reset_index(list(names)).reset_index(drop=True)


def engines_agree(curves: Mapping[Any, Sweep], tolerance: float) -> dict[str, bool]:
    """The condition on which leap's points count, for a claim's `provided`."""
    ratios = {key: sweep.leap_over_exact() for key, sweep in curves.items()}
    return {
        f"leap over exact is {ratio} for {label(key)}, within {tolerance:.0%} of 1": bool(
            1 / (1 + tolerance) <= ratio.low and ratio.high <= 1 + tolerance
        )
        for key, ratio in ratios.items()
    }


def label(key: Any) -> str:
    return ", ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def estimates(found: Mapping[Any, Estimate], *names: str) -> pd.DataFrame:
    """A table of estimates, with each one's key under `names`."""
    keys = [key if isinstance(key, tuple) else (key,) for key in found]
    rows = [(*key, *value) for key, value in zip(keys, found.values(), strict=True)]
    return pd.DataFrame(rows, columns=[*names, *Estimate._fields])
