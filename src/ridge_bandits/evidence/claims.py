"""The rules of evidence: how a measurement, its tolerance and its negative controls become a verdict."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pandas as pd

from ridge_bandits.evidence.statistics import Estimate
from ridge_bandits.model.files import write_text

Verdict = Literal["supported", "consistent", "contradicted", "inconclusive", "open"]


class Target(NamedTuple):
    """A prediction, and the range of values that count as meeting it."""

    predicted: float
    low: float = -math.inf
    high: float = math.inf

    def holds(self, found: Estimate) -> bool:
        return bool(self.low <= found.low and found.high <= self.high)

    def refuses(self, found: Estimate) -> bool:
        return bool(found.high < self.low or found.low > self.high)

    def margin(self, found: Estimate) -> float:
        """How far inside the range the interval lies; negative if it sticks out."""
        margins = [found.low - self.low] * (self.low > -math.inf) + [self.high - found.high] * (
            self.high < math.inf
        )
        return -math.inf if any(map(math.isnan, found)) else min(margins, default=0.0)

    def __str__(self) -> str:
        if self.low == -math.inf:
            return "any value" if self.high == math.inf else f"at most {self.high:.3g}"
        return f"at least {self.low:.3g}" if self.high == math.inf else f"{self.low:.3g} to {self.high:.3g}"


def near(predicted: float, tolerance: float) -> Target:
    return Target(predicted, predicted - tolerance, predicted + tolerance)


def at_least(predicted: float, tolerance: float = 0) -> Target:
    return Target(predicted, low=predicted - tolerance)


def at_most(predicted: float, tolerance: float = 0) -> Target:
    return Target(predicted, high=predicted + tolerance)


@dataclass(frozen=True, kw_only=True)
class Claim:
    id: str
    source: str
    statement: str  # with LaTeX between dollar signs
    quantity: str  # what `measured` is
    target: Target
    measured: Mapping[str, Estimate]  # every case must meet the target
    controls: Mapping[str, Estimate] = field(default_factory=dict)  # data for which the claim is false
    provided: Mapping[str, bool] = field(default_factory=dict)  # conditions without which nothing follows
    kind: Literal["law", "lower bound", "open"] = "law"
    expect_contradicted: bool = False
    figure: str
    note: str = ""

    @property
    def worst(self) -> Estimate:
        """The case that the ledger shows: a refuted one if there is any, else the nearest to failing."""
        return min(
            self.measured.values(), key=lambda case: (not self.target.refuses(case), self.target.margin(case))
        )

    @property
    def control(self) -> str:
        if not self.controls:
            return "none"
        return "rejected" if all(map(self.target.refuses, self.controls.values())) else "not rejected"

    @property
    def _success(self) -> Verdict:
        return "open" if self.kind == "open" else "consistent" if self.kind == "lower bound" else "supported"

    @property
    def expected(self) -> Verdict:
        return "contradicted" if self.expect_contradicted else self._success

    @property
    def verdict(self) -> Verdict:
        if not all(self.provided.values()) or (self.kind != "open" and self.control != "rejected"):
            return "inconclusive"
        if self.target.refuses(self.worst):
            return "contradicted"
        return self._success if self.target.holds(self.worst) else "inconclusive"

    def explain(self) -> str:
        failed = [f"; unmet: {condition}" for condition, met in self.provided.items() if not met]
        return (
            f"{self.id} is {self.verdict} (expected {self.expected}): measured {self.worst}, "
            f"accepted {self.target}; control {self.control}{''.join(failed)}"
        )


@dataclass(frozen=True)
class Findings:
    """What judging an experiment gives. Its figures read this."""

    claims: list[Claim]
    tables: dict[str, pd.DataFrame]

    def save(self, path: str | Path) -> None:
        tables = {name: table.to_dict("list") for name, table in self.tables.items()}
        stored = {"claims": [asdict(claim) for claim in self.claims], "tables": tables}
        write_text(path, json.dumps(stored, indent=1, default=lambda scalar: scalar.item()) + "\n")

    @classmethod
    def load(cls, path: str | Path) -> "Findings":
        stored = json.loads(Path(path).read_bytes())
        tables = {name: pd.DataFrame(table) for name, table in stored["tables"].items()}
        return cls([_revive(claim) for claim in stored["claims"]], tables)


def _revive(stored: dict[str, Any]) -> Claim:
    for key in ("measured", "controls"):
        stored[key] = {case: Estimate(*numbers) for case, numbers in stored[key].items()}
    stored["target"] = Target(*stored["target"])
    return Claim(**stored)
