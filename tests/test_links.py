import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import ridge_bandits as rb
from ridge_bandits._compiler.links import evaluate
from ridge_bandits.problem.typesetting import latex

X = np.linspace(-1, 1, 41) * 0.987 + 0.001


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("x**3", lambda x: x**3),
        (" x ^ 3 ", lambda x: x**3),
        ("f(x) = x³", lambda x: x**3),
        ("-x^2", lambda x: -(x**2)),
        ("x^3 + 1", lambda x: x**3 + 1),
        ("2^x^2", lambda x: 2 ** (x**2)),
        ("|x|^2.5", lambda x: abs(x) ** 2.5),
        ("Abs(x)**(3/2)", lambda x: abs(x) ** 1.5),
        ("x|x|", lambda x: x * abs(x)),
        ("||x| - 1/2|", lambda x: abs(abs(x) - 0.5)),
        ("2(x + 1)x", lambda x: 2 * (x + 1) * x),
        ("1e-3x", lambda x: x / 1000),
        ("tanh(2x)", lambda x: math.tanh(2 * x)),
        ("1/(1 + e^-x)", lambda x: 1 / (1 + math.exp(-x))),
        ("sin(pi*x/2) + cos(7x)", lambda x: math.sin(math.pi * x / 2) + math.cos(7 * x)),
        ("log(2 + x) + sqrt(1 + x)", lambda x: math.log(2 + x) + math.sqrt(1 + x)),
        ("erf(x) + sinh(x) + arctan(x)", lambda x: math.erf(x) + math.sinh(x) + math.atan(x)),
        ("Max(x − 0.1, 0)", lambda x: max(x - 0.1, 0)),
        ("min(x, 0.3, 2x)", lambda x: min(x, 0.3, 2 * x)),
        ("Piecewise((0, x <= 0), (sqrt(x), True))", lambda x: math.sqrt(max(x, 0))),
        ("Piecewise((x, (x < -0.5) | (x > 0.5)), (0, True))", lambda x: x * (abs(x) > 0.5)),
        ("Piecewise((x, x>0 & x<0.5), (0, True))", lambda x: x * (0 < x < 0.5)),
        ("Piecewise((x, x<-0.5 | x>0.5), (0, True))", lambda x: x * (abs(x) > 0.5)),
        ("1/2|x| + 10^-1*x", lambda x: abs(x) / 2 + x / 10),
        ("e^-x/(1 + e^-x) + e^x/2", lambda x: 1 / (1 + math.exp(x)) + math.exp(x) / 2),
        (
            "1/2 tanh(x) + 2/pi atan(x) + 1/(2pi) x",
            lambda x: math.tanh(x) / 2 + (4 * math.atan(x) + x) / math.tau,
        ),
        ("x + sqrt(relu(x - 0.23))", lambda x: x + math.sqrt(max(x - 0.23, 0))),
        ("cbrt(2max(x^2 - 0.3, 0))", lambda x: (2 * max(x**2 - 0.3, 0)) ** (1 / 3)),
        ("e²ˣ", lambda x: math.exp(2 * x)),
        ("sin(2πx)", lambda x: math.sin(2 * math.pi * x)),
        ("x^2 if 0 < x < 0.5 else x", lambda x: x**2 if 0 < x < 0.5 else x),
    ],
)
def test_a_link_means_what_a_mathematician_expects(text, truth):
    link, expected = rb.Link(text), np.array([truth(x) for x in X])
    assert link(X) == pytest.approx(expected, abs=1e-13)
    assert evaluate(link, X.copy()) == pytest.approx(expected, abs=1e-13)
    assert link.derivative(X) == pytest.approx(
        [(truth(x + 1e-8) - truth(x - 1e-8)) / 2e-8 for x in X], abs=1e-5
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not an expression"),
        ("x +", "not an expression"),
        ("y", "'y' has no value"),
        ("3", "must depend on x"),
        ("tnah(x)", "Did you mean 'tanh'"),
        ("x**2.5", r"\|x\|\^p"),
        ("1/x", "finite"),
        ("log(x)", "finite"),
        ("1/(x - 0.123456)", "finite"),
        ("1/(x^2 - 0.2468x + 0.01522756)", "finite"),
        ("tan(2x)", "finite"),
        ("Piecewise((x, x > 0))", "finite"),
        ("1/(1+e^-2x)", r"ambiguous. Write e\^\(-2x\)"),
        ("e^2x", "ambiguous"),
        ("|x|^1/2", "ambiguous"),
        ("x/2pi", "ambiguous"),
        ("|2|x|-1|", r"two ways. Write abs"),
        ("1/(1+e^-2*x)", "ambiguous"),
        ("e^-x^2/2", "ambiguous"),
        ("e^-(1/2)x^2", "ambiguous"),
        ("1/(x+2)(x+3)", "ambiguous"),
        ("e^-x²/2", "ambiguous"),
        ("e^-x^2/(2*0.3^2)", "ambiguous"),
        ("e^-pi*x", "ambiguous"),
        ("x³^2", "ambiguous"),
        ("x>0 and x^2 or 0", "join conditions"),
        ("x/0", "refused"),
        ("x + 9**9**9", "exponent"),
        ("x + exp(exp(exp(9)))", "not finite"),
        ("x" + "+x" * 600, "characters"),
        ("abs(" * 30 + "x" + " - 0.1)" * 30, "terms"),
        ("x.real", "not arithmetic"),
        (3, "expression in x"),
    ],
)
def test_a_bad_link_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=f"(?s)^link.*{cause}"):
        rb.Link(text)


