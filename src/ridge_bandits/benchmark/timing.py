"""How things are timed."""

import os
import platform
import subprocess
import sys
import time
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


def in_new_process(*arguments: str, folder: str | None = None, **environment: str) -> tuple[float, float]:
    """Wall seconds of `python ARGUMENTS`, and the peak megabytes of its largest process."""
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    child = subprocess.Popen(
        [sys.executable, *arguments], cwd=folder, env=os.environ | environment, stdout=quiet, stderr=quiet
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def hardware() -> str:
    processor = f"{platform.machine()} ({llvmlite.binding.get_host_cpu_name()})"
    return f"{os.cpu_count()} cores of {processor}, {platform.system()}, Python {platform.python_version()}"
