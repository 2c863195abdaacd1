"""Fail the run on a verdict other than the expected one."""

from collections.abc import Iterable

from ridge_bandits._support.files import write_text
from ridge_bandits.evidence.claims import Findings


class UnexpectedVerdict(Exception):
    pass


def require_expected(verdict_files: Iterable[str], path: str) -> None:
    claims = [claim for file in verdict_files for claim in Findings.load(file).claims]
    if surprises := [claim.explain() for claim in claims if claim.verdict != claim.expected]:
        raise UnexpectedVerdict("\n  ".join(["the ledger, figures and report are written, but", *surprises]))
    write_text(path, f"All {len(claims)} claims have their expected verdict.\n")