@pytest.mark.parametrize(
    "code", ["open({!r}, 'w') and x", "__import__('os').mkdir({!r})", "x + eval(\"open({!r}, 'w')\")"]
)
def test_a_link_never_runs_as_code(code, tmp_path):
    with pytest.raises(ValueError, match="link"):
        rb.Link(code.format(str(tmp_path / "made")))
    assert not list(tmp_path.iterdir())


def test_kinks_and_evenness():
    assert rb.Link("Piecewise((0, x <= 0), (-x, x <= 1/3), (x - 2/3, True))").kinks == pytest.approx(
        [0, 1 / 3]
    )
    assert [rb.Link(text).even for text in ("x^2", "|x|^3", "cos(x)", "x^3", "x^2 + x/1000")] == [
        True
    ] * 3 + [False] * 2
    assert pickle.loads(pickle.dumps(rb.Link("x^3")))(0.5) == 0.125


TOKENS = ["x", "2", "0", ".5", "1e400", "+", "-", "*", "/", "^", "(", ")", "|", ",", "<", "'", "[", "²"]
TOKENS += ["exp(", "log(", "max(", "sqrt(", "Piecewise(", "True", " if ", " else ", "\0", "lambda", "1j"]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(TOKENS), max_size=10).map("".join) | st.text(max_size=12))
def test_any_text_is_a_finite_link_or_a_value_error(text):
    try:
        link = rb.Link(text)
    except ValueError as error:
        assert str(error).startswith("link")
    else:
        assert np.isfinite(link(X)).all()


def _combine(parts):
    unary = st.tuples(st.sampled_from(["tanh", "sin", "abs", "-"]), parts).map("{0[0]}({0[1]})".format)
    binary = st.tuples(parts, st.sampled_from("+-*"), parts).map("({0[0]} {0[1]} {0[2]})".format)
    return unary | binary | st.tuples(parts, parts).map("max({0[0]}, {0[1]})".format)


@given(st.recursive(st.sampled_from(["x", "0.3", "2", "x**3"]), _combine, max_leaves=6))
def test_random_expressions_agree_with_python(text):
    text += " + exp(x)"
    names = {"tanh": math.tanh, "sin": math.sin, "exp": math.exp}
    assert rb.Link(text)(X) == pytest.approx([eval(text, names | {"x": x}) for x in X], abs=1e-12)


def test_typeset_numbers_do_not_run_together():
    assert latex(rb.Link("3*2^x").as_read) == r"3 \cdot {2}^{x}"
