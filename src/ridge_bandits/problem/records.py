"""How a run is recorded and scored: its thinned grid of times, its table, and when its burn-in is over."""

from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits._support import Array, check

RECENT = 0.1  # the share of a learner's pulls on which its actions are scored


def time_grid(horizon: float, points: Any, runs: int) -> Array:
    """Whole times from 0 to the horizon. `points` lists them, or counts them: half even, half geometric."""
    if np.ndim(points):
        times = np.asarray(points)
        if times.dtype.kind not in "iuf" or not np.all((times >= 0) & (times <= horizon)):
            raise ValueError(f"points must be a count, or times from 0 to the horizon {horizon:g}")
        count = times.size
    else:
        count = min(check.whole("points", points, 2, check.MAX_RECORDED), int(horizon) + 1)
    if runs * count > check.MAX_RECORDED:
        raise ValueError(f"runs × points must be at most {check.MAX_RECORDED:,}, not {runs * count:,}")
    if not np.ndim(points):
        geometric = 0 if count > horizon else (count - 1) // 2
        even = np.linspace(0, horizon, count - geometric)
        times = np.concatenate([even, np.geomspace(1, horizon, geometric, endpoint=False)])
    return np.unique(np.concatenate([[0.0, horizon], np.rint(times).ravel()]))


def held_until(t: Any, d: int) -> Any:
    """Burn-in is over at t if the correlation holds its level from t to this time."""
    return 1.5 * t + d


def tidy(t: Array, **columns: Array) -> pd.DataFrame:
    """One row per run and time, from arrays of shape (runs, times). `t` is int64 whenever it fits."""
    runs = len(next(iter(columns.values())))
    times = t.astype(np.int64) if t[-1] < 2.0**63 else t
    index = {"run": np.repeat(np.arange(runs), len(t)), "t": np.tile(times, runs)}
    return pd.DataFrame(index | {name: values.ravel() for name, values in columns.items()}, copy=False)
