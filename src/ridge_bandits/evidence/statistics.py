"""Estimates with 95% intervals from resampling runs.

A resampled value is an array whose last axis holds the estimate, then its bootstrap replicates.
Arithmetic on such arrays carries the uncertainty along, and `interval` reads it off at the end.
"""

import math
import warnings
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from ridge_bandits._support import Array

REPLICATES = 1000
ALPHA = 0.05


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def digits(self) -> list[str]:
        """As many as the interval's width deserves."""
        width = self.high - self.low
        decimals = min(max(1 - math.floor(math.log10(2 * width)), 0), 3) if 0 < width < math.inf else 3
        return [f"{x:z.{decimals}f}" if abs(x) < 1e6 else f"{x:.3g}" for x in self]

    def __str__(self) -> str:
        return "{} [{}, {}]".format(*self.digits())


def median(sample: Array, axis: int = -1) -> Array:
    """Censored runs are infinite, and count like any other."""
    return (
        np.sort(sample, axis=axis)
        .take([(sample.shape[axis] - 1) // 2, sample.shape[axis] // 2], axis)
        .mean(axis)
    )


def quantile(share: float) -> Callable[..., Array]:
    return lambda sample, axis=-1: np.quantile(sample, share, axis=axis, method="inverted_cdf")


def resample(sample: Any, statistic: Callable[..., Array] = np.mean) -> Array:
    """Runs lie along the last axis; the rows of a 2-D sample are resampled together."""
    sample = np.ascontiguousarray(sample, dtype=float)
    rng = np.random.default_rng(zlib.crc32(sample.tobytes()))  # repeatable, yet independent between samples
    with warnings.catch_warnings(action="ignore"):  # they concern SciPy's own interval, which is not used
        replicates = stats.bootstrap(
            (sample,),
            statistic,
            n_resamples=REPLICATES,
            batch=1 + 2**21 // sample.size,
            vectorized=True,
            axis=-1,
            method="percentile",
            rng=rng,
        ).bootstrap_distribution
    return np.concatenate([np.asarray(statistic(sample, axis=-1))[..., None], replicates], axis=-1)


def interval(resampled: Array) -> Estimate:
    low, high = np.quantile(resampled[1:], [ALPHA / 2, 1 - ALPHA / 2], method="inverted_cdf")
    value = float(resampled[0])
    return Estimate(value, float(np.minimum(low, value)), float(np.maximum(high, value)))


def estimate(sample: Any, statistic: Callable[..., Array] = np.mean) -> Estimate:
    return interval(resample(sample, statistic))


def share(happened: Any) -> Estimate:
    """By Clopper and Pearson's interval, as a bootstrap collapses when every run agrees."""
    test = stats.binomtest(int(np.sum(happened)), len(happened))
    return Estimate(float(test.statistic), *map(float, test.proportion_ci(1 - ALPHA)))


def slope(x: Any, y: Any) -> Array:
    """Least squares, along the first axis of y. It is infinite if any y is, as when a median is censored."""
    centred, y = np.asarray(x) - np.mean(x), np.asarray(y)
    with np.errstate(invalid="ignore"):
        fitted = np.tensordot(centred, y, 1) / (centred @ centred)
    return np.where(np.isposinf(y).any(axis=0), math.inf, fitted)


def exponent(x: Any, values: Any) -> Array:
    with np.errstate(divide="ignore"):
        return slope(np.log(np.asarray(x, dtype=float)), np.log(values))


def distance(first: Any, second: Any) -> Estimate:
    """Kolmogorov's distance between two laws, with the usual band around the difference of their CDFs."""
    found = float(stats.ks_2samp(first, second, method="asymp").statistic)
    margin = math.sqrt(math.log(2 / ALPHA) / 2 * (1 / len(first) + 1 / len(second)))
    return Estimate(found, max(found - margin, 0.0), min(found + margin, 1.0))
