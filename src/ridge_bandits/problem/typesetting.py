"""A link as LaTeX, to show how its text was read."""

import math
import re
from fractions import Fraction

import sympy
from sympy import Expr
from sympy.printing.latex import LatexPrinter

from ridge_bandits.problem.expression import select, undefined


def _branch(u: Expr, a: Expr, b: Expr) -> Expr:
    if (a, b) == (u, -u):
        return sympy.Abs(u, evaluate=False)
    if u == a - b:
        return sympy.Function("max")(a, b)
    if u == b - a:
        return sympy.Function("min")(b, a)
    return select(u, a, b)


def _is_condition(u: Expr) -> bool:
    return isinstance(u, select) and u.args[1:] in ((1, 0), (0, 1))


class _Printer(LatexPrinter):
    one_line = False

    def _print_Float(self, number: sympy.Float) -> str:
        named = {math.e: "e", math.pi: r"\pi"}
        ratio = Fraction(float(number)).limit_denominator(100)
        if float(ratio) == float(number) != float(f"{float(number):.6g}"):  # such as 1/3
            return self._print(sympy.Rational(ratio))
        digits, _, power = f"{float(number):.6g}".partition("e")
        return named.get(float(number), rf"{digits} \cdot 10^{{{int(power)}}}" if power else digits)

    def _print_undefined(self, _: undefined) -> str:
        return r"\text{undefined}"

    def _condition(self, u: Expr) -> str:
        """Conditions are numbers, true where positive."""
        if (u.is_Mul or u.is_Add) and all(map(_is_condition, u.args)):
            joined = (r"\ \text{and}\ " if u.is_Mul else r"\ \text{or}\ ").join(map(self._condition, u.args))
            return rf"\left({joined}\right)"
        if _is_condition(u):
            return self._condition(u.args[0]) if u.args[1] else self._compared(u.args[0], r"\leq", r"\geq")
        return self._compared(u, ">", "<")

    def _compared(self, u: Expr, sign: str, reversed_sign: str) -> str:
        """u against 0, with its constant on the right."""
        constant, rest = u.as_coeff_Add()
        if rest.could_extract_minus_sign():
            return f"{self._print(-rest)} {reversed_sign} {self._print(constant)}"
        return f"{self._print(rest)} {sign} {self._print(-constant)}"

    def _print_select(self, branch: select, exp: str | None = None) -> str:
        rows = []
        while isinstance(branch, select):
            u, value, branch = branch.args
            rows.append((self._print(value), rf"\text{{if}}\ {self._condition(u)}"))
        rows.append((self._print(branch), r"\text{otherwise}"))
        if self.one_line:
            cases = r"\left\{" + r";\ \ ".join(r"\ ".join(row) for row in rows) + r"\right\}"
        else:
            cases = r"\left(\begin{cases}" + r" \\ ".join(map(" & ".join, rows)) + r"\end{cases}\right)"
        return f"{cases}^{{{exp}}}" if exp else cases


def latex(expression: Expr, one_line: bool = False) -> str:
    """`one_line` sets branches side by side, for a legend or a table."""
    printer = _Printer({"mul_symbol": "dot"})
    printer.one_line = one_line
    text = printer.doprint(expression.replace(select, _branch))
    return re.sub(r" \\cdot (?=[xte]|\\(?!frac))", " ", text)  # only before a number is the dot needed
