import math
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.rows import Row
from ridge_bandits.evidence.statistics import Estimate, exponent, interval, resample, share, slope
from ridge_bandits.evidence.sweeps import Sweep, engines_agree, estimates, sweeps, tabulate
from ridge_bandits.evidence.targets import at_least, near
from ridge_bandits.experiments.link_shapes import Settings, Tolerances
from ridge_bandits.model.arguments import Array
from ridge_bandits.model.talk_bounds import lower_integral


def _smallest_batches(data: Results) -> dict[Any, Array]:
    """The formula's batch is no finding. This is the one that lifts the mean correlation from 1/√d to
    1.5/√d.
    """
    batches = {}
    for (p, d), rows in data["one_iteration"].groupby(["p", "d"]):
        gains = {math.sqrt(pulls): resample(own["m"] * math.sqrt(d)) for pulls, own in rows.groupby("pulls")}
        rise = slope(list(gains), list(gains.values()))  # the gain grows as the root of the batch
        batches[p, d] = (np.mean(list(gains)) + (1.5 - np.mean(list(gains.values()), axis=0)) / rise) ** 2
    return batches


def _polynomial(
    data: Results, sgd: dict[str, Sweep], s: Settings, tolerances: Tolerances
) -> tuple[Row, pd.DataFrame]:
    batches = _smallest_batches(data)
    best = {p: np.array([batches[p, d] for d in s.method_dims]) for p in s.method_powers}
    arrived = share(data["many_iterations"]["m"].abs() >= 0.5)
    growth = {p: exponent(s.method_dims, pulls / np.log(s.method_dims)[:, None]) for p, pulls in best.items()}
    small = {p: sweep.growth(tolerances.fit_from) for p, sweep in sgd.items()}
    low, high = s.method_powers[:2]
    claim = provisional(
        id="talk.polynomial",
        source="talk, examples",
        statement=r"For $x^p$, burn-in costs no more than $d^2$ if $p \le 2$, and $d^p$ beyond, "
        "which the noisy power method attains.",
        quantity="exponent of d in SGD's burn-in, or in the power method's least batch, less max(p, 2)",
        target=near(0, tolerances.method_exponent),
        measured={f"adaptive SGD, p = {p}": interval(found - 2) for p, found in small.items()}
        | {f"power method over log d, p = {p}": interval(found - p) for p, found in growth.items()},
        controls={f"x^{high} against d^{low}": interval(growth[high] - low)},
        provided=engines_agree({f"p = {p}": sweep for p, sweep in sgd.items()}, tolerances.engines_agree)
        | {f"in ten iterations the power method takes {arrived} of runs to 1/2": arrived.low > 0.5},
        figure="polynomial",
    )
    rows = {("adaptive SGD", float(p)): interval(found) for p, found in small.items()}
    return claim, estimates(
        rows | {("power method", float(p)): interval(found) for p, found in growth.items()}, "learner", "p"
    )


def _every_point(curves: dict[str, Sweep], tolerances: Tolerances) -> Row:
    def extra(name: str) -> Estimate:
        return interval(
            curves[name].growth(tolerances.dent_fit_from) - curves["x"].growth(tolerances.dent_fit_from)
        )

    return provisional(
        id="talk.every-point",
        source="talk, examples",
        statement="Burn-in depends on all of $f$: a dent of depth 0.04 in $f = x$ turns $d^2$ into $d^3$.",
        quantity="exponent of d in the dented link's burn-in over the straight one's",
        target=near(1, tolerances.exponent),
        measured={"a dent at 0": extra("dented at 0")},
        controls={"the same dent at 0.8, beyond burn-in": extra("dented at 0.8")},
        provided=engines_agree(curves, tolerances.engines_agree),
        figure="every_point",
        note="The slide's picture is lost, so these links are ours. "
        "The talk's lower integral predicts the same for every learner.",
    )


def _relu(curves: dict[str, Sweep], s: Settings, tolerances: Tolerances) -> Row:
    dims = [d for d in s.relu_dims.leap if d >= tolerances.relu_fit_from]
    rate = -math.log1p(-(s.relu_threshold**2)) / 2
    rates = {
        name: interval(slope(dims, np.log([sweep.points[d] for d in dims])) / rate)
        for name, sweep in curves.items()
    }
    return provisional(
        id="talk.relu",
        source="talk, examples",
        statement=r"The link $(x - 0.1)_+$ needs $e^{\Omega(d)}$ pulls.",
        quantity="growth of log(pulls) with d, over that of the sphere's tail",
        target=at_least(1, tolerances.relu_rate),
        measured={name: found for name, found in rates.items() if name != "x^3"},
        controls={"the polynomial link x³": rates["x^3"]},
        provided=engines_agree({"ReLU": curves["ReLU"]}, tolerances.engines_agree),
        kind="lower bound",
        figure="relu",
        note=f"The fit starts at d = {dims[0]}: below about 1000 the cost looks polynomial.",
    )


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    sgd = {family: sweeps(rows, "name", "pulls") for family, rows in data["sgd"].groupby("family")}
    polynomial, exponents = _polynomial(data, sgd["power"], s, tolerances)
    relu = sgd["relu"] | {"first signal": Sweep(data["first_signal"], "pulls", statistic=np.mean)}
    dents = tabulate(sgd["dent"], "link")
    dents["lower_integral"] = [lower_integral(s.dents()[row.link], row.d) for row in dents.itertuples()]
    tables = {
        "polynomial_exponents": exponents,
        "power_method": estimates(
            {key: interval(cost) for key, cost in _smallest_batches(data).items()}, "p", "d"
        ),
        "every_point": dents,
        "relu": tabulate(relu, "curve"),
    }
    return Findings([polynomial, _every_point(sgd["dent"], tolerances), _relu(relu, s, tolerances)], tables)
