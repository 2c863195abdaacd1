from typing import Any

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.rows import Row
from ridge_bandits.evidence.sweeps import engines_agree, sweeps, tabulate
from ridge_bandits.evidence.targets import near
from ridge_bandits.experiments.linear_burn_in import Settings, Tolerances
from ridge_bandits.model.named_schedules import WARM_GAP


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    curves = sweeps(data["passage"], ["rate", "link"], "pulls")

    def claim(rate: float, **text: Any) -> Row:
        own = {link: sweep for (used, link), sweep in curves.items() if used == rate}
        return provisional(
            quantity=f"exponent of d in the median time to m ≥ {1 - WARM_GAP:g}",
            target=near(2, tolerances.exponent),
            measured={link: sweep.exponent(tolerances.fit_from) for link, sweep in own.items()},
            controls={"η ∝ 1/d^1.5": curves[1.5, s.links[0]].exponent(tolerances.fit_from)},
            provided=engines_agree(own, tolerances.engines_agree),
            figure="linear_burn_in",
            **text,
        )

    claims = [
        claim(
            1.0,
            id="lem4.1.burn-in",
            source="paper, Lemma 4.1",
            statement=r"If $f' \ge c_0$, burn-in takes $d^2$ pulls with $\eta \propto 1/d$.",
            note=f"The constants are c = {s.c:g} and ι = 1.",
        ),
        claim(
            2.0,
            id="thm1.6.stated-rate",
            source="paper, Theorem 1.6(1)",
            statement=r"If $f' \ge c_0$, burn-in takes $d^2$ pulls with $\eta \propto 1/d^2$, "
            "as the theorem prints it.",
            expect_contradicted=True,
            note="This looks like a misprint: Lemma 4.1, which proves the theorem, has η ∝ 1/d, "
            "and that holds.",
        ),
    ]
    return Findings(claims, {"linear_burn_in": tabulate(curves, "rate", "link")})
