import math
from functools import partial

import numpy as np
import pandas as pd

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.statistics import Estimate, interval, resample
from ridge_bandits.evidence.sweeps import estimates, label
from ridge_bandits.evidence.targets import Target, at_least, at_most, near
from ridge_bandits.experiments.one_step import Settings, Tolerances
from ridge_bandits.model import theory
from ridge_bandits.model.arguments import Array
from ridge_bandits.model.links import as_link

_CELL = ["link", "d", "sigma", "m"]


def _ratios(rows: pd.DataFrame, s: Settings) -> pd.DataFrame:
    """One cell's measurements, each over what its lemma predicts with the constant left out."""
    text, d, sigma, m = rows[_CELL].iloc[0]
    link, c = as_link(text), math.sqrt(1 - sigma**2)
    k, meets = s.eta * sigma * link.derivative(c), theory.assumptions(link)
    slopes = [link.derivative(c * m)] * meets["convex"].holds
    slopes += [link.derivative(np.linspace(1e-9, 1, 101)).min()] * meets["slope_bounded_below"].holds
    bound = (
        k * sigma * (1 - m**2) / d * max(slopes)
        if slopes and meets["monotone"].holds and not link.even
        else math.nan
    )
    return rows.assign(
        identity=rows["drift"] / theory.drift(link, d, m, sigma, s.eta),
        c_dr=rows["drift"] / bound,
        C_se=rows["psi1"] / (k * math.sqrt((1 - m**2) / d)),
        C_nm=rows[["loss", "relative_loss"]].max(axis=1) / (k**2 * math.log(1 / s.delta)),
    )


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    rows = pd.concat(_ratios(cell, s) for _, cell in data["steps"].groupby(_CELL, sort=False))
    constants = ["c_dr", "C_se", "C_nm"]
    cells = {key: resample(cell[constants].T) for key, cell in rows.groupby(_CELL, sort=False)}
    c_dr, C_se, C_nm = np.stack(list(cells.values()), axis=1)  # each has a row per cell
    d = np.array([key[1] for key in cells])[:, None]
    identity = {key: resample(group["identity"]) for key, group in rows.groupby(["link", "d"], sort=False)}
    smallest = s.dims[0]

    def spread(values: Array) -> Estimate:
        return interval(values.max(axis=0) / values.min(axis=0))

    claim = partial(provisional, figure="one_step")
    claims = [
        claim(
            id="lem2.1.identity",
            source="paper, Lemma 2.1",
            statement=r"The drift is $\frac{\eta\sigma^2}{d-2} f'(c)(1-m^2)\,\mathrm{E}[f'(cm + "
            r"\sigma\sqrt{1-m^2}X)(1-X^2)]$.",
            quantity="measured drift over the formula",
            target=near(1, tolerances.identity),
            measured={label(key): interval(ratio) for key, ratio in identity.items()},
            controls={
                "the formula with d for d - 2": interval(
                    identity[s.links[0], smallest] * smallest / (smallest - 2)
                )
            },
        ),
        claim(
            id="lem2.1.bound",
            source="paper, Lemma 2.1",
            statement=r"The drift is at least $c_{dr}\,\eta\sigma^2 f'(c)(1-m^2)/d$ times $c_0$, "
            "or times $f'(cm)$ if $f$ is convex.",
            quantity="the least value of the constant c_dr",
            target=at_least(tolerances.drift_constant),
            measured={"all monotone links": interval(np.nanmin(c_dr, axis=0))},
            controls={"the bound with √d for d": interval(np.nanmin(c_dr / np.sqrt(d), axis=0))},
            note="Under Assumption 1.4 the printed constant includes c₀, so it is not universal; "
            "we take c₀ out.",
        ),
        claim(
            id="lem2.2.subexponential",
            source="paper, Lemma 2.2",
            statement=r"The $\Psi_1$ norm of the martingale difference scales as "
            r"$\eta\sigma f'(c)\sqrt{(1-m^2)/d}$.",
            quantity="the largest value of C_se over its least",
            target=Target(1, high=tolerances.spread_of_psi1),
            measured={"all cells": spread(C_se)},
            controls={"the scale with d for √d": spread(C_se * np.sqrt(d))},
            note=f"The largest C_se is {interval(C_se.max(axis=0))}.",
        ),
        claim(
            id="lem2.4.normalisation",
            source="paper, Lemma 2.4",
            statement=r"Normalising costs at most $C_{nm}\,\eta^2\sigma^2 f'(c)^2 \log(1/\delta)$, "
            "also as a share of $m$.",
            quantity=f"the largest value of the constant C_nm, at δ = {s.delta:g}",
            target=at_most(tolerances.normalisation_constant),
            measured={"all cells": interval(C_nm.max(axis=0))},
            controls={"the bound divided by d": interval((C_nm * d).max(axis=0))},
            provided={"normalising never raises a positive m": not rows["gains"].any()},
        ),
    ]
    extremes = {("identity", *key): interval(ratio) for key, ratio in identity.items()}
    for name, values, extreme in zip(constants, (c_dr, C_se, C_nm), (np.min, np.max, np.max), strict=True):
        for link, dim in identity:
            chosen = [key[:2] == (link, dim) for key in cells]
            extremes[name, link, dim] = interval(extreme(values[chosen], axis=0))
    by_noise = rows.groupby("noise", sort=False)[["identity", *constants]].mean().reset_index()
    tables = {
        "one_step_constants": estimates(extremes, "constant", "link", "d").dropna(),
        "one_step_means_by_noise": by_noise,
    }
    return Findings(claims, tables)
