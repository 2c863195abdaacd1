"""Which source files a module depends on. Both numba's cache and the workflow's reruns are keyed on them."""

import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
_IMPORT = re.compile(r"^\s*from (\.+|ridge_bandits\b\.?)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def _imported(file: Path) -> list[Path]:
    candidates = []
    for anchor, module, names in _IMPORT.findall(file.read_text(encoding="utf-8")):
        base = file.parents[len(anchor) - 1] if anchor.startswith(".") else PACKAGE
        target = base.joinpath(*module.split("."))
        candidates += [target, *(target / name for name in re.findall(r"\w+", names))]
    return [path.with_suffix(".py") for path in candidates if path.with_suffix(".py").is_file()]


def sources(*files: Path) -> list[Path]:
    """The files and every module of this package that they import, however indirectly."""
    found, pending = set(files), list(files)
    while pending:
        new = set(_imported(pending.pop())) - found
        found |= new
        pending += new
    return sorted(found)
