from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.ucb_failure import Settings, Tolerances, crossover, scaling, width


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    claims = [scaling.neutral(data, s, tolerances, power) for power in s.powers]
    claims.append(width.claim(data, s, tolerances))
    if s.run_races:
        claims.append(crossover.claim(data, s, tolerances))
    claims += [scaling.tie_break(data, s, tolerances), scaling.noninteractive(data, s, tolerances)]
    return Findings(claims, scaling.tables(data, s) | width.tables(data) | crossover.tables(data, s))
