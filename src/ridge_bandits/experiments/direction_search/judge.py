from functools import partial

import numpy as np

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.statistics import estimate, exponent, interval
from ridge_bandits.evidence.sweeps import Sweep, estimates, label, sweeps, tabulate
from ridge_bandits.evidence.targets import at_most, near
from ridge_bandits.experiments.direction_search import Settings, Tolerances
from ridge_bandits.model.links import as_link
from ridge_bandits.model.talk_bounds import formal_sum, upper_integral


def _stated_cost(link: str, test: str, d: int) -> float:
    """The slides' d / f'(y)², at y = 1/√d for the plain test and at the best y ≤ x_pre for the
    recursive one.
    """
    y = np.array([d**-0.5]) if test == "plain" else np.geomspace(d**-0.5, 8**-0.5, 200)
    return float(d / (as_link(link).derivative(y) ** 2).max())


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    tests = data["certify"]
    batches = sweeps(tests, ["link", "test"], "smallest", statistic=np.mean)
    errors = {key: estimate(rows["error"]) for key, rows in tests.groupby(["link", "test", "d"], sort=False)}
    worst, cut = max(errors.values()), tests["error_if_cut"].min()
    first = s.links[0]
    certify = provisional(
        id="talk.certify",
        source="talk, target of certification",
        statement=r"The tests accept and reject as promised, with about $d/f'(y)^2$ pulls.",
        quantity="exponent of d in the smallest batch that meets δ, over the stated cost",
        target=near(0, tolerances.test_exponent),
        measured={
            label(key): sweep.exponent(over=partial(_stated_cost, *key)) for key, sweep in batches.items()
        },
        controls={
            "the recursive test at the plain one's cost": batches[first, "recursive"].exponent(
                over=partial(_stated_cost, first, "plain")
            )
        },
        provided={
            f"at the published batch the worst error rate is {worst}, within δ = {s.delta:g}": worst.high
            <= s.delta,
            f"with a thousandth of that batch every error rate is over δ, and at least {cut:.2g}": cut
            > s.delta,
        },
        figure="certification",
        note=f"The smallest batch is at most {(tests['smallest'] / tests['stated']).max():.2g} of the "
        "published one.",
    )

    runs = data["search"]
    curves = sweeps(runs[runs["cut"] == 1], "link", "pulls")
    bounds = {link: partial(upper_integral, link) for link in s.links}
    log_factor = exponent(s.dims, np.log(s.dims))  # from the union bound over all tests
    arrived = np.isfinite(runs.loc[runs["cut"] == 1, "pulls"]).mean()
    upper = provisional(
        id="talk.upper-bound",
        source="talk, main upper bound",
        statement=r"Direction search reaches correlation $1/2$ in $d^2 \int d(x^2)/\max f'^2$ pulls, "
        "convex link or not.",
        quantity="exponent of d in the median pulls, over the integral times log d",
        target=at_most(0, tolerances.search_exponent),
        measured={
            link: interval(sweep.growth(over=bounds[link]) - log_factor) for link, sweep in curves.items()
        },
        controls={
            "the integral divided by d": curves[first].exponent(over=lambda d: bounds[first](d) / d),
            "batches divided by 10,000": Sweep(runs[runs["cut"] > 1], "pulls").exponent(over=bounds[first]),
        },
        provided={
            f"{arrived:.0%} of runs reach correlation 1/2, where {1 - s.delta:.0%} are promised": arrived
            >= 1 - s.delta
        },
        figure="direction_search",
        note=f"Batches are {s.batch_factor:g} of the published ones. A run that ends below 1/2 is censored.",
    )
    smallest, searches = tabulate(batches, "link", "test"), tabulate(curves, "link")
    smallest["stated"] = [_stated_cost(row.link, row.test, row.d) for row in smallest.itertuples()]
    searches["integral"] = [bounds[row.link](row.d) for row in searches.itertuples()]
    searches["formal_sum"] = [formal_sum(row.link, row.d) for row in searches.itertuples()]
    tables = {
        "certification_batches": smallest,
        "certification_errors": estimates(errors, "link", "test", "d"),
        "direction_search": searches,
    }
    return Findings([certify, upper], tables)
