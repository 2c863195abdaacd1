"""Find the formulas in the project's own plain text, so that figures, pages and tables can typeset them.

The text that users write, such as a learner's name, never comes here.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

import sympy

from ridge_bandits.problem.expression import X, parse
from ridge_bandits.problem.typesetting import latex

_POWER = r"(?P<base>\|\w\||\b[^\W\d_]|\b\d+)\^(?:\((?P<sum>[^()]*)\)|(?P<power>-?\d+(?:\.\d+)?|\w))"
_INDEX = r"\b(?P<letter>[^\W\d_])_(?P<index>[A-Za-z]{1,2}|max|\d)\b"
_SCIENTIFIC = r"(?<![\w.])(?P<digits>\d(?:\.\d+)?)e(?P<exponent>[+-]\d+)\b"
_SMALL_FORMULA = re.compile("|".join([_POWER, _INDEX, _SCIENTIFIC]))
_OPERATORS = {"+", "-", "*", "/"}


class Span(NamedTuple):
    text: str  # LaTeX, if it is math
    is_math: bool = False


@cache
def _as_function(text: str) -> str | None:
    """The LaTeX of a function of x, or of t, if that is all that the text is."""
    if text == "X":  # a random variable
        return None
    variable = "x" if re.search(r"(?<![a-z])x(?![a-z])", text, re.IGNORECASE) else "t"
    try:
        expression = parse(re.sub(r"\bt\b", "x", text) if variable == "t" else text)
    except ValueError:
        return None
    return latex(expression.xreplace({X: sympy.Symbol(variable)}), one_line=True)


def _words(text: str) -> Iterator[str]:
    """Split at the spaces and the punctuation that no bracket holds. Those are words too."""
    depth = start = 0
    for i, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        ends_a_phrase = character in ",.:;" and text[i + 1 : i + 2] in ("", " ")
        if depth <= 0 and (character == " " or ends_a_phrase):
            yield from filter(None, [text[start:i], character])
            start = i + 1
    yield text[start:]


def _is_arithmetic(word: str) -> bool:
    return word in _OPERATORS or bool(re.fullmatch(r" |[\d.]*\d", word) or _as_function(word))


def _small_formula(found: re.Match[str]) -> str:
    if found["base"]:
        return f"{found['base']}^{{{found['sum'] or found['power']}}}"
    if found["letter"]:
        return f"{found['letter']}_{{{found['index']}}}"
    return rf"{found['digits']} \times " * (float(found["digits"]) != 1) + f"10^{{{int(found['exponent'])}}}"


def numbers_and_powers(text: str) -> Iterator[Span]:
    start = 0
    for found in _SMALL_FORMULA.finditer(text):
        yield from [Span(text[start : found.start()]), Span(_small_formula(found), True)]
        start = found.end()
    yield Span(text[start:])


def _in_plain(text: str) -> Iterator[Span]:
    if whole := _as_function(text.strip()):
        yield Span(whole, True)
        return
    for arithmetic, words in groupby(_words(text), _is_arithmetic):
        run = "".join(words)
        if arithmetic and (function := _as_function(core := run.strip())):
            before, _, after = run.partition(core)
            yield from [Span(before), Span(function, True), Span(after)]
        else:
            yield from numbers_and_powers(run)


def spans(text: str) -> list[Span]:
    """What stands between dollar signs is LaTeX already."""
    parts = [[Span(part, True)] if i % 2 else _in_plain(part) for i, part in enumerate(text.split("$"))]
    return [span for part in parts for span in part if span.text]


def with_dollars(text: str) -> str:
    return "".join(f"${span.text}$" if span.is_math else span.text for span in spans(text))
