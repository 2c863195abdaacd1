from itertools import product

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.statistics import Estimate, exponent, interval
from ridge_bandits.evidence.sweeps import Sweep, sweeps, tabulate
from ridge_bandits.evidence.targets import Target, at_least
from ridge_bandits.experiments.stalls import Settings, Tolerances
from ridge_bandits.model.talk_bounds import mean_square


def _over_the_information_bound(sweep: Sweep, power: int, d: int) -> Estimate:
    """On x², naming θ* among K arms half of the time takes at least (1 - 2/K)² / (1/K + μ) pulls."""
    return interval(sweep.points[d] * (1 / d**power + mean_square("x^2", d)) / (1 - 2 / d**power) ** 2)


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    def stall(d: int) -> float:
        return d / mean_square(s.link, d)

    oracles = sweeps(data["oracle_model"], ["oracle", "learner"], "pulls")
    arms = sweeps(data["finite_arms"], ["link", "arms"], "pulls")
    ids = Sweep(data["ids"], "pulls")
    claims = [
        provisional(
            id="talk.oracle",
            source="talk, lower bound for the oracle model",
            statement="A learner that sees only a regression oracle stalls as long as UCB does.",
            quantity="exponent of d in the median stall over d / E f(X)²",
            target=at_least(0, tolerances.exponent),
            kind="lower bound",
            figure="stalls",
            measured={
                learner: sweep.exponent(over=stall)
                for (kind, learner), sweep in oracles.items()
                if kind == "improper"
            },
            controls={
                "an oracle that must output a unit vector": oracles["proper", "narrow UCB"].exponent(
                    over=stall
                )
            },
            note=f"The oracle predicts f(0) until its squared errors reach {s.allowance:g}·d. "
            "It needs to be improper.",
        ),
        provisional(
            id="talk.finite-arms",
            source="talk, lower bound for finite actions",
            statement=r"With $K = \mathrm{poly}(d)$ arms, finding $\theta^\star$ still costs "
            r"$\min(K, 1/f(1/\sqrt{d})^2)$ pulls.",
            quantity="median pulls over the bound with its constant, for x²",
            target=at_least(1),
            measured={
                f"K = d^{power}, d = {d}": _over_the_information_bound(arms["x^2", power], power, d)
                for power, d in product((1, 3), s.arms_dims)
            },
            controls={
                "ten times the signal": _over_the_information_bound(arms["10x^2", 3], 3, s.arms_dims[-1])
            },
            kind="lower bound",
            figure="finite_arms",
            note="The learner keeps the exact posterior, and pulls its most probable arms.",
        ),
        provisional(
            id="talk.ids",
            source="talk, further questions",
            statement="Does information-directed sampling pay the $d^{p+1}$ that its known bound allows?",
            quantity=f"exponent of d in the median burn-in on {s.link}",
            target=Target(float(exponent([1e4, 1e6], [stall(10**4), stall(10**6)]).round(1))),
            measured={f"d from {s.ids_dims[0]} to {s.ids_dims[-1]}": ids.exponent()},
            kind="open",
            figure="stalls",
            note=f"The posterior is {s.ids_particles} particles, and d is small: "
            "a burn-in this short is partly luck, which steepens the slope.",
        ),
    ]
    curves = {f"{kind} oracle, {learner}": sweep for (kind, learner), sweep in oracles.items()} | {"IDS": ids}
    table = tabulate(curves, "setting")
    return Findings(
        claims,
        {"stalls": table.assign(bound=table["d"].map(stall)), "finite_arms": tabulate(arms, "link", "arms")},
    )
