from itertools import product

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.statistics import estimate, quantile
from ridge_bandits.evidence.sweeps import estimates
from ridge_bandits.evidence.targets import at_most
from ridge_bandits.experiments.martingale_sum import Settings, Tolerances


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    groups = data["sums"].groupby(["eta", "beta"], sort=False)
    forms = ["as printed", "without the floor", "drift left in"]
    constants = {
        (form, *key): estimate(rows[form], quantile(1 - s.delta))
        for form, (key, rows) in product(forms, groups)
    }
    table = estimates(constants, "form", "eta", "beta").merge(groups["V"].median().reset_index())
    claim = provisional(
        id="lem2.3.martingale-sum",
        source="paper, Lemma 2.3",
        statement=r"With probability $1-\delta$, "
        r"$|S_t| \le C_{mt}\sqrt{V_t \vee 1}\,\log((1+\log(V_t \vee 1))/\delta)$ at all times.",
        quantity="the constant C_mt that the runs need, with C_se = 1",
        target=at_most(tolerances.constant),
        measured={
            f"{form}, η = {eta:g}, β = {beta}": found
            for (form, eta, beta), found in constants.items()
            if form != forms[2]
        },
        controls={"the sum with its drift left in": constants[forms[2], s.etas[-1], "1"]},
        provided={f"V reaches {table['V'].max():.3g}, far above its floor": table["V"].max() > 10},
        figure="martingale_sum",
        note="The proofs use √V·log(T/δ), without the floor. That form is checked too, "
        "and holds however small V is.",
    )
    return Findings([claim], {"martingale_constants": table})
