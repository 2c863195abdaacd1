"""Self-contained HTML: images are embedded, math is MathML, and all other text is escaped."""

import base64
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markupsafe import Markup

from ridge_bandits.model.files import write_text
from ridge_bandits.report.tables import cell


def _typeset(text: str) -> Markup:
    """For the project's own sentences, with LaTeX between dollar signs."""
    return Markup("").join(Markup(convert(part)) if i % 2 else part for i, part in enumerate(text.split("$")))


def _embedded(path: Path) -> str:
    return "data:image/png;base64," + base64.b64encode(path.read_bytes()).decode()


def _as_yaml(value: Any) -> str:
    return yaml.safe_dump(value, default_flow_style=None, sort_keys=False, allow_unicode=True, width=100)


def render(template: str, path: str | Path, **values: Any) -> None:
    environment = Environment(
        loader=PackageLoader("ridge_bandits.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"typeset": _typeset, "embedded": _embedded, "cell": cell, "as_yaml": _as_yaml}
    write_text(path, environment.get_template(template).render(**values))
