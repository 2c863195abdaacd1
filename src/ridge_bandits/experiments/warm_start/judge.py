import math
from functools import partial

import numpy as np
import pandas as pd

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.statistics import Estimate, exponent, interval, resample
from ridge_bandits.evidence.sweeps import sweeps, tabulate
from ridge_bandits.evidence.targets import near
from ridge_bandits.experiments.warm_start import Settings, Tolerances
from ridge_bandits.model.arguments import Array
from ridge_bandits.model.links import as_link


def _surface(rows: pd.DataFrame, value: str) -> dict[tuple[int, float], Array]:
    return {key: resample(group[value]) for key, group in rows.groupby(["d", "horizon"])}


def _exponents(cells: dict[tuple[int, float], Array]) -> tuple[Array, Array]:
    """In the horizon, averaged over d; and in d - 1, the number of directions to learn, averaged over
    horizons.
    """
    dims, horizons = (sorted(set(values)) for values in zip(*cells, strict=True))
    in_t = np.mean([exponent(horizons, [cells[d, t] for t in horizons]) for d in dims], axis=0)
    if len(dims) == 1:
        return in_t, in_t * math.nan
    return in_t, np.mean(
        [exponent(np.subtract(dims, 1), [cells[d, t] for d in dims]) for t in horizons], axis=0
    )


def _errors(
    name: str, cells: dict[tuple[int, float], Array], in_t: float, in_d: float
) -> dict[str, Estimate]:
    found = _exponents(cells)
    return {
        f"{name} in T, less {in_t:g}": interval(found[0] - in_t),
        f"{name} in d, less {in_d:g}": interval(found[1] - in_d),
    }


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    commit, ucb = data["commit"], data["ucb"]
    stated, constants = commit[commit["growth"] == 0.5], {}
    measured: dict[str, Estimate] = {}
    for link, rows in stated.groupby("link", sort=False):
        # With n = d√T rounds, d²/n is d/√T.
        measured |= _errors(f"{link}: squared error", _surface(rows, "squared_error"), -0.5, 1)
        measured |= _errors(f"{link}: regret", _surface(rows, "regret"), 0.5, 1)
        constants[link] = resample(
            rows["squared_error"] * rows["rounds"] * (as_link(link).derivative(1.0) / rows["d"]) ** 2
        )
    ratio = interval(constants[s.links[1]] / constants[s.links[0]])
    claim = partial(
        provisional,
        quantity="exponents, less their predictions",
        target=near(0, tolerances.exponent),
        figure="warm_start",
    )
    claims = [
        claim(
            id="talk.etc",
            source="talk, learning phase",
            statement="Explore-then-commit has squared error $d^2/(n f'(1)^2)$ after $n$ rounds, "
            r"and regret $d\sqrt{T}$.",
            measured=measured,
            controls={
                "exploring for T^(3/4)": interval(
                    _exponents(_surface(commit[commit["growth"] != 0.5], "regret"))[0] - 0.5
                )
            },
            provided={
                f"the error times f'(1)² differs between links by a factor {ratio}": near(
                    1, tolerances.slope_factor
                ).holds(ratio)
            },
        ),
        claim(
            id="talk.warm-ucb",
            source="talk, take-home message",
            statement=r"After a warm start UCB, too, has regret $d\sqrt{T}$.",
            measured=_errors("regret", _surface(ucb[ucb["width"] == ucb["width"].min()], "regret"), 0.5, 1),
            controls={
                "a confidence set that never shrinks": interval(
                    _exponents(_surface(ucb[ucb["width"] == ucb["width"].max()], "regret"))[0] - 0.5
                )
            },
            note=f"The learner knows that θ* has correlation at least {s.ucb_cap:g} with its start.",
        ),
    ]
    first, warm = stated[stated["link"] == s.links[0]], ucb[ucb["width"] == ucb["width"].min()]
    tables = {
        name: tabulate(sweeps(rows, "d", value, x="horizon", statistic=np.mean), "d")
        for name, rows, value in [
            ("etc_error", first, "squared_error"),
            ("etc_regret", first, "regret"),
            ("warm_ucb_regret", warm, "regret"),
        ]
    }
    return Findings(claims, tables)
