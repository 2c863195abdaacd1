"""The public calls spell out their keywords, agree on their defaults, and are typed."""

import inspect
import re
import subprocess
import sys

import pytest

import ridge_bandits as rb


def defaults(call):
    return {name: given.default for name, given in inspect.signature(call).parameters.items()}


@pytest.mark.parametrize("name", rb.__all__)
def test_no_call_hides_its_keywords(name):
    parameters = inspect.signature(getattr(rb, name)).parameters.values()
    assert [given.name for given in parameters if given.kind is given.VAR_KEYWORD] == []


@pytest.mark.parametrize(
    "name", ["simulate", "trace", "first_passage", "whole_procedure", "play", "TwoStage"]
)
def test_a_misspelt_keyword_is_named_against_the_users_call(name):
    with pytest.raises(TypeError, match=rf"^{name}\b.*'nosie'"):
        getattr(rb, name)(link="x", d=5, nosie=1)


@pytest.mark.parametrize(
    ("call", "model", "lacks"),
    [
        (rb.simulate, rb.trace, {"levels"}),
        (rb.first_passage, rb.trace, {"levels", "points"}),
        (rb.whole_procedure, rb.simulate, {"schedule", "rule", "m1"}),
        (rb.burn_in, rb.play, {"points"}),
        (rb.TwoStage, rb.DirectionSearch, set()),
    ],
)
def test_calls_that_share_keywords_share_their_defaults(call, model, lacks):
    assert {name for name, _ in defaults(model).items() - defaults(call).items()} == lacks


def test_a_type_checker_sees_every_export(tmp_path):
    lines = ["import ridge_bandits as rb", *(f"reveal_type(rb.{name})" for name in rb.__all__)]
    (tmp_path / "mine.py").write_text("\n".join([*lines, "rb.simulate('x', 5, nosie=1)"]))
    command = [sys.executable, "-m", "mypy", "--config-file=", "--follow-imports=silent", "mine.py"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert len(re.findall(r'Revealed type is "(def|Overload)', output)) == len(rb.__all__)
    assert '"nosie" for "simulate"; did you mean "noise"' in output
