"""The environment that Snakemake builds for jobs under `--sdm conda`."""

import sys
from importlib import metadata
from pathlib import Path

import yaml

from ridge_bandits.model.files import write_text
from ridge_bandits.model.sources import PACKAGE


def conda_environment(folder: Path) -> Path:
    """Snakemake builds it from a copy of the file, where no relative path holds. So it lists the package's
    requirements, and the package itself is linked into `folder`, for the jobs' PYTHONPATH.
    """
    requirements = [line for line in metadata.requires("ridge-bandits") or [] if "extra ==" not in line]
    python = f"python={sys.version_info.major}.{sys.version_info.minor}"
    content = {
        "channels": ["conda-forge"],
        "dependencies": [python, "pip", {"pip": requirements}],
    }
    write_text(file := folder / "environment.yaml", yaml.safe_dump(content))
    if (link := folder / PACKAGE.name).resolve() != PACKAGE:
        link.unlink(missing_ok=True)
        link.symlink_to(PACKAGE)
    return file
