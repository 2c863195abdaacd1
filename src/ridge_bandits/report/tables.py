"""The ledger, and every table as CSV, Markdown and LaTeX."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from ridge_bandits._support.files import write_text
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.rows import Row
from ridge_bandits.report.coverage import coverage

_LATEX = {character: "\\" + character for character in "&%$#_{}"}
_LATEX |= {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "|": r"\textbar{}", "<": "$<$", ">": "$>$"}
_LATEX |= {
    "σ": r"$\sigma$",
    "η": r"$\eta$",
    "ε": r"$\varepsilon$",
    "√": r"$\surd$",
    "≥": r"$\ge$",
    "≤": r"$\le$",
}
_MARKDOWN = {character: "\\" + character for character in "\\`*|[]$"} | {"<": "&lt;", "&": "&amp;"}


def ledger(claims: Iterable[Row]) -> pd.DataFrame:
    rows = [(c.id, c.source, c.statement, c.target.predicted, *c.worst, c.verdict, c.control) for c in claims]
    columns = ["id", "source", "statement", "predicted", "measured", "low", "high", "verdict", "control"]
    return pd.DataFrame(rows, columns=columns)


def cell(value: Any) -> str:
    """A value as a reader wants it: whole numbers in full, others to four digits."""
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return ""
    return (
        f"{value:.0f}" if abs(value) < 1e7 and (value == int(value) or abs(value) >= 1e4) else f"{value:.4g}"
    )


def _escaped(table: pd.DataFrame, escapes: dict[str, str]) -> pd.DataFrame:
    translation = str.maketrans(escapes)
    cells = table.map(lambda value: cell(value).translate(translation))
    return cells.rename(columns=lambda name: name.translate(translation))


def latex_text(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))


def markdown(table: pd.DataFrame) -> str:
    return _escaped(table, _MARKDOWN).to_markdown(index=False, disable_numparse=True) + "\n"


def write_csv(table: pd.DataFrame, path: str | Path) -> None:
    """Text that a spreadsheet would run as a formula, such as the link -x, gets a leading apostrophe."""
    inert = table.map(lambda v: f"'{v}" if isinstance(v, str) and v.startswith(tuple("=+-@\t\r")) else v)
    write_text(path, inert.to_csv(index=False, float_format="%.10g", lineterminator="\n"))


def write_table(table: pd.DataFrame, folder: str | Path, name: str) -> None:
    write_csv(table, Path(folder, f"{name}.csv"))
    write_text(Path(folder, f"{name}.md"), markdown(table))
    write_text(Path(folder, f"{name}.tex"), _escaped(table, _LATEX).to_latex(index=False))


def write_tables(verdict_files: Iterable[str], ledger_file: str, folder: str) -> None:
    findings = [Findings.load(file) for file in verdict_files]
    claims = ledger(claim for found in findings for claim in found.claims)
    write_csv(claims, ledger_file)
    write_table(claims.drop(columns="statement"), folder, "claims")
    write_table(coverage(dict(zip(claims["id"], claims["verdict"], strict=True))), folder, "coverage")
    for found in findings:
        for name, table in found.tables.items():
            write_table(table, folder, name)
