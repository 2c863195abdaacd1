import numpy as np

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.statistics import Estimate, exponent, interval
from ridge_bandits.evidence.sweeps import engines_agree, sweeps, tabulate
from ridge_bandits.evidence.targets import at_least
from ridge_bandits.experiments.optimality import Settings, Tolerances


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    rows = data["constants"]
    tried = sweeps(
        rows[rows["noise"] == 1], ["goal", "eta_factor", "sigma_factor"], "constant", statistic=np.mean
    )
    quieter = sweeps(rows[rows["noise"] != 1], "goal", "constant", statistic=np.mean)
    dims = [d for d in s.dims.leap if d >= tolerances.fit_from]

    def best(goal: str) -> Estimate:
        envelope = np.min(
            [[sweep.points[d] for d in dims] for key, sweep in tried.items() if key[0] == goal], axis=0
        )
        return interval(exponent(dims, envelope))

    claim = provisional(
        id="thm1.3.optimality",
        source="paper, after Theorem 1.3",
        statement=r"No schedule beats the lower bounds $d^2/\varepsilon$ and $d\sqrt{T}$.",
        quantity="exponent of d in the best schedule's cost over the lower bound",
        target=at_least(0, tolerances.exponent),
        measured={goal: best(goal) for goal in quieter},
        controls={
            f"{goal} with noise 1/√d": sweep.exponent(tolerances.fit_from) for goal, sweep in quieter.items()
        },
        provided=engines_agree({goal: tried[goal, 1.0, 1.0] for goal in quieter}, tolerances.engines_agree),
        kind="lower bound",
        figure="optimality",
        note=f"Each goal was tried with {len(tried) // 2} schedules, which scale η and σ.",
    )
    return Findings([claim], {"optimality": tabulate(tried, "goal", "eta_factor", "sigma_factor")})
