"""`ridge-bandits [Snakemake's arguments]`: the workflow, run in the current folder."""

import os
import sys
from pathlib import Path

from ridge_bandits._support.sources import PACKAGE

# A wheel carries the workflow inside the package; a clone has it at the top.
ROOT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]


def _bundled(argument: str) -> str:
    """`config/ci.yaml` and `profiles/slurm` mean the project's own, unless this folder has them."""
    option, equals, path = argument.rpartition("=")
    ours = path.startswith(("config/", "profiles/")) and not Path(path).exists() and (ROOT / path).exists()
    return f"{option}{equals}{ROOT / path}" if ours else argument


def main() -> None:
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    os.execv(sys.executable, [*snakemake, *map(_bundled, sys.argv[1:])])
