"""Rows that give their measurements and controls as numbers, and so escape most of the rules in claims.py.

Their controls may be the real data rescaled. The report marks them, and no other row can join them.
"""

from collections.abc import Mapping
from typing import Any

from ridge_bandits.evidence.rows import Control, Row
from ridge_bandits.evidence.statistics import Estimate
from ridge_bandits.evidence.targets import Target

_LISTED = """
lem2.1.identity lem2.1.bound lem2.2.subexponential lem2.4.normalisation lem2.3.martingale-sum
thm1.3.optimality lem3.1.epoch lem3.2.epoch lem4.1.epoch lem4.2.epoch lem4.1.burn-in thm1.6.stated-rate
thm1.6.integral sec5.even-links thm1.6.noise-laws cor1.7.initial-test cor1.7.exploration cor1.7.regret
sec5.monotonicity sec5.information-exponent sec5.nonconvex sec5.nonconvex-adaptive rem5.2.noninteractive
lemB.4.stein lemB.5.convex-order talk.phase-transition talk.unit-ball talk.certify talk.upper-bound talk.etc
talk.warm-ucb talk.lower-bound talk.polynomial talk.every-point talk.relu talk.oracle talk.finite-arms
talk.ids beyond.tuned beyond.adaptive beyond.adaptive-scaling
"""
PROVISIONAL = frozenset(_LISTED.split())


def provisional(*, target: Target, controls: Mapping[str, Estimate] | None = None, **parts: Any) -> Row:
    refusals = {name: Control(found, target.refuses(found)) for name, found in (controls or {}).items()}
    return Row(target=target, controls=refusals, provisional=True, **parts)
