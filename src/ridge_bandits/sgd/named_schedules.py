"""The paper's schedules. Its "small c", "large C" and log factor ι are parameters."""

import inspect
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ridge_bandits._support import Array, Unsuited, check
from ridge_bandits.problem.links import GRID, Link, as_link
from ridge_bandits.problem.noise import Noise, as_noise
from ridge_bandits.sgd.schedules import Schedule, ScheduleLike, as_schedule

GAMMA0 = 0.1  # the widest stretch of local linearity that Assumption 1.2 allows
SIGMA = math.sqrt(GAMMA0)
WARM_GAP = GAMMA0 / 4
_STAGE_GROWTH = 1.02  # a smooth rate is followed in stages that each add 2% to the clock
Slope = Callable[[Any], Any]  # f', with rewards in the unit that the paper assumes


def rising_slope(link: Link, x: Any) -> Any:
    slope = link.derivative(x)
    if not np.all(slope > 0):
        raise Unsuited(f"this schedule divides by f', which link {link.text!r} does not keep positive")
    return slope


def lemma_3_1(
    _: Slope,
    d: int,
    epsilon: float = WARM_GAP,
    epochs: int = 1,
    c: float = 0.3,
    C: float = 20,
    iota: float = 1,
) -> Schedule:
    """Pure exploration: each epoch halves the gap ε = 1 - m."""
    eta = c * epsilon / 2.0 ** np.arange(epochs) / (d * iota)
    return Schedule.from_arrays(C * d / eta, eta, SIGMA)


def lemma_3_2(
    _: Slope,
    d: int,
    epsilon: float = WARM_GAP,
    epochs: int = 1,
    c: float = 0.3,
    C: float = 2,
    iota: float = 1,
) -> Schedule:
    """Regret minimisation: as Lemma 3.1, with σ² = ε."""
    gaps = epsilon / 2.0 ** np.arange(epochs)
    eta = c * gaps / (d * iota)
    return Schedule.from_arrays(C * d / (eta * gaps), eta, np.sqrt(gaps))


def lemma_4_1(df: Slope, d: int, c: float = 0.03, C: float = 40, iota: float = 1) -> Schedule:
    """Burn-in when f' is bounded below."""
    eta = c / (d * iota)
    return Schedule.from_arrays(C * d / eta, eta, SIGMA)


def theorem_1_6_as_printed(df: Slope, d: int, c: float = 0.03, C: float = 40, iota: float = 1) -> Schedule:
    """Lemma 4.1 with the rate 1/d² that Theorem 1.6(1) prints."""
    return lemma_4_1(df, d, c / d, C, iota)


def lemma_4_2(df: Slope, d: int, c: float = 0.03, C: float = 10, iota: float = 1) -> Schedule:
    """Burn-in for a convex link: epoch k = 1, ..., d - 1 lifts m from about √(k/d) to √((k+1)/d)."""
    floor = (1 - GAMMA0) ** 2 * np.sqrt(np.arange(1, check.dimension(d, check.MAX_STAGES) + 1) / d)
    slope = df(floor[:-1])
    eta = c * slope / (iota * d * floor[:-1])
    return Schedule.from_arrays(C * d * np.diff(floor) / (eta * slope), eta, SIGMA)


def _clock(start: float, horizon: float) -> tuple[Array, Array]:
    """Stage lengths that cover the horizon, and each stage's middle on a clock that begins at `start`."""
    start = max(start, 1.0)
    count = math.ceil(math.log1p(horizon / start) / math.log(_STAGE_GROWTH)) + 1
    edges = np.unique(np.ceil(start * _STAGE_GROWTH ** np.arange(count + 1)))
    return np.diff(edges), (edges[1:] + edges[:-1]) / 2


def exploration(df: Slope, d: int, horizon: float, sigma: float = SIGMA, gap: float = WARM_GAP) -> Schedule:
    """Theorem 1.3(1), from 1 - m = gap: η = d / (σ² f'(c)² (t + t0)), which attains the Fisher limit."""
    information = (sigma * df(math.sqrt(1 - sigma**2))) ** 2
    steps, t = _clock(d**2 / (2 * gap * information), horizon)
    return Schedule.from_arrays(steps, d / (information * t), sigma).lasting(horizon)


def regret(df: Slope, d: int, horizon: float, gap: float = WARM_GAP) -> Schedule:
    """Theorem 1.3(2), from 1 - m = gap: η = 1 / (f'(1) √(t + t0)) and σ² = η·d/2."""
    slope = df(1.0)
    steps, t = _clock((d / (4 * gap * slope)) ** 2, horizon)
    eta = 1 / (slope * np.sqrt(t))
    return Schedule.from_arrays(steps, eta, np.sqrt(np.minimum(eta * d / 2, 0.5))).lasting(horizon)


