import numpy as np
import pandas as pd

from ridge_bandits.evidence.claims import Claim, Findings, at_most
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.statistics import Estimate, interval, resample, share
from ridge_bandits.evidence.sweeps import estimates
from ridge_bandits.experiments.trap import Settings, Tolerances


def _breaking_rate(rows: pd.DataFrame, delta: float) -> Estimate:
    """The η at which the share of escapes passes δ, interpolated in log η."""
    by_eta = {eta: resample(group["escaped"]) for eta, group in rows.groupby("eta")}
    shares = np.maximum.accumulate(np.array(list(by_eta.values())), axis=0)
    return interval(
        np.exp([np.interp(delta, curve, np.log(list(by_eta)), -np.inf, np.inf) for curve in shares.T])
    )


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    by_role = dict(list(data["escapes"].groupby("role")))
    breaking = {
        horizon: _breaking_rate(rows, s.delta) for horizon, rows in by_role["sweep"].groupby("horizon")
    }
    longest = s.horizons[-1]
    claim = Claim(
        id="prop5.1.trapped",
        source="paper, Proposition 5.1",
        statement=r"On the non-monotone link, with $\eta \le c/\log(T/\delta)$, "
        r"SGD keeps $m \le 0.2$ with probability $1 - \delta$.",
        quantity="share of runs that escape",
        target=at_most(s.delta),
        check=lambda runs: share(runs["escaped"]),
        runs=by_role["stated"],
        by=["horizon"],
        controls={f"the monotone link {s.control_link}": by_role["control"]},
        figure="trap",
        note=f"Here c = {s.c:g} and δ = {s.delta:g}. At T = {longest:g} the trap stops holding at η = "
        f"{breaking[longest]}.",
    )
    shares = {key: share(rows["escaped"]) for key, rows in by_role["sweep"].groupby(["horizon", "eta"])}
    thresholds = estimates(breaking, "horizon")
    thresholds["times_log"] = thresholds["value"] * np.log(thresholds["horizon"] / s.delta)
    return Findings(
        [claim], {"trap_escapes": estimates(shares, "horizon", "eta"), "trap_breaking_rate": thresholds}
    )
