import numpy as np
import pandas as pd

from ridge_bandits.evidence.claims import Claim, Findings, at_least, near
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.statistics import exponent, interval
from ridge_bandits.evidence.sweeps import estimates, sweeps, tabulate
from ridge_bandits.experiments.ucb_failure import Power, Settings, Tolerances
from ridge_bandits.model.arguments import Array


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    rows = pd.concat([data["regression"].assign(engine="play"), data["adaptive_sgd"], data["cautious_sgd"]])
    curves = sweeps(rows, ["p", "learner"], "pulls")

    def growth(power: Power, learner: str) -> Array:
        return curves[power.p, learner].growth(power.fit_from)

    claims = []
    for power in s.powers:
        p, ucb, sgd = power.p, growth(power, "Eluder-UCB"), growth(power, "SGD, adaptive")
        inside = data["coverage"].query("p == @p")["inside"].mean()
        claims.append(
            Claim(
                id=f"talk.ucb-p{p}",
                source="talk, lower bound for Eluder-UCB",
                statement=f"For $f = x^{p}$, Eluder-UCB burns in only after $d^{p + 1}$ pulls.",
                quantity="exponent of d in the median burn-in",
                target=(near if tolerances.two_sided else at_least)(p + 1, tolerances.exponent),
                measured={f"d ≥ {power.fit_from}": interval(ucb)},
                controls={"adaptive SGD": interval(sgd - _log_slope(power))},
                provided={
                    f"its cost over SGD's grows, with exponent {interval(ucb - sgd)}": interval(ucb - sgd).low
                    > 0
                },
                figure="ucb_failure",
                note=f"The talk proves this for an adversarial tie-break; the neutral one is our extension. "
                f"θ* was in the confidence set in {inside:.1%} of the rounds checked."
                + " The control has SGD's factor log d divided out."
                * (p == 2),
            )
        )
    claims.append(
        Claim(
            id="talk.noninteractive",
            source="talk; paper, Section 1.1",
            statement="Least squares on uniform actions, like any non-interactive learner, "
            "needs $d^{p+1}$ pulls for $x^p$.",
            quantity="exponent of d in the median burn-in, less p",
            target=at_least(1, tolerances.exponent),
            measured={f"x^{w.p}": interval(growth(w, "least squares") - w.p) for w in s.powers},
            controls={
                f"adaptive SGD, x^{w.p}": interval(growth(w, "SGD, adaptive") - _log_slope(w) - w.p)
                for w in s.powers
            },
            kind="lower bound",
            figure="ucb_failure",
        )
    )
    fits = {(w.p, name): interval(growth(w, name)) for w in s.powers for name in rows["learner"].unique()}
    return Findings(
        claims,
        {"ucb_burn_in": tabulate(curves, "p", "learner"), "ucb_exponents": estimates(fits, "p", "learner")},
    )


def _log_slope(power: Power) -> float:
    """For x² SGD takes d² log d, and over small d that log looks like a power."""
    dims = [d for d in power.dims if d >= power.fit_from]
    return float(exponent(dims, np.log(dims))) if power.p == 2 else 0.0
