"""A receipt is a small file whose name says what made a job's outputs: code, versions, settings and inputs.

The workflow asks for receipts, so a job is done exactly when its own is there. That depends on no path, no
file's age and none of Snakemake's records, and so it survives moving the clone or copying results.
"""

import hashlib
import json
import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from inspect import ismodule
from pathlib import Path
from typing import Any

from ridge_bandits.model.files import write_text
from ridge_bandits.model.sources import PACKAGE, imports, sources

_INSTALLED = [
    Path(folder).resolve()
    for folder in (
        str(PACKAGE),
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
    )
]


def _checksum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


_source_checksum = cache(_checksum)
_distributions = cache(metadata.packages_distributions)  # slow, so it is the second resort


@cache
def _version(module: str) -> str:
    if module in sys.stdlib_module_names:
        return ""
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(module)
    return " ".join(map(metadata.version, _distributions().get(module, [])))  # as PyYAML is for yaml


def _is_users(path: Path) -> bool:
    return not any(map(path.is_relative_to, _INSTALLED))


def _users_folders(learners: Iterable[Path]) -> list[Path]:
    """Where a learner's own modules may lie: beside it, or on the path but not among installed packages."""
    on_path = {Path(entry).resolve() for entry in ["", *sys.path]}
    return sorted({*filter(_is_users, on_path), *(file.parent for file in learners)})


def _users_modules() -> list[Path]:
    """Those that this process has loaded, also in ways that reading the source would miss."""
    named = [vars(module).get("__file__") for module in list(sys.modules.values()) if ismodule(module)]
    return [file for name in named if name and _is_users(file := Path(name).resolve())]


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


def issue(receipt: str, outputs: Iterable[str | Path]) -> None:
    """It holds a checksum of each output, and of each module of the user's that the job ran."""
    folder, here = Path(receipt).parents[1], Path.cwd()
    files = [file for output in outputs for file in [Path(output), *Path(output).glob("[!.]*")]]
    checksums = {
        os.path.relpath(file, folder) if file.absolute().is_relative_to(here) else str(file): _checksum(file)
        for file in [*files, *_users_modules()]
        if file.is_file()
    }
    write_text(receipt, json.dumps(checksums) + "\n")


def _holds(receipt: Path) -> bool:
    try:
        checksums = json.loads(receipt.read_bytes())
        files = {Path(os.path.normpath(receipt.parents[1] / name)): checksums[name] for name in checksums}
        return all(_checksum(file) == checksum for file, checksum in files.items())
    except (OSError, ValueError):
        return False


def settle(follows: dict[str, list[str]]) -> None:
    """Withdraw each receipt whose files are no longer as it says, and those of the jobs that follow it.

    `follows` gives, in order, each receipt that the workflow may ask for, and those that it rests on.
    """
    for receipt, earlier in follows.items():
        shards = list(Path(receipt).parent.glob(f"shard_*{Path(receipt).suffix}"))
        broken = [file for file in [Path(receipt), *shards] if file.exists() and not _holds(file)]
        if broken or not all(map(os.path.exists, earlier)):
            for file in Path(receipt), *broken:
                file.unlink(missing_ok=True)
