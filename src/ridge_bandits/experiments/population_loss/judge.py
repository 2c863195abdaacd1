import math

import numpy as np

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.statistics import Estimate, estimate, interval
from ridge_bandits.evidence.sweeps import estimates, sweeps, tabulate
from ridge_bandits.evidence.targets import near
from ridge_bandits.experiments.population_loss import Settings, Tolerances


def _turns_positive(drifts: dict[float, Estimate]) -> Estimate:
    """The σ above which the drift is positive: between the last that is surely negative and the next
    surely positive.
    """
    low = max((sigma for sigma, found in drifts.items() if found.high < 0), default=0.0)
    high = min((sigma for sigma, found in drifts.items() if sigma > low and found.low > 0), default=1.0)
    return Estimate((low + high) / 2, low, high)


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    drifts = {
        key: estimate(rows["drift"]) for key, rows in data["drift"].groupby(["link", "sigma"], sort=False)
    }
    turn = {
        link: _turns_positive({sigma: drifts[link, sigma] for sigma in s.sigmas})
        for link in (s.link, s.control_link)
    }
    predicted = math.sqrt(1 - s.turning_point**2)
    # Noise in Z blurs the last stretch before m = 1, whatever the link.
    falls = {
        sigma: (np.diff(rows["loss"]) < 0).all()
        for sigma, rows in data["loss"].query("m <= 0.9").groupby("sigma")
    }
    hermite = {
        link: estimate(rows["coefficient"]) for link, rows in data["hermite"].groupby("link", sort=False)
    }
    terms = sweeps(data["linear_term"], "p", "coefficient", statistic=np.mean)
    claims = [
        provisional(
            id="sec5.monotonicity",
            source="paper, Section 5",
            statement="The population loss falls with $m$, and SGD climbs, "
            r"only if $f$ is monotone on $[0, \sqrt{1-\sigma^2}]$.",
            quantity="the σ above which the counterexample's drift is positive",
            target=near(predicted, tolerances.sigma),
            measured={f"d = {s.d}, m = {s.m:g}": turn[s.link]},
            controls={f"the monotone link {s.control_link}": turn[s.control_link]},
            provided={
                f"at σ = {sigma:g} the loss {'falls' if sigma > predicted else 'does not fall'} "
                "throughout": fell == (sigma > predicted)
                for sigma, fell in falls.items()
            },
            figure="monotonicity",
            note="Above that σ the link falls on the whole stretch, which serves as well as rising.",
        ),
        provisional(
            id="sec5.information-exponent",
            source="paper, Section 5 and Remark 5.2",
            statement="Every monotone link has information exponent 1, "
            "yet for $x^p$ the loss's linear term scales as $d^{-p}$.",
            quantity="exponent of d in the linear term, plus p",
            target=near(0, tolerances.exponent),
            measured={f"x^{p}": interval(sweep.growth() + p) for p, sweep in terms.items()},
            controls={
                f"x^{s.powers[1]} against d^-{s.powers[0]}": interval(
                    terms[s.powers[1]].growth() + s.powers[0]
                )
            },
            provided={
                f"the first Hermite coefficient of {link} is {found}, not 0": found.low > 0
                for link, found in hermite.items()
            },
            figure="information_exponent",
        ),
    ]
    tables = {
        "drift_by_sigma": estimates(drifts, "link", "sigma"),
        "hermite": estimates(hermite, "link"),
        "linear_term": tabulate(terms, "p"),
    }
    return Findings(claims, tables)
