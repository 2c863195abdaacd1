import math
from collections.abc import Callable

import numpy as np

from ridge_bandits.evidence.claims import Claim, Findings, near
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.statistics import share
from ridge_bandits.evidence.sweeps import engines_agree, sweeps, tabulate
from ridge_bandits.experiments.convex_burn_in import Settings, Tolerances


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    rows = data["passage"]
    curves = sweeps(rows, ["p", "variant"], "pulls")
    claims = []
    for power in s.powers:
        p, own = power.p, curves[power.p, "as written"]
        log_factor: Callable[[float], float] = (
            math.log if p == 2 else lambda d: 1
        )  # the theorem's integral has it too
        fitted = rows[
            (rows["p"] == p) & (rows["variant"] == "as written") & (rows["d"] >= tolerances.fit_from)
        ]
        arrived = share(np.isfinite(fitted["pulls"]))
        claims.append(
            Claim(
                id=f"thm1.6.convex-p{p}",
                source="paper, Theorem 1.6(2)",
                statement=f"For $f = x^{p}$, SGD with Lemma 4.2's schedule burns in after $d^{p}$ pulls.",
                quantity=f"exponent of d in the median time to m ≥ {s.level:g}" + ", over log d" * (p == 2),
                target=near(p, tolerances.exponent),
                measured={f"d ≥ {tolerances.fit_from}": own.exponent(tolerances.fit_from, log_factor)},
                controls={
                    "η divided by √d": curves[p, "slowed"].exponent(tolerances.fit_from, log_factor),
                    "epochs divided by √d": curves[p, "shortened"].exponent(tolerances.fit_from, log_factor),
                },
                provided=engines_agree({f"x^{p}": own}, tolerances.engines_agree)
                | {f"the share of runs that arrive is {arrived}": arrived.low >= tolerances.share_of_runs},
                figure="convex_burn_in",
                note=f"The constants are c = {power.c:g}, C = {s.C:g} and ι = {s.iota:g}, from m = 1/√d.",
            )
        )
    table = tabulate({power.p: curves[power.p, "as written"] for power in s.powers}, "p")
    return Findings(claims, {"convex_burn_in": table})
