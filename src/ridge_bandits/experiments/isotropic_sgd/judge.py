from collections.abc import Callable
from functools import partial

import pandas as pd

from ridge_bandits.evidence.claims import Claim, Findings, at_least, near, neighbours
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.statistics import Estimate, interval
from ridge_bandits.evidence.sweeps import Sweep, at_best, split, sweeps, tabulate
from ridge_bandits.experiments.isotropic_sgd import Settings, Tolerances
from ridge_bandits.problem import sphere

_CURVE = ["actions", "p"]


def _inverse_linear_term(p: int, d: int) -> float:
    """Under uniform unit actions the loss's term in m has size d·(E X·f(X))², a multiple of d^-p."""
    x, weights = sphere.quadrature(d)
    return float(weights @ x ** (p + 1)) ** -2 / d


def _extra_exponent(runs: pd.DataFrame, cost: Callable[[int, int], float] = _inverse_linear_term) -> Estimate:
    """Of the time over cost(p, d): on the power, less on x."""
    curves = sweeps(runs, "p", "pulls")
    linear, power = (curves[p].growth(over=partial(cost, p)) for p in sorted(curves))
    return interval(power - linear)


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    rows = data["half_arrive"]
    best = at_best(rows, [*_CURVE, "d"])
    worlds = split(best[best["d"] >= tolerances.fit_from], "actions")
    slow = worlds["uniform"].query("p == @s.p")
    bracketed = {
        f"on x^{p}, the best η is inside those tried, at every d": bool(
            worlds["uniform"].groupby("p")["rate"].get_group(p).between(rates[0], rates[-1], "neither").all()
        )
        for p, rates in {s.p: s.rates, 1: s.other_rates}.items()
    }
    least_t = f"the least T at which half of the runs have m_T ≥ {s.level:g}"
    needed, extra = at_least(s.p + 1, tolerances.exponent), near(0, tolerances.exponent)
    raw = partial(_extra_exponent, cost=lambda p, d: 1)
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
            statement=f"Both $x$ and $x^{s.p}$ have information exponent 1. Yet on uniform unit actions, "
            "SGD's time on each follows the inverse of the loss's linear term, which is of order $d^{-p}$.",
            quantity=f"exponent of d in the least T times that term: on x^{s.p}, less on x",
            target=extra,
            kind="slow",
            check=_extra_exponent,
            runs=worlds["uniform"],
            controls={"actions of norm √d, where the information exponent applies": worlds["of norm √d"]},
            rivals=neighbours(extra) | {"equal information exponents mean equal times": raw},
            provided=bracketed,
            figure="isotropic_sgd",
            note="Each link has its best constant learning rate at each d. The exponents of the times "
            f"themselves differ by {raw(worlds['uniform'])}, which tends to {s.p - 1}; in the control, by "
            f"{raw(worlds['of norm √d'])}. That every monotone link has information exponent 1 is algebra.",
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
