"""Find the experiments, and what each one needs and makes, without importing its heavy parts."""

import ast
from importlib import import_module
from pathlib import Path
from typing import Any

from ridge_bandits._support.sources import PACKAGE

EXPERIMENTS = PACKAGE / "experiments"


def names() -> list[str]:
    return sorted(file.parent.name for file in EXPERIMENTS.glob("*/simulate.py"))


def module(name: str, stage: str = "") -> Any:
    """The experiment's `simulate`, `judge` or `draw`; or, with no stage, its `Settings` and `Tolerances`."""
    return import_module(f"ridge_bandits.experiments.{name}.{stage}".rstrip("."))


def captions(name: str) -> dict[str, str]:
    """Each public function of draw.py makes the figure of that name; its docstring is the caption."""
    tree = ast.parse(Path(EXPERIMENTS, name, "draw.py").read_bytes())
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name[0] != "_"]
    return {node.name: " ".join((ast.get_docstring(node) or "").split()) for node in functions}
