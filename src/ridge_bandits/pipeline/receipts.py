"""A receipt is a small file whose name says what made a job's outputs: code, versions, settings and inputs.

The workflow asks for receipts, so a job is done exactly when its own is there. That depends on no path, no
file's age and none of Snakemake's records, and so it survives moving the clone or copying results.
"""

import hashlib
import json
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from ridge_bandits.model.files import write_text
from ridge_bandits.model.sources import PACKAGE, imports, sources


def _checksum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


_source_checksum = cache(_checksum)


@cache
def _version(module: str) -> str:
    with suppress(metadata.PackageNotFoundError):
        return "" if module in sys.stdlib_module_names else metadata.version(module)
    return ""


def _users_folders(learners: Iterable[Path]) -> list[Path]:
    """Where a learner's own modules may lie: beside it, or on the path but not among installed packages."""
    installed = [
        Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "platstdlib", "purelib", "platlib")
    ]
    on_path = {Path(entry).resolve() for entry in ["", *sys.path]}
    own = {folder for folder in on_path if not any(map(folder.is_relative_to, installed))}
    return sorted(own | {file.parent for file in learners})


def code_of(modules: Iterable[str], learner_files: Iterable[str] = ()) -> list[Path]:
    """The source files behind our modules, such as "experiments.trap.draw", and behind users' learners."""
    learners = [Path(file).resolve() for file in learner_files]
    ours = [PACKAGE.joinpath(*module.split(".")).with_suffix(".py") for module in modules]
    packages = [file.with_name("__init__.py") for file in ours]
    return sorted(
        {*sources(*ours, *packages), *sources(*learners, roots=_users_folders(learners) if learners else ())}
    )


def fingerprint(files: Iterable[Path], *given: Any) -> str:
    """Of the files' contents, the versions of the libraries that they import, and whatever else is given."""
    files = list(files)
    libraries = {
        name.partition(".")[0]
        for file in files
        if file.suffix == ".py"
        for dots, name in imports(file)
        if not dots
    }
    versions = {library: _version(library) for library in libraries - {PACKAGE.name}}
    identity = json.dumps(
        [sorted(map(_source_checksum, files)), versions, given], sort_keys=True, default=str
    )
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


def _others(receipt: Path) -> list[Path]:
    return [other for other in receipt.parent.glob("*") if other.stem == receipt.stem and other != receipt]


def withdraw_others(receipt: str) -> None:
    """A job is about to replace the outputs that they vouch for."""
    for other in _others(Path(receipt)):
        other.unlink(missing_ok=True)


def issue(receipt: str, outputs: Iterable[str]) -> None:
    folder = Path(receipt).parents[1]
    files = [file for file in map(Path, outputs) if file.is_file() and file.is_relative_to(folder)]
    write_text(receipt, json.dumps({str(file.relative_to(folder)): _checksum(file) for file in files}) + "\n")


def settle(folder: str) -> None:
    """Results copied over others leave a job with two receipts. Keep those that still match their outputs."""
    receipts = list(Path(folder, "receipts").glob("[!.]*"))
    jobs = [receipt.stem for receipt in receipts]
    for receipt in (receipt for receipt in receipts if jobs.count(receipt.stem) > 1):
        outputs = {
            Path(folder, name): checksum for name, checksum in json.loads(receipt.read_bytes()).items()
        }
        if not all(file.is_file() and _checksum(file) == checksum for file, checksum in outputs.items()):
            receipt.unlink(missing_ok=True)
