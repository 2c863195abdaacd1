import math
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.statistics import estimate
from ridge_bandits.evidence.sweeps import Sweep, estimates, sweeps, tabulate
from ridge_bandits.experiments.comparison import Contest, Settings, Tolerances
from ridge_bandits.model.talk_bounds import lower_trajectory, upper_integral

_ENTRY = ["link", "learner", "constants"]
_RIVAL = ("Eluder-UCB", "published")


def _fits(curves: dict[Any, Sweep]) -> pd.DataFrame:
    """Each entry's power law, and the d at which it crosses published UCB's. That is often an
    extrapolation.
    """
    laws = {}
    for key, sweep in curves.items():
        medians = {d: cell[0] for d, cell in sweep.points.items()}
        if len(medians) > 1 and all(0 < value < math.inf for value in medians.values()):
            laws[key] = np.polyfit(np.log(list(medians)), np.log(list(medians.values())), 1)
    table = estimates({key: curves[key].exponent() for key in laws}, *_ENTRY).rename(
        columns={"value": "exponent"}
    )
    with np.errstate(all="ignore"):
        gaps = [law - laws.get((key[0], *_RIVAL), law) for key, law in laws.items()]
        crossings = np.array([np.exp(-intercept / rise) for rise, intercept in gaps])
    return table.assign(
        crosses_ucb_at_d=np.where((crossings >= 3) & (crossings < 1e9), crossings.round(), math.nan)
    )


def contest_tables(rows: pd.DataFrame, s: Contest) -> dict[str, pd.DataFrame]:
    ran = rows[rows["engine"] != "none"]
    curves = sweeps(ran[ran["pulls"].notna()], _ENTRY, "pulls")
    table = tabulate(curves, *_ENTRY).drop(columns="local_slope")
    for horizon in s.horizons:
        regret = {
            key: estimate(group["regret"])
            for key, group in ran[ran["t"] == horizon].groupby([*_ENTRY, "d"])
            if len(group) >= s.regret_runs
        }
        columns = {
            name: f"regret_{horizon:.0e}{suffix}"
            for name, suffix in [("value", ""), ("low", "_low"), ("high", "_high")]
        }
        if regret:
            table = table.merge(estimates(regret, *_ENTRY, "d").rename(columns=columns), how="left")
    table = table.merge(ran.drop_duplicates([*_ENTRY, "d"])[[*_ENTRY, "d", "note"]], how="left")
    refused = rows.loc[rows["engine"] == "none", [*_ENTRY, "d", "note"]]
    return {
        "comparison": table.rename(columns={"value": "burn_in"}),
        "comparison_exponents": _fits(curves),
        "comparison_not_run": refused,
    }


def _learning_curves(table: pd.DataFrame, s: Settings) -> pd.DataFrame:
    """The talk's curves. The upper one has no stated constant, so it takes that of the algorithm that
    attains it.
    """
    link, d = s.links[0], s.dims[-1]
    m = np.geomspace(min(1.02 / math.sqrt(d), 0.9), 0.95, 40)
    attained = table.query(
        "link == @link and d == @d and learner == 'direction search' and constants == 'published'"
    )
    upper = (
        np.array([upper_integral(link, d, x) for x in m])
        * attained["burn_in"].mean()
        / (upper_integral(link, d, s.level) or math.nan)
    )
    t = np.geomspace(1, s.horizons[-1], 200)
    lower = pd.DataFrame({"curve": "lower bound", "t": t, "m": lower_trajectory(link, d, t, c=2, delta=0.05)})
    return pd.concat(
        [
            lower[lower["m"].shift(fill_value=0) < 1],
            pd.DataFrame({"curve": "upper bound", "t": upper, "m": m}),
        ]
    )


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    tables = contest_tables(data["contest"], s)
    return Findings([], tables | {"learning_curves": _learning_curves(tables["comparison"], s)})
