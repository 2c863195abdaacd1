"""The rules of evidence. A claim names one check, and this module applies it: to the real runs, and to each
control's own runs.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from ridge_bandits.evidence.provisional import PROVISIONAL
from ridge_bandits.evidence.rows import Control, Row, Wording, least_favourable
from ridge_bandits.evidence.settings import LOOSEST_EXPONENT
from ridge_bandits.evidence.statistics import Estimate
from ridge_bandits.evidence.targets import at_least, at_most, near, neighbours
from ridge_bandits.model.files import write_text

__all__ = ["Claim", "Findings", "at_least", "at_most", "near", "neighbours"]


def _censored(runs: pd.DataFrame) -> bool:
    """Whether half of some point's runs never arrived, which they record as an infinite time."""
    never = runs.select_dtypes("float") == math.inf
    return bool((never.groupby(runs["point"].to_numpy()).mean() >= 0.5).any(axis=None))


def _sooner(control: pd.DataFrame, real: pd.DataFrame) -> bool:
    """At the largest d that both ran."""
    medians = [runs.groupby("d")["pulls"].median() for runs in (control, real)]
    shared = medians[0].index.intersection(medians[1].index)
    return len(shared) > 0 and bool(medians[0][shared.max()] < medians[1][shared.max()])


@dataclass(frozen=True, kw_only=True)
class Claim(Wording):
    """`runs` and each control are rows of a result table. `check` turns such rows into an estimate, or into
    several under names, and sees one case at a time: the rows that agree in the columns `by`.
    """

    check: Callable[[pd.DataFrame], Estimate | Mapping[str, Estimate]]
    runs: pd.DataFrame
    by: Sequence[str] = ()
    controls: Mapping[str, pd.DataFrame] = field(default_factory=dict)  # worlds where the claim is false
    about: Literal["learner", "formula"] = "learner"  # a formula needs only rivals
    engines_agree: Mapping[str, bool] = field(default_factory=dict)  # needed if leap made any of the runs

    def __post_init__(self) -> None:
        needed = {"point", *self.by, *(("d", "pulls") if self._says_slow else ())}
        for name, runs in {"runs": self.runs, **self.controls}.items():
            if not isinstance(runs, pd.DataFrame) or runs.empty or not needed <= set(runs):
                raise ValueError(
                    f"{self.id}: {name!r} must be rows of a result table, with the columns {sorted(needed)}"
                )
            if "pulls" in runs and runs["pulls"].isna().any():
                raise ValueError(
                    f"{self.id}: {name!r} has NaN pulls. A run that never arrives takes infinity"
                )
        for name, runs in self.controls.items():
            if set(runs["point"]) & set(self.runs["point"]):
                raise ValueError(
                    f"{self.id}: the control {name!r} shares points with the real runs. A control is a "
                    "simulation of its own; another prediction for the same data is a rival"
                )
        reach = [abs(end - self.target.predicted) for end in self.target[1:] if math.isfinite(end)]
        if (
            re.search("exponent|slope|power", self.quantity.lower())
            and max(reach, default=0) > LOOSEST_EXPONENT + 1e-12
        ):
            raise ValueError(f"{self.id}: the tolerance on an exponent must be at most {LOOSEST_EXPONENT}")

    @property
    def _says_slow(self) -> bool:
        return self.kind in ("slow", "lower bound")

    def _cases(self, runs: pd.DataFrame) -> dict[str, pd.DataFrame]:
        if not self.by:
            return {"": runs}
        return {
            ", ".join(
                value if isinstance(value, str) else f"{column} = {value:g}"
                for column, value in zip(self.by, key, strict=True)
            ): rows
            for key, rows in runs.groupby(list(self.by), sort=False, dropna=False)
        }

    def _checked(self, runs: pd.DataFrame) -> Mapping[str, Estimate]:
        found = self.check(runs)
        return found if isinstance(found, Mapping) else {"": found}

    def _control(self, runs: pd.DataFrame, real: pd.DataFrame) -> Control:
        found = least_favourable(self.target, self._checked(runs))
        if _censored(runs.filter(["point", "pulls"])):
            return Control(found, self.kind == "upper bound", "half of its runs or more never arrive")
        if self._says_slow and not _sooner(runs, real):
            return Control(found, False, "it does not arrive sooner than the real runs")
        return Control(found, self.target.refuses(found))

    def _conditions(self, cases: Mapping[str, pd.DataFrame]) -> dict[str, bool]:
        unmet = [_joined("no median is censored", case) for case, runs in cases.items() if _censored(runs)]
        if self.about == "learner" and self.kind not in ("open", "illustration"):
            controlled = {case for world in self.controls.values() for case in self._cases(world)}
            unmet += [_joined("there is a control", case) for case in cases if case not in controlled]
        worlds = [self.runs, *self.controls.values()]
        leapt = any("engine" in runs and runs["engine"].str.contains("leap").any() for runs in worlds)
        if leapt and not self.engines_agree:
            unmet.append("leap is compared with exact")
        return {**self.provided, **self.engines_agree} | dict.fromkeys(unmet, False)

    def judged(self) -> Row:
        cases = self._cases(self.runs)
        measured = {
            _joined(case, part) or "all runs": found
            for case, runs in cases.items()
            for part, found in self._checked(runs).items()
        }
        controls = {
            _joined(name, case): self._control(runs, cases.get(case, self.runs))
            for name, world in self.controls.items()
            for case, runs in self._cases(world).items()
        }
        wording = {part.name: getattr(self, part.name) for part in fields(Wording)}
        wording["provided"] = self._conditions(cases)
        return Row(**wording, measured=measured, controls=controls)


def _joined(*names: str) -> str:
    return ": ".join(filter(None, names))


def _row(claim: Claim | Row) -> Row:
    if isinstance(claim, Claim):
        return claim.judged()
    if not (claim.provisional and claim.id in PROVISIONAL):
        raise ValueError(f"{claim.id} must be a Claim, so that its check is applied by the rules")
    return claim


class Findings:
    """What judging an experiment gives. Its figures read this."""

    def __init__(self, claims: Iterable[Claim | Row], tables: dict[str, pd.DataFrame]) -> None:
        self.claims = [_row(claim) for claim in claims]
        self.tables = tables

    def save(self, path: str | Path) -> None:
        tables = {name: table.to_dict("list") for name, table in self.tables.items()}
        stored = {"claims": [asdict(row) for row in self.claims], "tables": tables}
        write_text(path, json.dumps(stored, indent=1, default=lambda scalar: scalar.item()) + "\n")

    @classmethod
    def load(cls, path: str | Path) -> "Findings":
        stored: dict[str, Any] = json.loads(Path(path).read_bytes())
        tables = {name: pd.DataFrame(table) for name, table in stored["tables"].items()}
        findings = cls([], tables)
        findings.claims = [Row.from_json(row) for row in stored["claims"]]
        return findings
