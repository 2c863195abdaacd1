import math
from functools import partial

import numpy as np

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.statistics import interval, resample, share
from ridge_bandits.evidence.sweeps import Sweep, engines_agree, estimates, sweeps, tabulate
from ridge_bandits.evidence.targets import at_least, near
from ridge_bandits.experiments.tuning import Settings, Tolerances


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    ends = {
        name: rows[rows["t"] == rows["t"].max()]
        for name, rows in data["paths"].groupby("schedule", sort=False)
    }
    success = {name: share(rows["m"] >= s.target) for name, rows in ends.items()}
    pulls = {name: float(rows["t"].iloc[0]) for name, rows in ends.items()}
    speedup = pulls["authors"] / pulls["tuned"]
    authors = data["paths"].query("schedule == 'authors'")
    early = authors[authors["t"] == authors.loc[authors["t"] >= pulls["tuned"], "t"].min()]

    rows = data["scaling"]
    burn_in = sweeps(rows, "link", "pulls")
    leaps = rows[rows["engine"] == "leap"]
    errors = {
        f"{link}: burn-in in d": interval(burn_in[link].growth(tolerances.fit_from) - p)
        for link, p in s.scaling_links.items()
    }
    for link, own in leaps.groupby("link", sort=False):
        errors[f"{link}: regret in d"] = Sweep(own, "constant", statistic=np.mean).exponent(
            tolerances.fit_from
        )
        errors[f"{link}: regret in T"] = interval(np.log(resample(own["growth"])) / math.log(100) - 0.5)
    first, power = next(iter(s.scaling_links.items()))

    succeeds = partial(
        provisional,
        source="this project",
        quantity=f"share of fresh runs that end with m ≥ {s.target:g}",
        target=at_least(s.confidence, tolerances.share_of_runs),
        figure="tuning",
    )
    claims = [
        succeeds(
            id="beyond.tuned",
            statement=f"A tuned schedule succeeds with {tolerances.speedup:g} times fewer pulls than the "
            "authors' takes.",
            measured={f"{pulls['tuned']:,.0f} pulls": success["tuned"]},
            controls={"the authors' schedule, cut to that length": share(early["m"] >= s.target)},
            provided={f"it is {speedup:.2f} times shorter": speedup >= tolerances.speedup},
            note=f"It takes {pulls['tuned']:,.0f} pulls. The authors' takes {pulls['authors']:,.0f}, "
            f"and succeeds in {success['authors']}.",
        ),
        succeeds(
            id="beyond.adaptive",
            statement="A schedule steered by the rewards alone needs no horizon and no initial test.",
            measured={f"{s.adaptive_pulls:,.0f} pulls from a uniform start": success["adaptive"]},
            controls={"its first η and σ, never steered": success["its first stage, unsteered"]},
            note=f"Runs start uniformly, and take {s.adaptive_pulls:,.0f} pulls.",
        ),
        provisional(
            id="beyond.adaptive-scaling",
            source="this project",
            statement=r"Untouched, the adaptive schedule keeps burn-in $d^p$ and regret $d\sqrt{T}$ on "
            "other links.",
            quantity="exponents, less their predictions",
            target=near(0, tolerances.exponent),
            measured=errors,
            controls={
                f"{first} against d^{power + 1:g}": interval(
                    burn_in[first].growth(tolerances.fit_from) - power - 1
                )
            },
            provided=engines_agree(burn_in, tolerances.engines_agree),
            figure="adaptive_scaling",
        ),
    ]
    summary = estimates(success, "schedule").assign(pulls=list(pulls.values()))
    return Findings(claims, {"schedule_success": summary, "adaptive_burn_in": tabulate(burn_in, "link")})
