"""How things are timed."""

import os
import platform
import subprocess
import sys
import timeit
from collections.abc import Callable
from typing import NamedTuple

import llvmlite.binding


class Row(NamedTuple):
    feature: str
    case: str
    cost: float
    unit: str
    ratio: float = float("nan")
    ratio_is: str = ""


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best of a few runs, which leaves out compiling."""
    return min(timeit.repeat(work, number=1, repeat=repeats))


def in_new_process(*arguments: str, folder: str | None = None, **environment: str) -> float:
    """Wall seconds of `python ARGUMENTS`."""
    command, variables = [sys.executable, *arguments], os.environ | environment
    return seconds(
        lambda: subprocess.run(command, cwd=folder, env=variables, check=True, capture_output=True), 1
    )


def hardware() -> str:
    processor = f"{platform.machine()} ({llvmlite.binding.get_host_cpu_name()})"
    return f"{os.cpu_count()} cores of {processor}, {platform.system()}, Python {platform.python_version()}"
