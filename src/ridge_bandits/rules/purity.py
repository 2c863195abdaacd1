"""A rule is traced once, so whatever it keeps outside `s` would be frozen. This finds such state."""

import logging
import pickle
import random
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from ridge_bandits.problem.links import Link

_DEPTH = 6
_OPAQUE = {"builtins", "numpy", "itertools", "ridge_bandits.rules.rule", "ridge_bandits.rules.symbols"}


def _variables(function: FunctionType, rule: object) -> dict[str, Any]:
    """Those that the user's own function names. A library's are its own affair."""
    code = function.__code__
    installed = code.co_filename.startswith((sys.prefix, sys.base_prefix))
    if installed and function.__module__ not in {kind.__module__ for kind in type(rule).__mro__}:
        return {}
    found = {name: function.__globals__[name] for name in code.co_names if name in function.__globals__}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it is not set yet
            found[name] = cell.cell_contents
    return found | {"defaults": function.__defaults__}


def _parts(value: Any, rule: object) -> Mapping[Any, Any]:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, list | tuple | deque):
        return dict(enumerate(value))
    if isinstance(value, FunctionType):
        return _variables(value, rule)
    kinds = (value if isinstance(value, type) else type(value)).__mro__
    found = {
        name: part
        for kind in reversed(kinds)
        if kind.__module__ not in _OPAQUE
        for name, part in vars(kind).items()
        if not name.startswith(("__", "_abc"))
    }
    return found if isinstance(value, type) else found | getattr(value, "__dict__", {})


def _leaves(value: Any, path: str, rule: object, seen: set[int]) -> Iterator[tuple[str, Any]]:
    if isinstance(value, np.random.Generator):
        yield path, repr(value.bit_generator.state)
    elif isinstance(value, random.Random | np.random.RandomState):
        yield path, pickle.dumps(value)
    elif isinstance(value, np.ndarray):
        yield path, value.tobytes()
    elif (
        isinstance(value, Link | ModuleType | logging.Logger) or id(value) in seen or path.count(".") > _DEPTH
    ):
        return
    elif parts := _parts(value, rule):
        seen.add(id(value))
        for name, part in list(parts.items()):
            yield from _leaves(part, f"{path}.{name}", rule, seen)
    else:
        yield path, repr(value)


def snapshot(rule: object) -> set[tuple[str, Any]]:
    """Everything outside `s` that a step could change, each under a path such as "self.history.3"."""
    numpys = pickle.dumps(np.random.get_state())  # noqa: NPY002  a user may well draw from it
    return {("np.random", numpys), ("random", random.getstate())} | set(_leaves(rule, "self", rule, set()))
