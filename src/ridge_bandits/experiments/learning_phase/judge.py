import numpy as np
import pandas as pd

from ridge_bandits.evidence.claims import Claim, Findings, near
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.statistics import Estimate, exponent, interval, resample
from ridge_bandits.evidence.sweeps import Sweep, engines_agree, sweeps, tabulate
from ridge_bandits.experiments.learning_phase import Settings, Tolerances


def _exponents(
    rows: pd.DataFrame, value: str, s: Settings, tolerances: Tolerances
) -> tuple[Estimate, Estimate]:
    """In t at the smallest d, and in d at the last t. The times of a run are resampled together."""
    rows = rows[rows["engine"] == "leap"]
    late = rows[(rows["d"] == s.dims.leap[0]) & (rows["t"] >= tolerances.fit_from_t)]
    by_time = late.pivot(index="t", columns="run", values=value)
    in_d = Sweep(rows[rows["t"] == s.leap_horizon], value, statistic=np.mean).exponent()
    return interval(exponent(by_time.index, resample(by_time))), in_d


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    claims, tables, rows = [], {}, data["progress"]
    goals = [
        ("exploration", "regret", "gap", "(1)", "$1 - m_t$ falls as $d^2/t$", (-1, 2)),
        ("regret", "exploration", "regret", "(2)", r"regret grows as $d\sqrt{T}$", (0.5, 1)),
    ]
    for goal, other_goal, value, part, law, predictions in goals:
        own, keys = rows[rows["schedule"] == goal], ["link", "regret_at"]
        measured = {
            key: _exponents(group, value, s, tolerances) for key, group in own.groupby(keys, sort=False)
        }
        wrong = rows[
            (rows["schedule"] == other_goal) & (rows["link"] == s.links[0]) & (rows["regret_at"] == "action")
        ]
        control = _exponents(wrong, value, s, tolerances)
        overlap = sweeps(own[own["t"] == s.exact_horizon], keys, value, statistic=np.mean)
        for index, (variable, tolerance) in enumerate(
            [("t", tolerances.exponent_in_t), ("d", tolerances.exponent_in_d)]
        ):
            cases = {
                f"{link}, at the {at}" if goal == "regret" else link: found[index]
                for (link, at), found in measured.items()
            }
            claims.append(
                Claim(
                    id=f"thm1.3.{goal}-{variable}",
                    source=f"paper, Theorem 1.3{part}",
                    statement=f"From a warm start {law}: the exponent of ${variable}$ is "
                    f"${predictions[index]}$.",
                    quantity=f"exponent of {variable}",
                    target=near(predictions[index], tolerance),
                    measured=cases,
                    controls={f"the {other_goal} schedule": control[index]},
                    provided=engines_agree(overlap, tolerances.engines_agree),
                    figure=f"learning_{goal}",
                    note="Theorem 1.3 counts regret at the estimate and Lemma 3.2 at the played action. "
                    "Both are checked." * (goal == "regret"),
                )
            )
        played = own[own["regret_at"] == "action"]
        along_t, along_d = played[played["d"] == s.dims.leap[0]], played[played["t"] == s.leap_horizon]
        tables[f"{goal}_in_t"] = tabulate(sweeps(along_t, "link", value, x="t", statistic=np.mean), "link")
        tables[f"{goal}_in_d"] = tabulate(sweeps(along_d, "link", value, statistic=np.mean), "link")
    return Findings(claims, tables)
