"""The claims in the order of their sources: each one's experiment, and the name that a reader knows it by."""

import re
from pathlib import Path

from ridge_bandits.pipeline.catalogue import EXPERIMENTS

OUTLINE: dict[str, dict[str, tuple[str, str]]] = {
    "The paper": {
        "thm1.3.exploration-t": ("learning_phase", "Theorem 1.3(1): the error against time"),
        "thm1.3.exploration-d": ("learning_phase", "Theorem 1.3(1): the error against $d$"),
        "thm1.3.regret-t": ("learning_phase", "Theorem 1.3(2): regret against time"),
        "thm1.3.regret-d": ("learning_phase", "Theorem 1.3(2): regret against $d$"),
        "thm1.3.fisher": ("learning_phase", "Theorem 1.3(1): its best constant"),
        "thm1.3.optimality": ("optimality", "Theorem 1.3: its rates are the best possible"),
        "thm1.6.stated-rate": ("linear_burn_in", "Theorem 1.6(1): the rate as printed"),
        "thm1.6.convex-p2": ("convex_burn_in", "Theorem 1.6(2): burn-in on $x^2$"),
        "thm1.6.convex-p3": ("convex_burn_in", "Theorem 1.6(2): burn-in on $x^3$"),
        "thm1.6.convex-p5": ("convex_burn_in", "Theorem 1.6(2): burn-in on $x^5$"),
        "thm1.6.integral": ("burn_in_integral", "Theorem 1.6(2): other convex links"),
        "thm1.6.confidence": ("confidence", "Theorem 1.6(2): the cost of being surer"),
        "thm1.6.noise-laws": ("burn_in_integral", "Section 1.1: other laws of noise"),
        "sec5.even-links": ("burn_in_integral", "Section 1.1: even links"),
        "cor1.7.initial-test": ("whole_procedure", "Corollary 1.7: the initial test"),
        "cor1.7.exploration": ("whole_procedure", "Corollary 1.7(1): pulls from a uniform start"),
        "cor1.7.regret": ("whole_procedure", "Corollary 1.7(2): regret from a uniform start"),
        "cor1.7.linear": ("whole_procedure", "Corollary 1.7: links with a least slope"),
        "fig1.trajectory": ("trajectory", "Figure 1: both phases at one learning rate"),
        "lem2.1.identity": ("one_step", "Lemma 2.1: the drift"),
        "lem2.1.bound": ("one_step", "Lemma 2.1: its lower bound"),
        "lem2.2.subexponential": ("one_step", "Lemma 2.2: the noise of a step"),
        "lem2.3.martingale-sum": ("martingale_sum", "Lemma 2.3: sums of that noise"),
        "lem2.4.normalisation": ("one_step", "Lemma 2.4: the cost of normalising"),
        "lem3.1.epoch": ("epochs", "Lemma 3.1 and Figure 2: an epoch of exploration"),
        "lem3.2.epoch": ("epochs", "Lemma 3.2: an epoch of low regret"),
        "lem4.1.epoch": ("epochs", "Lemma 4.1: where burn-in ends"),
        "lem4.1.burn-in": ("linear_burn_in", "Lemma 4.1: how long burn-in takes"),
        "lem4.2.epoch": ("epochs", "Lemma 4.2: an epoch of burn-in"),
        "sec5.monotonicity": ("population_loss", "Section 5: a dip in the link"),
        "prop5.1.trapped": ("trap", "Proposition 5.1: the trap"),
        "prop5.1.threshold": ("trap", "Proposition 5.1: the rate at which the trap breaks"),
        "rem5.2.noninteractive": ("isotropic_sgd", "Remark 5.2: SGD on uniform actions"),
        "sec5.information-exponent": ("isotropic_sgd", "Remark 5.2: the information exponent"),
        "sec5.nonconvex": ("nonconvex", "Section 5: links that are not convex"),
        "sec5.nonconvex-adaptive": ("nonconvex", "Section 5: a plateau, with an adaptive σ"),
        "lemB.4.stein": ("sphere_lemmas", "Lemma B.4: Stein's identity on the sphere"),
        "lemB.5.convex-order": ("sphere_lemmas", "Lemma B.5: the convex order"),
    },
    "The talk": {
        "talk.phase-transition": ("phase_transition", "Main result: three phases of regret"),
        "talk.upper-bound": ("direction_search", "Main upper bound: direction search"),
        "talk.two-stage": ("direction_search", "Main upper bound: the whole algorithm"),
        "talk.lower-integral": ("trajectory_bound", "Main lower bound"),
        "talk.trajectory": ("published_bounds", "The whole learning path"),
        "talk.linear-burn-in": ("published_bounds", "Lower bound for the linear link"),
        "talk.polynomial": ("link_shapes", "Examples: powers up to 2"),
        "talk.power-method": ("link_shapes", "Examples: the noisy power method"),
        "talk.relu": ("link_shapes", "Examples: a dead zone"),
        "talk.every-point": ("link_shapes", "Examples: every part of the link matters"),
        "talk.etc": ("warm_start", "Learning phase: explore-then-commit"),
        "talk.warm-ucb": ("warm_start", "Learning phase: UCB after a warm start"),
        "talk.certify": ("direction_search", "Certification tests"),
        "talk.lower-bound-printed": ("trajectory_bound", "Formal lower bound, as on the slides"),
        "talk.lower-bound": ("trajectory_bound", "Formal lower bound, as published"),
        "talk.ucb-width": ("ucb_failure", "Eluder-UCB: the width of its set"),
        "talk.ucb-tiebreak": ("ucb_failure", "Eluder-UCB: an adversarial tie-break"),
        "talk.ucb-p2": ("ucb_failure", "Eluder-UCB, uniform ties: burn-in on $x^2$"),
        "talk.ucb-p3": ("ucb_failure", "Eluder-UCB, uniform ties: burn-in on $x^3$"),
        "talk.ucb-between": ("tie_breaks", "Eluder-UCB, uniform ties: other links"),
        "talk.ucb-crossover": ("ucb_failure", "Eluder-UCB, uniform ties: SGD overtakes it"),
        "talk.ucb-greedy": ("tie_breaks", "Eluder-UCB, greedy ties: burn-in"),
        "talk.ucb-greedy-regret": ("tie_breaks", "Eluder-UCB, greedy ties: regret"),
        "talk.ucb-ties": ("tie_breaks", "Eluder-UCB, sampled ties: burn-in"),
        "talk.noninteractive": ("ucb_failure", "Lower bound for non-interactive learners"),
        "talk.oracle": ("stalls", "Lower bound for regression oracles"),
        "talk.finite-arms": ("stalls", "Lower bound for finitely many arms"),
        "talk.unit-ball": ("phase_transition", r"Regret with $\theta^\star$ in the ball"),
        "talk.unit-ball-told": ("phase_transition", "The same, for a learner that is told the norm"),
        "talk.ids": ("stalls", "Further question: information-directed sampling"),
    },
    "Beyond the sources": {
        "beyond.link-free": ("link_free", "Without the link: burn-in"),
        "beyond.link-free-regret": ("link_free", "Without the link: regret"),
        "beyond.tuned": ("tuning", "A tuned schedule"),
        "beyond.adaptive": ("tuning", "A schedule steered by the rewards"),
        "beyond.adaptive-scaling": ("tuning", "That schedule on other links"),
    },
    "Checks of our engines": {
        "engine.exact": ("engines", "The exact engine"),
        "engine.leap": ("engines", "The leap engine"),
        "engine.rule": ("engines", "The engine for update rules"),
    },
}


def claim_ids(name: str) -> list[str]:
    """Those in the outline, and any that the experiment's judge spells out."""
    outlined = [claim for part in OUTLINE.values() for claim, (own, _) in part.items() if own == name]
    spelt = re.findall(r'\bid="([\w-]+\.[\w.-]+)"', Path(EXPERIMENTS, name, "judge.py").read_text("utf-8"))
    return list(dict.fromkeys([*outlined, *spelt]))
