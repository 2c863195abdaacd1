import pandas as pd

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.statistics import Estimate, share
from ridge_bandits.evidence.sweeps import estimates, label
from ridge_bandits.evidence.targets import at_most
from ridge_bandits.experiments.trajectory_bound import Settings, Tolerances
from ridge_bandits.model.talk_bounds import lower_trajectory


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    def crossings(link: str, rows: pd.DataFrame, as_printed: bool = False) -> Estimate:
        curve = lower_trajectory(link, s.d, rows["t"].to_numpy(), s.c, s.delta, as_printed)
        return share((rows["m"] > curve).groupby(rows["run"]).any())

    groups = dict(list(data["paths"].groupby(["link", "learner"], sort=False)))
    found = {key: crossings(key[0], rows) for key, rows in groups.items()}
    claim = provisional(
        id="talk.lower-bound",
        source="talk, formal lower bound",
        statement=r"No learner passes $\varepsilon_{t+1}^2 = \varepsilon_t^2 + (c/d) f(\varepsilon_t)^2$, "
        r"once $f(\varepsilon)$ is read as $\max|f(\pm\varepsilon)|$.",
        quantity="share of runs whose estimate ever passes the curve",
        target=at_most(s.looks * s.delta),
        measured={label(key): value for key, value in found.items()},
        controls={
            "the curve as printed, on the lopsided link": crossings(
                s.lopsided_link, groups[s.lopsided_link, "uniform actions"], as_printed=True
            )
        },
        kind="lower bound",
        figure="trajectory_bound",
        note=f"The constant c = {s.c:g} is what a Gaussian tail needs, "
        f"and δ = {s.delta:g} for each of {s.looks} looks at the "
        "estimate. As printed the bound fails: a link that is steep below 0 teaches a learner from that "
        "side.",
    )
    return Findings([claim], {"trajectory_crossings": estimates(found, "link", "learner")})
