from itertools import product

from ridge_bandits.evidence.claims import Claim, Findings, at_most
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.statistics import Estimate, distance
from ridge_bandits.evidence.sweeps import estimates, label
from ridge_bandits.experiments.engines import Settings, Tolerances


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    found: dict[tuple[str, ...], Estimate] = {}
    for (tested, case), rows in data["endings"].groupby(["tested", "case"], sort=False):
        by_role = dict(list(rows.groupby("role")))
        for role, quantity in product(["tested", "control"], ["m", "regret", "highest"]):
            found[tested, role, case, quantity] = distance(
                by_role["reference"][quantity], by_role[role][quantity]
            )

    def claim(tested: str, reference: str) -> Claim:
        def cases(role: str) -> dict[str, Estimate]:
            return {label(key[2:]): value for key, value in found.items() if key[:2] == (tested, role)}

        return Claim(
            id=f"engine.{tested}",
            source="this project",
            statement=f"The {tested} engine has the {reference} engine's law, in $m$, "
            "its maximum and the regret.",
            quantity="Kolmogorov distance",
            target=at_most(0, tolerances.distance),
            measured=cases("tested"),
            controls={f"η times {s.control_eta_factor:g}, largest distance": max(cases("control").values())},
            figure="engines",
            note="Maxima above 0.999 count as equal: within one step of θ*, which runs reach at d = 3, "
            "leap is not accurate.",
        )

    table = estimates(found, "engine", "role", "case", "quantity")
    return Findings([claim("exact", "full"), claim("leap", "exact")], {"engine_distances": table})
