"""Tables that go into a paper as they are. Each one's first line names the packages that it needs."""

import re
import unicodedata
from collections.abc import Iterator

from ridge_bandits.report.reading import Cell, Reading

_LINE = 84  # characters of \footnotesize that fit the article class's text, which is 345 points wide
_POINTS = 345 / _LINE
_GAP = 2  # characters between columns
_WIDEST_TEXT = 24  # beyond it, a column of words wraps
_ROWS_ON_A_PAGE = 45

_MATH = dict(
    zip(
        "√≥≤·∝×−±∞‖²³₀₁<>|",
        [
            r"\surd",
            r"\ge",
            r"\le",
            r"\cdot",
            r"\propto",
            r"\times",
            r"-",
            r"\pm",
            r"\infty",
            r"\|",
            r"^2",
            r"^3",
            r"_0",
            r"_1",
            r"<",
            r">",
            r"|",
        ],
        strict=True,
    )
)
_MATH |= {letter: "\\" + unicodedata.name(letter).split()[-1].lower() for letter in "αβγδηθιμσ"} | {
    "ε": r"\varepsilon"
}
_TEXT = {character: "\\" + character for character in "&%$#_{}"}
_TEXT |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "[": "{[}"}
_TEXT |= {character: f"${symbol}$" for character, symbol in _MATH.items()}


def latex_text(text: str) -> str:
    return text.translate(str.maketrans(_TEXT))


def _latex(cell: Cell) -> str:
    in_math = str.maketrans(
        {character: f"{symbol} " for character, symbol in _MATH.items() if not character.isascii()}
    )
    return "".join(
        f"${span.text.translate(in_math)}$" if span.is_math else latex_text(span.text) for span in cell
    )


def _shown(cell: Cell) -> str:
    """About as long as the cell is in print."""
    commands = r"\\(left|right|operatorname|text|frac)|[{}^_]"
    return "".join(
        re.sub(r"\\[a-z]+", "xxx", re.sub(commands, "", text)) if is_math else text for text, is_math in cell
    )


def _column(head: Cell, cells: list[Cell]) -> tuple[str, float]:
    """Its type and its width in characters. Heads and long prose wrap; numbers and formulas never do."""
    texts = [_shown(cell) for cell in cells]
    is_numeric = all(re.match(r"[−\d∞]|censored$|$", text) for text in texts)
    words = [len(word) for text in [_shown(head), *texts] for word in text.split()]
    formulas = [len(_shown([span])) for cell in cells for span in cell if span.is_math]
    longest = max(map(len, texts), default=0)
    width = 1.08 * max(longest if is_numeric else min(longest, _WIDEST_TEXT), *words, *formulas, 3)
    ragged = r"\raggedleft" if is_numeric else r"\raggedright"
    return rf">{{{ragged}\arraybackslash}}p{{{width * _POINTS:.0f}pt}}", width + _GAP


def _parts(widths: list[float], keys: int) -> Iterator[list[int]]:
    """The columns of each table that a wide one is split into. Each begins with the keys."""
    part = list(range(keys))
    for column in range(keys, len(widths)):
        if len(part) > keys and sum(widths[i] for i in [*part, column]) > _LINE + _GAP:
            yield part
            part = list(range(keys))
        part = [*part, column]
    yield part


def latex_table(table: Reading) -> str:
    kinds, widths = zip(
        *(_column(head, [row[i] for row in table.rows]) for i, head in enumerate(table.heads)), strict=True
    )
    is_long = (
        sum(len(row) > 0 and 1 + max(len(_shown(c)) for c in row) // (_WIDEST_TEXT + 8) for row in table.rows)
        > _ROWS_ON_A_PAGE
    )
    environment = "longtable" if is_long else "tabular"
    lines = [rf"% \usepackage{{amsmath,array,booktabs{',longtable' * is_long}}}"]
    lines.append(r"\begingroup\footnotesize\setlength{\tabcolsep}{4pt}")
    for part in _parts(list(widths), table.keys):
        head, *rows = (
            " & ".join(_latex(row[i]) for i in part) + r" \\" for row in [table.heads, *table.rows]
        )
        lines.append(
            r"\noindent" * (not is_long)
            + rf"\begin{{{environment}}}{{@{{}}{''.join(kinds[i] for i in part)}@{{}}}}"
        )
        lines += [r"\toprule", head, r"\midrule" + r"\endhead" * is_long, *rows, r"\bottomrule"]
        lines.append(rf"\end{{{environment}}}\par\smallskip")
    lines += [rf"\noindent {_latex(table.common)}\par"] * bool(table.common)
    return "\n".join([*lines, r"\endgroup", ""])
