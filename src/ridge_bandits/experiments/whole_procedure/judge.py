from functools import partial
from typing import Any

import pandas as pd

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.rows import Row
from ridge_bandits.evidence.statistics import Estimate
from ridge_bandits.evidence.sweeps import engines_agree, sweeps, tabulate
from ridge_bandits.evidence.targets import at_most, near
from ridge_bandits.experiments.whole_procedure import Settings, Tolerances
from ridge_bandits.model import theory
from ridge_bandits.model.links import as_link


def _goal(
    data: Results, s: Settings, tolerances: Tolerances, goal: str, value: str, **text: Any
) -> tuple[Row, pd.DataFrame]:
    rows = data[goal]
    curves, integral = sweeps(rows, "regime", value), partial(theory.burn_in_integral, s.link)
    learning = rows[rows["engine"] == "leap"].groupby(["regime", "d"])["learning_term"].first()

    def growth(regime: str, term: str) -> Estimate:
        """Against one term of the bound, which is stricter than against their sum."""
        over = integral if term == "burn-in" else lambda d: learning[regime, d]
        return curves[regime].exponent(tolerances.fit_from, over)

    claim = provisional(
        id=f"cor1.7.{goal}",
        quantity=f"exponent of d in the median {value} over the bound's leading term",
        target=at_most(0, tolerances.exponent),
        measured={f"{regime} dominates": growth(regime, regime) for regime in curves},
        controls={
            "the bound without its integral": growth("burn-in", "learning"),
            "the integral alone": growth("learning", "burn-in"),
        },
        provided=engines_agree(curves, tolerances.engines_agree),
        figure="whole_procedure",
        **text,
    )
    medians = rows.groupby(["regime", "d", "engine"])[["test_pulls", "learning_term"]].median().reset_index()
    table = tabulate(curves, "regime").merge(medians)
    return claim, table.assign(
        bound=table["learning_term"].where(table["regime"] == "learning", table["d"].map(integral))
    )


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    costs = sweeps(data["smallest_test"], "link", "pulls")

    def stated(link: str, d: int) -> float:
        return float(as_link(link)(d**-0.5) - as_link(link)(0.0)) ** -2

    dominated = {
        link: cost.exponent(tolerances.fit_from, partial(theory.burn_in_integral, link))
        for link, cost in costs.items()
    }
    first = s.test_links[0]
    test = provisional(
        id="cor1.7.initial-test",
        source="paper, Corollary 1.7",
        statement=r"A test certifies $m \ge 1/\sqrt{d}$ in $(f(1/\sqrt{d}) - f(0))^{-2}$ pulls, "
        "which the integral dominates.",
        quantity="exponent of d in the least cost over the stated one",
        target=near(0, tolerances.exponent),
        measured={
            link: cost.exponent(tolerances.fit_from, partial(stated, link)) for link, cost in costs.items()
        },
        controls={
            "the cost 1/f'(1/√d)²": costs[first].exponent(
                tolerances.fit_from, lambda d: as_link(first).derivative(d**-0.5) ** -2
            )
        },
        provided={
            f"for {link}, cost over the integral has exponent {found}": found.high <= tolerances.exponent
            for link, found in dominated.items()
        },
        figure="initial_test",
        note=f"The cost is that of the smallest batch for which at most {s.test_error:.0%} of accepted "
        "starts are too low.",
    )
    exploration, pulls = _goal(
        data,
        s,
        tolerances,
        "exploration",
        "pulls",
        source="paper, Corollary 1.7(1)",
        statement=r"From a uniform start, $m \ge 1 - \varepsilon$ takes a multiple of the integral plus "
        r"$d^2/\varepsilon$ pulls.",
    )
    regret, regrets = _goal(
        data,
        s,
        tolerances,
        "regret",
        "regret",
        source="paper, Corollary 1.7(2)",
        statement=r"From a uniform start, regret is a multiple of the integral plus $d\sqrt{T}$.",
    )
    table = tabulate(costs, "link")
    table["stated"] = [stated(row.link, row.d) for row in table.itertuples()]
    return Findings(
        [test, exploration, regret],
        {"initial_test": table, "procedure_pulls": pulls, "procedure_regret": regrets},
    )
