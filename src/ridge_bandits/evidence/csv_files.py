"""A table as a CSV file."""

from pathlib import Path

import pandas as pd

from ridge_bandits._support.files import write_text


def write_csv(table: pd.DataFrame, path: str | Path) -> None:
    """Text that a spreadsheet would run as a formula, such as the link -x, gets a leading apostrophe."""
    inert = table.map(lambda v: f"'{v}" if isinstance(v, str) and v.startswith(tuple("=+-@\t\r")) else v)
    write_text(path, inert.to_csv(index=False, float_format="%.10g", lineterminator="\n"))
