"""The paper's schedules. Its "small c", "large C" and log factor ι are parameters."""

import inspect
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ridge_bandits.model.arguments import MAX_PULLS, MAX_STAGES, Array, Unsuited, choice, dimension, real
from ridge_bandits.model.links import GRID, Link, as_link
from ridge_bandits.model.noise import Noise, as_noise
from ridge_bandits.model.schedules import Schedule

GAMMA0 = 0.1  # the widest stretch of local linearity that Assumption 1.2 allows
SIGMA = math.sqrt(GAMMA0)
WARM_GAP = GAMMA0 / 4
_STAGE_GROWTH = 1.02  # a smooth rate is followed in stages that each add 2% to the clock


class _Scaled(NamedTuple):
    """A link in another unit, as far as a schedule needs it."""

    link: Link
    unit: float

    def derivative(self, x: Any) -> Any:
        return self.link.derivative(x) / self.unit

    @property
    def text(self) -> str:
        return self.link.text


def rising_slope(link: Link | _Scaled, x: Any) -> Any:
    slope = link.derivative(x)
    if not np.all(slope > 0):
        raise Unsuited(f"this schedule divides by f', which link {link.text!r} does not keep positive")
    return slope


def _halving_gaps(epsilon: float, epochs: int) -> Array:
    return epsilon * 0.5 ** np.arange(epochs)


def lemma_3_1(
    link: _Scaled,
    d: int,
    epsilon: float = WARM_GAP,
    epochs: int = 1,
    c: float = 0.3,
    C: float = 20,
    iota: float = 1,
) -> Schedule:
    """Pure exploration: each epoch halves the gap ε = 1 - m."""
    eta = c * _halving_gaps(epsilon, epochs) / (d * iota)
    return Schedule.from_arrays(C * d / eta, eta, SIGMA)


def lemma_3_2(
    link: _Scaled,
    d: int,
    epsilon: float = WARM_GAP,
    epochs: int = 1,
    c: float = 0.3,
    C: float = 2,
    iota: float = 1,
) -> Schedule:
    """Regret minimisation: as Lemma 3.1, with σ² = ε."""
    gaps = _halving_gaps(epsilon, epochs)
    eta = c * gaps / (d * iota)
    return Schedule.from_arrays(C * d / (eta * gaps), eta, np.sqrt(gaps))


def lemma_4_1(link: _Scaled, d: int, c: float = 0.03, C: float = 40, iota: float = 1) -> Schedule:
    """Burn-in when f' is bounded below."""
    eta = c / (d * iota)
    return Schedule.from_arrays(C * d / eta, eta, SIGMA)


def theorem_1_6_as_printed(
    link: _Scaled, d: int, c: float = 0.03, C: float = 40, iota: float = 1
) -> Schedule:
    """Lemma 4.1 with the rate 1/d² that Theorem 1.6(1) prints."""
    return lemma_4_1(link, d, c / d, C, iota)


def lemma_4_2(link: _Scaled, d: int, c: float = 0.03, C: float = 10, iota: float = 1) -> Schedule:
    """Burn-in for a convex link: epoch k = 1, ..., d - 1 lifts m from about √(k/d) to √((k+1)/d)."""
    floor = (1 - GAMMA0) ** 2 * np.sqrt(np.arange(1, dimension(d, MAX_STAGES) + 1) / d)
    slope = rising_slope(link, floor[:-1])
    eta = c * slope / (iota * d * floor[:-1])
    return Schedule.from_arrays(C * d * np.diff(floor) / (eta * slope), eta, SIGMA)


def _clock(start: float, horizon: float) -> tuple[Array, Array]:
    """Stage lengths that cover the horizon, and each stage's middle on a clock that begins at `start`."""
    start = max(start, 1.0)
    count = math.ceil(math.log1p(horizon / start) / math.log(_STAGE_GROWTH)) + 1
    edges = np.unique(np.ceil(start * _STAGE_GROWTH ** np.arange(count + 1)))
    return np.diff(edges), (edges[1:] + edges[:-1]) / 2


def exploration(
    link: _Scaled, d: int, horizon: float, sigma: float = SIGMA, gap: float = WARM_GAP
) -> Schedule:
    """Theorem 1.3(1), from 1 - m = gap: η = d / (σ² f'(c)² (t + t0)), which attains the Fisher limit."""
    information = (sigma * rising_slope(link, math.sqrt(1 - sigma**2))) ** 2
    steps, t = _clock(d**2 / (2 * gap * information), horizon)
    return Schedule.from_arrays(steps, d / (information * t), sigma).lasting(horizon)


def regret(link: _Scaled, d: int, horizon: float, gap: float = WARM_GAP) -> Schedule:
    """Theorem 1.3(2), from 1 - m = gap: η = 1 / (f'(1) √(t + t0)) and σ² = η·d/2."""
    slope = rising_slope(link, 1.0)
    steps, t = _clock((d / (4 * gap * slope)) ** 2, horizon)
    eta = 1 / (slope * np.sqrt(t))
    return Schedule.from_arrays(steps, eta, np.sqrt(np.minimum(eta * d / 2, 0.5))).lasting(horizon)


def figure_1(link: _Scaled, d: int, horizon: float = 50_000) -> Schedule:
    """The paper's experiment. It switches σ on the true correlation, which no learner sees."""
    return Schedule([(horizon, 0.002, 0.5, 0.7), (1, 0.002, 0.2)])


def authors(link: _Scaled, d: int) -> Schedule:
    """Lemma 4.2 with the constants of the authors' own experiment."""
    m = 0.99 * np.sqrt(np.arange(dimension(d, MAX_STAGES)) / d)
    slope = rising_slope(link, m[1:])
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


def needs_horizon(name: str) -> bool:
    return "horizon" in inspect.signature(NAMED[name]).parameters


def unit(link: Link, noise_scale: float) -> float:
    """The unit of reward in which the paper's assumptions hold: noise is at most 1, and so is f, once
    centred.
    """
    return max(noise_scale, link.range / 2)


def named_schedule(
    name: str, link: str | Link, d: int, *, noise: float | str | Noise = 1.0, **constants: float
) -> Schedule:
    """For example `named_schedule("lemma4.2", "x^3", 64, c=0.03, C=10, iota=1)`."""
    build = NAMED[choice("schedule", name, NAMED)]
    accepted = list(inspect.signature(build).parameters.values())[2:]
    for key, value in constants.items():
        choice(f"a constant of schedule {name!r}", key, [parameter.name for parameter in accepted])
        real(
            key,
            value,
            0,
            {"sigma": 1, "gap": 1, "epsilon": 1, "epochs": 200}.get(key, MAX_PULLS),
            strict=True,
        )
    for parameter in accepted:
        if parameter.default is parameter.empty and parameter.name not in constants:
            raise ValueError(f"schedule {name!r} needs {parameter.name}=, a number of pulls")
    link = as_link(link)
    scale = 1.0 if name in _EXPERIMENTS else unit(link, as_noise(noise).scale)
    # The default constants are for a link that fills its unit. A weaker one takes the same path, more slowly.
    has_defaults = "C" in inspect.signature(build).parameters and not constants.keys() & {"c", "C"}
    height = float(np.abs(link(GRID) - link(0.0)).max())
    weakness = max(scale / height, 1) if has_defaults and height > 0 else 1
    steps, eta, sigma, until = build(_Scaled(link, scale / weakness), dimension(d), **constants).columns()
    # A step has two factors of the unit: the residual, and the slope.
    return Schedule.from_arrays(steps * weakness**2, eta / scale**2, sigma, until)
