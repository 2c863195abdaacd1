"""How wide UCB's confidence set must be, and what that width costs."""

import pandas as pd

from ridge_bandits.evidence.claims import Claim, near, neighbours
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.statistics import Estimate, interval, quantile, share
from ridge_bandits.evidence.sweeps import Sweep, estimates, sweeps, tabulate
from ridge_bandits.experiments.ucb_failure import Settings, Tolerances


def coverage(runs: pd.DataFrame) -> Estimate:
    """The share of runs in which θ* stayed in the set until burn-in."""
    return share(runs["needed"] <= runs["beta"])


def best_valid(data: Results, s: Settings, tolerances: Tolerances, p: int) -> dict[str, bool]:
    """The conditions under which UCB ran at its best width: the narrowest of the sweep's that is valid."""
    rows, tuned_at = data["ucb"].query("p == @p"), s.sweep.dims[-1]
    narrower = s.narrower_width
    failed = coverage(rows.query("role == 'sweep' and d == @tuned_at and width == @narrower"))
    held = coverage(rows.query("role in ['real', 'sweep'] and d >= @tuned_at and width == @s.width"))
    return {
        f"at width {narrower:g} and d = {tuned_at} the set holds θ* in too few runs: {failed}": failed.high
        < tolerances.coverage,
        f"at width {s.width:g} and d ≥ {tuned_at} it holds θ* in enough: {held}": held.value
        >= tolerances.coverage,
    }


def _widest(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs["width"] == runs["width"].max()]


def _exponents(runs: pd.DataFrame) -> dict[str, Estimate]:
    return {
        "the β needed, in d": Sweep(_widest(runs), "needed").exponent(),
        "burn-in, in β": Sweep(runs[runs["d"] == runs["d"].max()], "pulls", x="width").exponent(),
    }


def claim(data: Results, s: Settings, tolerances: Tolerances) -> Claim:
    by_role, target = dict(list(data["ucb"].groupby("role"))), near(1, tolerances.exponent)
    upper = sweeps(_widest(by_role["sweep"]), "p", "needed", statistic=quantile(tolerances.coverage))
    listed = "; ".join(f"{interval(sweep.growth())} on x^{p}" for p, sweep in upper.items())
    return Claim(
        id="talk.ucb-width",
        source="talk, Eluder-UCB's confidence set",
        statement=r"In the median run, the least $\beta$ that keeps $\theta^\star$ in the set until burn-in "
        r"grows as $d$, "
        r"and UCB's burn-in grows in step with $\beta$.",
        quantity="exponent of d in the median over runs of that β, and of β in the median burn-in",
        target=target,
        check=_exponents,
        runs=by_role["sweep"],
        by=["p"],
        controls={
            "noise² and β divided by d": by_role["quiet sweep"],
            "a tie-break that keeps to the narrowest set": by_role["eager sweep"],
        },
        rivals=neighbours(target),
        figure="ucb_width",
        note=f"The β that serves {tolerances.coverage:.0%} of runs comes nearer the median as d grows. "
        f"So over this range it grows more slowly, with exponent {listed}.",
    )


def tables(data: Results) -> dict[str, pd.DataFrame]:
    rows = data["ucb"].query("role in ['sweep', 'real', 'headline', 'race']")
    cells = rows.groupby(["p", "d", "width"])
    sums = cells[["checked", "in_own_set", "in_live_set"]].sum()
    sets = estimates({key: coverage(runs) for key, runs in cells}, "p", "d", "width").assign(
        runs=cells.size().to_numpy(),
        median_width_needed=cells["needed"].median().to_numpy() / cells["d"].first().to_numpy(),
        binds_at_share_of_burn_in=(cells["bound_at"].median() / cells["pulls"].median()).to_numpy(),
        actions_checked=sums["checked"].to_numpy(),
        share_in_own_set=(sums["in_own_set"] / sums["checked"]).to_numpy(),
        share_in_live_set=(sums["in_live_set"] / sums["checked"]).to_numpy(),
    )
    swept = rows.query("role == 'sweep'")
    return {
        "ucb_sets": sets.rename(columns={"value": "coverage"}),
        "ucb_width_needed": tabulate(sweeps(_widest(swept), "p", "needed"), "p"),
        "ucb_burn_in_by_width": tabulate(sweeps(swept, ["p", "d"], "pulls", x="width"), "p", "d"),
    }
