from functools import partial

from ridge_bandits.evidence.claims import Claim, Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.sweeps import Sweep, engines_agree, split, sweeps, tabulate
from ridge_bandits.evidence.targets import Target
from ridge_bandits.experiments.nonconvex import Settings, Tolerances
from ridge_bandits.theory import paper
from ridge_bandits.theory.talk import upper_integral


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    rows = data["passage"].assign(flatness=1 / data["passage"]["plateau"])
    by_schedule = split(rows[rows["d"] == s.d], "schedule")
    curves = {name: Sweep(runs, "pulls", "flatness") for name, runs in by_schedule.items()}
    agree = engines_agree(sweeps(rows[rows["d"] == s.exact_d], "schedule", "pulls"), tolerances.engines_agree)
    claim = partial(
        Claim,
        quantity="exponent of 1/slope of the plateau in the median burn-in",
        target=Target(0),
        check=lambda runs: Sweep(runs, "pulls", "flatness").exponent(),
        engines_agree=agree,
        kind="open",
        answers={"yes, the plateau costs nothing": 0, "no, it pays the paper's integral": 2},
        figure="nonconvex",
    )
    claims = [
        claim(
            id="sec5.nonconvex",
            source="paper, Section 5",
            statement=r"On a link with a plateau, does SGD with $\sigma^2 = \gamma_0$ match the talk's "
            "bound, which ignores the plateau?",
            runs=by_schedule["σ² = γ₀"],
            note="The talk's bound has exponent 0, and the paper's integral has 2.",
        ),
        claim(
            id="sec5.nonconvex-adaptive",
            source="paper, Section 5",
            statement=r"Does SGD match the talk's bound on a link with a plateau, once $\sigma$ follows an "
            "estimate of $m$ made from the rewards?",
            runs=by_schedule["adaptive"],
            note="The adaptive schedule can widen σ until its actions fall on the steep part below the "
            "plateau.",
        ),
    ]
    table = tabulate(curves, "schedule")
    links = [s.link_with(1 / flatness) for flatness in table["flatness"]]
    table["paper_integral"] = [paper.burn_in_integral(link, s.d, s.level) for link in links]
    table["talk_integral"] = [upper_integral(link, s.d, s.level) for link in links]
    return Findings(claims, {"nonconvex": table})
