from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.sweeps import Sweep, sweeps, tabulate
from ridge_bandits.evidence.targets import near
from ridge_bandits.experiments.isotropic_sgd import Settings, Tolerances


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    curves = {f"η = {rate:g}/d": sweep for rate, sweep in sweeps(data["isotropic"], "rate", "pulls").items()}
    interactive = Sweep(data["interactive"], "pulls")
    claim = provisional(
        id="rem5.2.noninteractive",
        source="paper, Section 5 and Remark 5.2",
        statement="SGD on independent uniform actions needs $d^{p+1}$ pulls for $x^p$.",
        quantity=f"exponent of d in the median time to m ≥ {s.level:g}, for p = {s.p}",
        target=near(s.p + 1, tolerances.exponent),
        measured={name: sweep.exponent(tolerances.fit_from) for name, sweep in curves.items()},
        controls={"interactive SGD": interactive.exponent(tolerances.fit_from)},
        figure="isotropic_sgd",
        note="This is equation (1) with uniform unit actions. Setting σ = 1 in equation (2) would freeze θ, "
        "as f'(0) = 0.",
    )
    return Findings(
        [claim], {"isotropic_sgd": tabulate(curves | {"interactive, adaptive": interactive}, "schedule")}
    )
