"""NumPy's scalar functions as compiled code. The common ones vectorise, and keep NumPy's edge cases."""

import math

import numpy as np

from ridge_bandits._compiler import vector_math
from ridge_bandits._compiler.decorators import inlined


@inlined
def _exp(x: float) -> float:
    return 0.0 if x < -700 else vector_math.exp(x) if x < 700 else x * math.inf


@inlined
def _log(x: float) -> float:
    return vector_math.log(x) if 0 < x < math.inf else -math.inf if x == 0 else x if x > 0 else math.nan


@inlined
def _tanh(x: float) -> float:
    return vector_math.tanh(x) if abs(x) > 1e-4 else x - x**3 / 3


@inlined
def _power(base: float, exponent: float) -> float:
    size = 1.0 if exponent == 0 or abs(base) == 1 else _exp(exponent * _log(abs(base)))
    if base < 0 and np.floor(exponent) != exponent:
        return size if base == -math.inf else math.nan
    return -size if base < 0 and exponent - 2 * np.floor(exponent / 2) == 1 else size


NAMESPACE = {"np": np, "math": math, "exp": _exp, "log": _log, "tanh": _tanh, "power": _power}
_COMPARISONS = dict(less="<", less_equal="<=", greater=">", greater_equal=">=", equal="==", not_equal="!=")
CONDITIONS = {
    **{name: f"1.0 * ({{0}} {sign} {{1}})" for name, sign in _COMPARISONS.items()},
    **dict.fromkeys(["logical_and", "bitwise_and"], "1.0 * (({0} != 0) & ({1} != 0))"),
    **dict.fromkeys(["logical_or", "bitwise_or"], "1.0 * (({0} != 0) | ({1} != 0))"),
    **dict.fromkeys(["logical_xor", "bitwise_xor"], "1.0 * (({0} != 0) ^ ({1} != 0))"),
    **dict.fromkeys(["logical_not", "invert"], "1.0 * ({0} == 0)"),
    **{name: f"1.0 * np.{name}({{0}})" for name in ["isfinite", "isnan", "isinf"]},
}
_AS_NUMPY = (
    "absolute fabs sqrt cbrt square sign floor ceil rint trunc exp2 expm1 log2 log10 log1p sin cos tan "
    "sinh cosh arcsin arccos arctan arcsinh arccosh arctanh reciprocal negative positive"
)
_AS_NUMPY_OF_TWO = "minimum maximum fmin fmax copysign hypot arctan2 logaddexp floor_divide remainder fmod"
TEMPLATES = {
    **CONDITIONS,
    **{name: f"np.{name}({{0}})" for name in _AS_NUMPY.split()},
    **{name: f"np.{name}({{0}}, {{1}})" for name in _AS_NUMPY_OF_TWO.split()},
    **{name: f"{name}({{0}})" for name in ["exp", "log", "tanh"]},
    **dict.fromkeys(["power", "float_power"], "power({0}, {1})"),
    "add": "{0} + {1}",
    "subtract": "{0} - {1}",
    "multiply": "{0} * {1}",
    "divide": "{0} / {1}",
    "heaviside": "{1} if {0} == 0 else (np.sign({0}) + 1) / 2",
    "erf": "math.erf({0})",
    "expit": "1 / (1 + exp(-{0}))",
}
