"""A link as LaTeX, to show how its text was read."""

import math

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
    def _print_Float(self, number: sympy.Float) -> str:
        named = {math.e: "e", math.pi: r"\pi"}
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
            return self._condition(u.args[0]) if u.args[1] else rf"{self._print(u.args[0])} \le 0"
        return f"{self._print(u)} > 0"

    def _print_select(self, branch: select, exp: str | None = None) -> str:
        rows = []
        while isinstance(branch, select):
            u, value, branch = branch.args
            rows.append(rf"{self._print(value)} & \text{{if}}\ {self._condition(u)}")
        rows.append(rf"{self._print(branch)} & \text{{otherwise}}")
        cases = r"\left(\begin{cases}" + r" \\ ".join(rows) + r"\end{cases}\right)"
        return f"{cases}^{{{exp}}}" if exp else cases


def latex(expression: Expr) -> str:
    return _Printer({"mul_symbol": "dot"}).doprint(expression.replace(select, _branch))
