"""The adaptive schedule: η and σ follow a running estimate of m, made from the rewards alone.

Each row of its table is a guess at m, with the η and σ that would be best there and the mean reward
that they would earn. Rewards above that mean move the guess up the table; rewards below move it down.
"""

import math
from functools import lru_cache

import numpy as np
from scipy.special import expit, logit

from ridge_bandits.model.arguments import Array
from ridge_bandits.model.links import Link
from ridge_bandits.model.moments import problem, tabulate
from ridge_bandits.model.schedules import Schedule
from ridge_bandits.model.stages import Stages, stage_table

PULLS_PER_UPDATE = 16
ROW_SPACING = 0.05  # in log(m / (1 - m))
SMALLEST_GAP = 1e-12
LOWEST_GUESS = 1.0  # times 1/√d
SIGMA_CAP = 0.9  # any nearer to 1, and the mean reward says little about m
EXPLORATION = 2.0  # σ² ≤ this times 1 - m², which gives regret d√T
CAUTION = 1.0  # the share that is used of the fastest learning rate
PRECISION = 0.2  # the guess's standard error, in log(m / (1 - m))
LAG = 0.1  # the guess may trail m by this much, on the same scale


def _angle(log_odds: Array) -> Array:
    return 2 * np.arcsin(np.sqrt(expit(-log_odds) / 2))


@lru_cache(maxsize=64)
def adaptive_table(link: Link, d: int, noise_scale: float) -> Stages:
    p = problem(link, d, noise_scale)
    guess = np.arange(logit(min(LOWEST_GUESS / math.sqrt(d), 0.4)), -math.log(SMALLEST_GAP), ROW_SPACING)
    angle = _angle(guess)

    # The angle falls by k·signal - k²·across·cot(φ)/2 a pull: at best in proportion to signal²/across.
    widest = np.minimum(SIGMA_CAP, math.sqrt(EXPLORATION) * np.sin(angle))
    options = widest[:, None] * np.linspace(0.1, 1, 28)
    trial = tabulate(link, p, angle[:, None], options)
    usable = (trial.signal > 0) & (link.derivative(np.sqrt(1 - options**2)) > 0)
    sigma = options[np.arange(len(guess)), (usable * trial.signal**2 / trial.across).argmax(axis=1)]

    here = tabulate(link, p, angle, sigma)
    reward_slope = (here.regret - tabulate(link, p, _angle(guess + ROW_SPACING), sigma).regret) / ROW_SPACING
    rows = usable.any(axis=1) & (reward_slope > 1e-60) & (here.signal > 1e-60)
    if not rows.any():
        raise ValueError(f"schedule 'adaptive' needs a link that rises somewhere on [0, 1], unlike {link.text!r}")
    guess, angle, sigma, reward_slope = guess[rows], angle[rows], sigma[rows], reward_slope[rows]
    signal, across, regret = here.signal[rows], here.across[rows], here.regret[rows]

    # With little noise the expansion in k fails first: keep a typical step well short of the angle left.
    k = CAUTION * np.minimum(signal * np.tan(angle) / across, 0.3 * angle / np.sqrt(across))
    eta = k / (sigma * link.derivative(np.sqrt(1 - sigma**2)))
    time_to_climb = expit(guess) * expit(-guess) / (np.sin(angle) * k * signal / 2)
    time_to_measure = across / (2 * (PRECISION * reward_slope) ** 2)

    stages = stage_table(Schedule.from_arrays(np.full(len(eta), PULLS_PER_UPDATE), np.minimum(eta, 1e30), sigma), link)
    stages["expected"] = link.top - regret
    stages["window"] = np.maximum(np.maximum(time_to_measure, LAG * time_to_climb), 2 * PULLS_PER_UPDATE)
    stages["response"] = 1 / (stages["window"] * reward_slope * ROW_SPACING)
    return stages
