import pandas as pd

from ridge_bandits.evidence.claims import Claim, Findings, at_least, near, neighbours
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.statistics import Estimate, interval
from ridge_bandits.evidence.sweeps import Sweep, split, sweeps, tabulate
from ridge_bandits.experiments.isotropic_sgd import Settings, Tolerances

_CURVE = ["actions", "p"]


def _at_the_best_rate(rows: pd.DataFrame) -> pd.DataFrame:
    medians = rows.groupby([*_CURVE, "d", "point"])["pulls"].median()
    return rows[rows["point"].isin([point for *_, point in medians.groupby([*_CURVE, "d"]).idxmin()])]


def _extra_exponent(runs: pd.DataFrame) -> Estimate:
    curves = sweeps(runs, "p", "pulls")
    return interval(curves[max(curves)].growth() - curves[1].growth())


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    rows = data["half_arrive"]
    best = _at_the_best_rate(rows)
    worlds = split(best[best["d"] >= tolerances.fit_from], "actions")
    slow = worlds["uniform"].query("p == @s.p")
    bracketed = {
        f"on x^{p}, the best η is inside those tried, at every d": bool(
            worlds["uniform"].groupby("p")["rate"].get_group(p).between(rates[0], rates[-1], "neither").all()
        )
        for p, rates in {s.p: s.rates, 1: s.other_rates}.items()
    }
    least_t = f"the least T at which half of the runs have m_T ≥ {s.level:g}"
    needed, extra = at_least(s.p + 1, tolerances.exponent), near(s.p - 1, tolerances.exponent)
    claims = [
        Claim(
            id="rem5.2.noninteractive",
            source="paper, Section 5 and Remark 5.2",
            statement=f"On $x^{s.p}$, SGD on independent uniform actions needs $d^{s.p + 1}$ pulls, even at "
            "its best constant learning rate.",
            quantity=f"exponent of d in {least_t}",
            target=needed,
            kind="lower bound",
            check=lambda runs: Sweep(runs, "pulls").exponent(),
            runs=slow,
            controls={f"interactive actions, with σ = {s.sigma:g}": worlds["interactive"]},
            rivals=neighbours(needed),
            provided=bracketed,
            figure="isotropic_sgd",
            note="This is equation (1) with uniform unit actions, from m = 1/√d. Setting σ = 1 in equation "
            "(2) would freeze θ, as f'(0) = 0.",
        ),
        Claim(
            id="sec5.information-exponent",
            source="paper, Section 5 and Remark 5.2",
            statement=f"Both $x$ and $x^{s.p}$ have information exponent 1, yet on uniform unit actions SGD "
            f"takes $d^{s.p - 1}$ times as long on the second, as its signal falls by $d^{{-p}}$.",
            quantity=f"exponent of d in {least_t}: that on x^{s.p}, less that on x",
            target=extra,
            kind="slow",
            check=_extra_exponent,
            runs=worlds["uniform"],
            controls={"actions of norm √d, where the information exponent applies": worlds["of norm √d"]},
            rivals=neighbours(extra) | {"no difference": near(0, tolerances.exponent)},
            provided=bracketed,
            figure="isotropic_sgd",
            note="Each link has its best constant learning rate at each d, and x goes to twice the d. That "
            "every monotone link has information exponent 1 is algebra, and is not simulated.",
        ),
    ]
    tables = {
        "isotropic_sgd": tabulate(sweeps(best, _CURVE, "pulls"), *_CURVE).merge(
            best[[*_CURVE, "d", "rate"]].drop_duplicates()
        ),
        "isotropic_sgd_by_rate": tabulate(sweeps(rows, [*_CURVE, "d"], "pulls", x="rate"), *_CURVE, "d").drop(
            columns="local_slope"
        ),
    }
    return Findings(claims, tables)
