"""report.html: the verdicts, then the evidence for each claim."""

from collections import Counter
from pathlib import Path
from typing import Any

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.pipeline.catalogue import captions, module
from ridge_bandits.pipeline.storage import describe_results
from ridge_bandits.report.coverage import coverage
from ridge_bandits.report.pages import render


def _links(parameters: dict[str, Any]) -> list[str]:
    """Those that the experiment's settings name."""
    found: list[str] = []
    for key, value in parameters.items():
        if key == "link" or key.endswith("_link"):
            found += [value] * ("SLOPE" not in value)
        elif key.endswith("links"):
            found += value
    return list(dict.fromkeys(found))


def write_report(tolerances: dict[str, Any], path: str) -> None:
    """`tolerances` has each experiment's, under its name."""
    folder = Path(path).parent
    experiments = [
        {
            "name": name,
            "summary": module(name).__doc__,
            "findings": Findings.load(folder / "verdicts" / f"{name}.json"),
            "captions": captions(name),
            "about": (about := describe_results(folder / "data" / f"{name}.parquet")),
            "links": _links(about["parameters"]),
            "tolerances": tolerances[name],
        }
        for name in tolerances
    ]
    claims = [claim for experiment in experiments for claim in experiment["findings"].claims]
    counts = Counter(claim.verdict for claim in claims).most_common()
    covered = coverage({claim.id: claim.verdict for claim in claims})
    render(
        "replication.html",
        path,
        folder=folder,
        experiments=experiments,
        claims=claims,
        counts=counts,
        covered=covered,
    )
