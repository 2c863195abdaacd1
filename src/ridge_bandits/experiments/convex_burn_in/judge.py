import math

import numpy as np
import pandas as pd

from ridge_bandits.evidence.claims import Claim, Findings, near, neighbours
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.statistics import Estimate, share
from ridge_bandits.evidence.sweeps import Sweep, engines_agree, sweeps, tabulate
from ridge_bandits.experiments.convex_burn_in import Settings, Tolerances


def _exponent(runs: pd.DataFrame) -> Estimate:
    """For x² the theorem's integral has a factor log d, which is divided out."""
    squared = runs["p"].iloc[0] == 2
    return Sweep(runs, "pulls").exponent(over=lambda d: math.log(d) if squared else 1)


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    rows = data["passage"]
    curves = sweeps(rows[rows["variant"] == "as written"], "p", "pulls")
    fitted = dict(list(rows[rows["d"] >= tolerances.fit_from].groupby(["p", "variant"])))
    claims = []
    for power in s.powers:
        p, target = power.p, near(power.p, tolerances.exponent)
        arrived = share(np.isfinite(fitted[p, "as written"]["pulls"]))
        claims.append(
            Claim(
                id=f"thm1.6.convex-p{p}",
                source="paper, Theorem 1.6(2)",
                statement=f"For $f = x^{p}$, SGD with Lemma 4.2's schedule burns in after $d^{p}$ pulls.",
                quantity=f"exponent of d in the median time to m ≥ {s.level:g}" + ", over log d" * (p == 2),
                target=target,
                kind="upper bound",
                check=_exponent,
                runs=fitted[p, "as written"],
                controls={
                    "η divided by √d": fitted[p, "slowed"],
                    "epochs divided by √d": fitted[p, "shortened"],
                },
                rivals=neighbours(target),
                engines_agree=engines_agree({f"x^{p}": curves[p]}, tolerances.engines_agree),
                provided={
                    f"the share of runs that arrive is {arrived}": arrived.low >= tolerances.share_of_runs
                },
                figure="convex_burn_in",
                note=f"The constants are c = {power.c:g}, C = {s.C:g} and ι = {s.iota:g}, from m = 1/√d. "
                f"The fit starts at d = {tolerances.fit_from}.",
            )
        )
    return Findings(claims, {"convex_burn_in": tabulate(curves, "p")})
