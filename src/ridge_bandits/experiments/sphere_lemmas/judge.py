from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.statistics import Estimate, interval, resample
from ridge_bandits.evidence.sweeps import estimates, label
from ridge_bandits.evidence.targets import at_most, near
from ridge_bandits.experiments.sphere_lemmas import Settings, Tolerances


def _ratios(rows: pd.DataFrame, keys: list[str]) -> dict[Any, Estimate]:
    return {
        key: interval(np.divide(*resample(group[["left", "right"]].T)))
        for key, group in rows.groupby(keys, sort=False)
    }


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    stein = _ratios(data["stein"].query("norm == 1"), ["function", "d"])
    short = _ratios(data["stein"].query("norm != 1"), ["function"])
    order = _ratios(data["convex_order"], ["function", "d"])
    claims = [
        provisional(
            id="lemB.4.stein",
            source="paper, Lemma B.4",
            statement="For a coordinate $X$ of the sphere, "
            r"$\mathrm{E}[X f(X)] = \mathrm{E}[f'(X)(1-X^2)]/(d-1)$.",
            quantity="the left side over the right",
            target=near(1, tolerances.stein),
            measured={label(key): ratio for key, ratio in stein.items()},
            controls={"‖α‖ = 1/2, which the lemma as printed allows": short[(s.functions[0],)]},
            figure="sphere_lemmas",
            note="The lemma needs ‖α‖ = 1. The density in its proof has a spare factor 2, which cancels.",
        ),
        provisional(
            id="lemB.5.convex-order",
            source="paper, Lemma B.5",
            statement=r"For convex $g$, $\mathrm{E}\,g(\langle\alpha, X\rangle^2)$ is no larger on the "
            "sphere than under $N(0, I/d)$.",
            quantity="the mean on the sphere over the Gaussian mean",
            target=at_most(1),
            measured={label(key): ratio for key, ratio in order.items() if key[0] != "sqrt(t)"},
            controls={"the concave g = √t": order["sqrt(t)", s.dims[0]]},
            figure="sphere_lemmas",
        ),
    ]
    return Findings(
        claims,
        {"stein": estimates(stein, "function", "d"), "convex_order": estimates(order, "function", "d")},
    )
