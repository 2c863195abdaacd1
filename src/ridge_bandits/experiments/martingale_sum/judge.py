from functools import partial

import pandas as pd

from ridge_bandits.evidence.claims import Claim, Findings, at_most
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.statistics import Estimate, estimate, quantile
from ridge_bandits.evidence.sweeps import estimates, split
from ridge_bandits.experiments.martingale_sum import Settings, Tolerances

_FORMS, _RIVALS = ["as printed", "without the floor"], ["no factor √V", "drift left in"]


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    def needed(forms: list[str], runs: pd.DataFrame) -> dict[str, Estimate]:
        return {form: estimate(runs[form], quantile(1 - s.delta)) for form in forms}

    rows, keys = data["sums"], ["eta", "beta"]
    constants = {
        (form, *key): found
        for key, runs in split(rows, keys).items()
        for form, found in needed(_FORMS + _RIVALS, runs).items()
    }
    table = estimates(constants, "form", *keys).merge(rows.groupby(keys)["V"].median().reset_index())
    claim = Claim(
        id="lem2.3.martingale-sum",
        source="paper, Lemma 2.3",
        statement=r"With probability $1-\delta$, "
        r"$|S_t| \le C_{mt}\sqrt{V_t \vee 1}\,\log((1+\log(V_t \vee 1))/\delta)$ at all times.",
        quantity="the constant C_mt that the runs need, with C_se = 1",
        target=at_most(tolerances.constant),
        about="formula",
        check=partial(needed, _FORMS),
        runs=rows,
        by=keys,
        rivals={rival: partial(needed, [rival]) for rival in _RIVALS},
        provided={f"V reaches {table['V'].max():.3g}, far above its floor": table["V"].max() > 10},
        figure="martingale_sum",
        note="The proofs use √V·log(T/δ), without the floor. That form is checked too, "
        "and holds however small V is.",
    )
    return Findings([claim], {"martingale_constants": table})
