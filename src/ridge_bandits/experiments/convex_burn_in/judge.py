import math
from collections.abc import Callable
from typing import Any

import pandas as pd

from ridge_bandits.evidence.claims import Claim, Findings, near, neighbours
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.settings import SweepTolerances
from ridge_bandits.evidence.statistics import share
from ridge_bandits.evidence.sweeps import engines_agree, exponents, sweeps, tabulate
from ridge_bandits.evidence.targets import Target
from ridge_bandits.experiments.convex_burn_in import Promise, Settings, Tolerances


def promise_claim(
    data: Results,
    s: Promise,
    tolerances: SweepTolerances,
    links: list[str],
    over: Callable[[str, int], float],
    target: Target,
    note: str = "",
    **wording: Any,
) -> Claim:
    """About the exponent of d in the least pulls that keep the theorem's promise, over `over(link, d)`."""
    rows, promised = (data[part][data[part]["link"].isin(links)] for part in ("shortest", "promise"))
    real = rows[rows["role"] != "control"]
    worst = min(share(runs["kept"]) for _, runs in promised.groupby("point"))
    return Claim(
        target=target,
        kind="upper bound",
        check=lambda runs: exponents(runs, "link", over=over)[runs["link"].iloc[0]],
        runs=real[real["d"] >= tolerances.fit_from],
        by=["link"],
        controls={"η divided by √d": rows[rows["role"] == "control"]},
        rivals=neighbours(target),
        engines_agree=engines_agree(sweeps(real, "link", "pulls"), tolerances.engines_agree),
        provided={
            f"with C = {s.C:g} at every d, the least share of runs that keep the promise is {worst}": (
                worst.low >= s.confidence
            )
        },
        note=f"Runs start at |m| = 1/√d, with c = {real['c'].iloc[0]:g} and ι = {s.iota:g}. At each d, C is "
        f"searched for the shortest schedule at whose end {s.confidence:.0%} of runs have m ≥ {s.level:g}. "
        f"The fit starts at d = {tolerances.fit_from}. {note}",
        **wording,
    )


def shortest_table(data: Results) -> pd.DataFrame:
    real = data["shortest"].query("role != 'control'")
    constants = real.groupby(["link", "d", "engine"])["C"].median().rename("least_C").reset_index()
    return tabulate(sweeps(real, "link", "pulls"), "link").merge(constants)


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    claims = [
        promise_claim(
            data,
            s,
            tolerances,
            [f"x^{p}"],
            over=lambda link, d: math.log(d) if link == "x^2" else 1,  # as in the theorem's integral
            target=near(p, tolerances.exponent),
            id=f"thm1.6.convex-p{p}",
            source="paper, Theorem 1.6(2)",
            statement=f"For $f = x^{p}$, SGD with Lemma 4.2's schedule achieves $m_T \\ge {s.level:g}$ with "
            f"$T$ a multiple of $d^{p}"
            + r" \log d" * (p == 2)
            + "$. Its shortest form that succeeds has that order too.",
            quantity="exponent of d in the least T" + ", over log d" * (p == 2),
            figure="convex_burn_in",
        )
        for p in (power.p for power in s.powers)
    ]
    return Findings(claims, {"convex_burn_in": shortest_table(data)})
