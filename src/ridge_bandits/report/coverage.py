"""Every numbered statement of the paper and every theorem of the talk and of its published version, with
its rows or why it has none. We know the published theorems from a transcription, and not their proofs.
"""

from collections.abc import Mapping

import pandas as pd

_CHECKED = "It is a condition on the link, which rb.assumptions checks."
_DEFINITION = "It is a definition."

_PUBLISHED = [
    ("upper bound on burn-in", "talk.upper-bound", "We use the slides' form, without its inner minimum."),
    ("lower bound on burn-in", "talk.lower-integral", "It is stated only for odd and even links."),
    ("both bounds along the path", "talk.trajectory", ""),
    ("Eluder-UCB", "talk.ucb-tiebreak", "It says that one slow tie-break exists, and nothing of the others."),
    ("regression oracles", "talk.oracle", "Its proper offline oracle is not tried."),
    ("explore-then-commit", "talk.etc", ""),
    ("lower bounds after burn-in", "thm1.3.optimality", "Only SGD's schedules are tried."),
    ("the recursion", "talk.lower-bound", "It repairs the slides' recursion, exactly as we do."),
    ("direction search", "talk.certify talk.upper-bound", "Its sum is tabulated, and not judged."),
    (
        "an unknown link",
        "",
        "We have not seen its algorithm. For SGD without the link, see beyond.link-free.",
    ),
    ("non-adaptive learners", "talk.noninteractive rem5.2.noninteractive", ""),
    ("finitely many arms", "talk.finite-arms", ""),
    ("θ* in the ball", "talk.unit-ball talk.unit-ball-told", "Only its upper bound is tried."),
    ("the linear link", "talk.linear-burn-in", ""),
]

# The ids of a statement's rows, and what they leave untested.
STATEMENTS: dict[tuple[str, str], tuple[str, str]] = {
    ("paper", "Remark 1.1"): ("", "It is a convention: actions have norm 1, not √d."),
    ("paper", "Assumption 1.2"): ("", _CHECKED),
    ("paper", "Theorem 1.3(1)"): ("thm1.3.exploration-t thm1.3.exploration-d", ""),
    ("paper", "Theorem 1.3(2)"): ("thm1.3.regret-t thm1.3.regret-d", ""),
    ("paper", "Theorem 1.3 is near-optimal"): ("thm1.3.optimality", "Only SGD's schedules are tried."),
    ("paper", "Assumption 1.4"): ("", _CHECKED),
    ("paper", "Assumption 1.5"): ("", _CHECKED),
    ("paper", "Theorem 1.6(1)"): ("thm1.6.stated-rate lem4.1.burn-in", ""),
    ("paper", "Theorem 1.6(2)"): (
        "thm1.6.convex-p2 thm1.6.convex-p3 thm1.6.convex-p5 thm1.6.integral thm1.6.noise-laws "
        "thm1.6.confidence",
        "",
    ),
    ("paper", "Section 1.1, even links"): ("sec5.even-links", "It does not try p ≤ 1."),
    ("paper", "Corollary 1.7"): ("cor1.7.initial-test cor1.7.exploration cor1.7.regret cor1.7.linear", ""),
    ("paper", "Section 1.1, non-interactive learners"): ("talk.noninteractive", ""),
    ("paper", "Figure 1"): ("fig1.trajectory", ""),
    ("paper", "Lemma 2.1"): ("lem2.1.identity lem2.1.bound", ""),
    ("paper", "Lemma 2.2"): ("lem2.2.subexponential", ""),
    ("paper", "Lemma 2.3"): ("lem2.3.martingale-sum", "Its factor log log V is too slow to see."),
    ("paper", "Lemma 2.4"): ("lem2.4.normalisation", ""),
    ("paper", "Lemma 3.1, Figure 2"): ("lem3.1.epoch", ""),
    ("paper", "Lemma 3.2"): ("lem3.2.epoch", ""),
    ("paper", "Lemma 4.1"): ("lem4.1.epoch lem4.1.burn-in", ""),
    ("paper", "Lemma 4.2"): ("lem4.2.epoch", "Four epochs are tried at each d."),
    ("paper", "Section 5, monotonicity"): ("sec5.monotonicity", ""),
    ("paper", "Proposition 5.1"): ("prop5.1.trapped prop5.1.threshold", "Only constant η and σ are tried."),
    ("paper", "Remark 5.2"): ("rem5.2.noninteractive sec5.information-exponent", ""),
    ("paper", "Section 5, dropping convexity"): ("sec5.nonconvex sec5.nonconvex-adaptive", ""),
    ("paper", "Definition B.1"): ("", _DEFINITION),
    ("paper", "Definition B.2"): ("", _DEFINITION),
    ("paper", "Lemma B.3"): ("", "It is quoted from other work. Lemma 2.3, its one use, has a row."),
    ("paper", "Lemma B.4"): ("lemB.4.stein", ""),
    ("paper", "Lemma B.5"): ("lemB.5.convex-order", ""),
    ("talk", "Theorem, main upper bound"): (
        "talk.upper-bound talk.two-stage talk.phase-transition",
        "Its formal sum is tabulated, and not judged.",
    ),
    ("talk", "Theorem, main lower bound"): ("talk.lower-integral thm1.3.optimality", ""),
    ("talk", "Theorem, learning trajectory"): (
        "talk.trajectory talk.upper-bound talk.lower-bound talk.ucb-tiebreak",
        "",
    ),
    ("talk", "Examples"): (
        "talk.polynomial talk.power-method talk.relu talk.every-point talk.ucb-between",
        "",
    ),
    ("talk", "The learning phase"): ("talk.etc talk.warm-ucb talk.ucb-width", ""),
    ("talk", "Certification"): ("talk.certify", ""),
    ("talk", "Theorem, formal lower bound"): ("talk.lower-bound talk.lower-bound-printed", ""),
    ("talk", "Theorem, lower bound for Eluder-UCB"): (
        "talk.ucb-tiebreak talk.ucb-p2 talk.ucb-p3 talk.ucb-crossover",
        "It is about one tie-break. On the links that we try, the maximum over K changes a log.",
    ),
    ("talk", "Theorem, lower bound for the oracle model"): ("talk.oracle", "The wait holds by construction."),
    ("talk", "Theorem, lower bound for finite actions"): ("talk.finite-arms", ""),
    ("talk", "Theorem, modified upper bound"): ("talk.unit-ball talk.unit-ball-told", ""),
    ("talk", "Theorem, modified lower bound"): (
        "",
        "On x^p, each norm of θ* gives the main lower bound with louder noise. We try no learner against it "
        "but those in talk.unit-ball and talk.unit-ball-told.",
    ),
    ("talk", "Further questions"): ("talk.ids", "We have not yet measured its other four questions."),
    **{
        ("published version", f"Theorem {number}, {subject}"): (rows, remark)
        for number, (subject, rows, remark) in enumerate(_PUBLISHED, 1)
    },
}


def coverage(verdicts: Mapping[str, str]) -> pd.DataFrame:
    """`verdicts` has each row's, under its id."""
    table = [
        (*statement, "; ".join(f"{row}: {verdicts.get(row, 'not run')}" for row in rows.split()), remark)
        for statement, (rows, remark) in STATEMENTS.items()
    ]
    return pd.DataFrame(table, columns=["source", "statement", "rows", "not tested, or why not"])