def figure_1(df: Slope, d: int, horizon: float = 50_000) -> Schedule:
    """The paper's experiment. It switches σ on the true correlation, which no learner sees."""
    return Schedule([(horizon, 0.002, 0.5, 0.7), (1, 0.002, 0.2)])


def authors(df: Slope, d: int) -> Schedule:
    """Lemma 4.2 with the constants of the authors' own experiment."""
    m = 0.99 * np.sqrt(np.arange(check.dimension(d, check.MAX_STAGES)) / d)
    slope = df(m[1:])
    eta = 0.1 * slope / (d * m[1:])
    return Schedule.from_arrays(np.maximum(np.rint(10 * d * np.diff(m) / (eta * slope)), 1), eta, 0.2)


NAMED: dict[str, Callable[..., Schedule]] = {
    "lemma3.1": lemma_3_1,
    "lemma3.2": lemma_3_2,
    "lemma4.1": lemma_4_1,
    "lemma4.2": lemma_4_2,
    "theorem1.6-printed": theorem_1_6_as_printed,
    "exploration": exploration,
    "regret": regret,
    "figure1": figure_1,
    "authors": authors,
}
_EXPERIMENTS = {"figure1", "authors"}  # whose numbers are the authors' own, for their own problem
_LARGEST = {"sigma": 1, "gap": 1, "epsilon": 1, "epochs": 200}


def _takes(name: str, constant: str) -> bool:
    return constant in inspect.signature(NAMED[name]).parameters


def unit(link: Link, noise: Noise) -> float:
    """The unit of reward in which the paper's assumptions hold: noise and the centred f are at most 1."""
    return max(noise.deviation(link), link.range / 2)


def _require_constants(name: str, constants: dict[str, float]) -> None:
    accepted = dict(list(inspect.signature(NAMED[name]).parameters.items())[2:])
    for key, value in constants.items():
        check.choice(f"a constant of schedule {name!r}", key, accepted)
        check.real(key, value, 0, _LARGEST.get(key, check.MAX_PULLS), strict=True)
    for key in accepted.keys() - constants.keys():
        if accepted[key].default is inspect.Parameter.empty:
            raise ValueError(f"schedule {name!r} needs {key}=, a number of pulls")


def named_schedule(
    name: str,
    link: str | Link,
    d: int,
    *,
    noise: float | str | Noise = 1.0,
    c: float | None = None,
    C: float | None = None,
    iota: float | None = None,
    epsilon: float | None = None,
    epochs: float | None = None,
    horizon: float | None = None,
    sigma: float | None = None,
    gap: float | None = None,
) -> Schedule:
    """For example `named_schedule("lemma4.2", "x^3", 64, c=0.03)`. Each takes only some of the constants."""
    given = dict(c=c, C=C, iota=iota, epsilon=epsilon, epochs=epochs, horizon=horizon, sigma=sigma, gap=gap)
    constants = {key: value for key, value in given.items() if value is not None}
    _require_constants(check.choice("schedule", name, NAMED), constants)
    f = as_link(link)
    noise = as_noise(noise, f)
    scale = 1.0 if name in _EXPERIMENTS else unit(f, noise)
    # The default constants are for a link that fills its unit. A weaker one takes the same path, more slowly.
    has_defaults = _takes(name, "C") and c is None and C is None
    height = float(np.abs(f(GRID) - f(0.0)).max())
    weakness = max(scale / height, 1) if has_defaults and height > 0 else 1
    built = NAMED[name](lambda x: rising_slope(f, x) / (scale / weakness), check.dimension(d), **constants)
    # A step has two factors of the unit: the residual, and the slope.
    return Schedule.from_arrays(built.steps * weakness**2, built.eta / scale**2, built.sigma, built.until)


def resolve(given: ScheduleLike, link: Link, d: int, noise: Noise, horizon: float | None) -> Schedule | None:
    """The stages that a user's `schedule=` stands for; None for the adaptive schedule."""
    if not isinstance(given, str):
        return as_schedule(given)
    check.choice("schedule, unless it is a list of stages (steps, eta, sigma),", given, ["adaptive", *NAMED])
    if given == "adaptive":
        return None
    return named_schedule(given, link, d, noise=noise, horizon=horizon if _takes(given, "horizon") else None)
