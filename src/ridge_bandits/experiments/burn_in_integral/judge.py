import math
from functools import partial
from typing import Any

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.rows import Row
from ridge_bandits.evidence.statistics import interval, median, resample
from ridge_bandits.evidence.sweeps import engines_agree, estimates, sweeps, tabulate
from ridge_bandits.evidence.targets import at_most, near
from ridge_bandits.experiments.burn_in_integral import Settings, Tolerances
from ridge_bandits.model import theory


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    curves = sweeps(data["passage"], "link", "pulls")
    bounds = {link: partial(theory.burn_in_integral, link, target=s.level) for link in curves}

    def claim(links: list[str], **text: Any) -> Row:
        too_small = curves[links[0]].exponent(
            tolerances.fit_from, lambda d: bounds[links[0]](d) / math.sqrt(d)
        )
        return provisional(
            quantity="exponent of d in the median burn-in over the integral",
            target=at_most(0, tolerances.exponent),
            measured={link: curves[link].exponent(tolerances.fit_from, bounds[link]) for link in links},
            controls={"the integral divided by √d": too_small},
            provided=engines_agree({link: curves[link] for link in links}, tolerances.engines_agree),
            figure="burn_in_integral",
            **text,
        )

    by_noise = {
        noise: resample(rows["pulls"], median) for noise, rows in data["under_noise"].groupby("noise")
    }
    ratios = {
        noise: interval(time / by_noise["gaussian"])
        for noise, time in by_noise.items()
        if noise != "gaussian"
    }
    claims = [
        claim(
            s.convex_links,
            id="thm1.6.integral",
            source="paper, Theorem 1.6(2)",
            statement=r"For a convex link, burn-in is at most a multiple of $d^2 \int m/f'(m)^2\,dm$.",
            note=f"The constants are c = {s.c:g}, C = {s.C:g} and ι = 1.",
        ),
        claim(
            s.even_links,
            id="sec5.even-links",
            source="paper, Section 1.1",
            statement="The same bound holds for $|x|^p$, scored by $|m|$.",
            note="These runs start at m = -1/√d. The rows for Theorem 1.3 include |x|³ in the default run.",
        ),
        provisional(
            id="thm1.6.noise-laws",
            source="paper, Section 1.1",
            statement="Burn-in is no slower under other 1-sub-Gaussian noise.",
            quantity="median burn-in over that under Gaussian noise",
            target=near(1, tolerances.noise_ratio),
            measured={noise: ratio for noise, ratio in ratios.items() if noise != "control"},
            controls={"Gaussian noise at half the learning rate": ratios["control"]},
            figure="burn_in_integral",
        ),
    ]
    table = tabulate(curves, "link")
    table["integral"] = [bounds[row.link](row.d) for row in table.itertuples()]
    return Findings(claims, {"burn_in_integral": table, "burn_in_by_noise": estimates(ratios, "noise")})
