from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.provisional import provisional
from ridge_bandits.evidence.statistics import exponent, interval, resample
from ridge_bandits.evidence.sweeps import engines_agree, estimates, sweeps
from ridge_bandits.evidence.targets import near
from ridge_bandits.experiments.phase_transition import Settings, Tolerances
from ridge_bandits.model.arguments import Array


def _mean_regret(rows: pd.DataFrame) -> tuple[Array, Array]:
    by_time = rows.pivot(index="t", columns="run", values="regret")
    return by_time.index.to_numpy(), resample(by_time)


def _slope_between(t: Array, regret: Array, low: float, high: float) -> Array:
    inside = (t >= 0.99 * low) & (t <= 1.01 * high)
    return exponent(t[inside], regret[inside])


def _curve(t: Array, regret: Array, **labels: Any) -> pd.DataFrame:
    return estimates(dict(zip(t, map(interval, regret), strict=True)), "t").assign(**labels, engine="leap")


def judge(data: Results, s: Settings, tolerances: Tolerances) -> Findings:
    agree = engines_agree(
        sweeps(data["overlap"], "reward", "regret", statistic=np.mean), tolerances.engines_agree
    )
    curves = {link: _mean_regret(rows) for link, rows in data["on_the_sphere"].groupby("link", sort=False)}
    burn_in, last = float(s.d) ** s.p, curves["x"][0][-1]
    phases = {
        "linear": (1e-4 * burn_in, 1e-2 * burn_in, 1),
        "plateau": (10 * burn_in, 100 * burn_in, 0),
        "√T": (last / 10, last, 0.5),
    }
    transition = provisional(
        id="talk.phase-transition",
        source="talk, main results",
        statement=r"Regret is $\min(T, \text{burn-in} + d\sqrt{T})$: linear, then a plateau, "
        r"then $\sqrt{T}$.",
        quantity="exponent of T in each phase, less 1, 0 and 1/2",
        target=near(0, tolerances.exponent),
        measured={
            name: interval(_slope_between(*curves[f"x^{s.p}"], low, high) - power)
            for name, (low, high, power) in phases.items()
        },
        controls={
            "the linear link, where the plateau would be": interval(
                _slope_between(*curves["x"], *phases["plateau"][:2])
            )
        },
        provided=agree,
        figure="phase_transition",
        note="The learner is adaptive SGD from a uniform start.",
    )

    by_radius = {key: _mean_regret(rows) for key, rows in data["in_the_ball"].groupby(["d", "reward"])}
    worst = {
        d: np.max([regret for key, (_, regret) in by_radius.items() if key[0] == d], axis=0)
        for d in s.ball_dims
    }
    d = s.ball_dims[-1]
    t, on_sphere = by_radius[d, 1.0]
    window = 10 * float(d) ** s.p, 1e5 * float(d) ** s.p
    # At T = 1000·d^p, √(d^p·T) is a multiple of d^p.
    in_d = exponent(s.ball_dims, [worst[dim][5] for dim in s.ball_dims])
    ball = provisional(
        id="talk.unit-ball",
        source="talk, sphere against ball",
        statement=r"With $\theta^\star$ in the ball, worst-case regret for $x^p$ is $\sqrt{d^p T}$: "
        "one elbow, not two.",
        quantity="exponents of T and of d, less their predictions",
        target=near(0, tolerances.exponent),
        measured={
            "T, less 1/2": interval(_slope_between(t, worst[d], *window) - 0.5),
            "d at T = 1000 d^p, less p": interval(in_d - s.p),
        },
        controls={
            "θ* on the sphere": interval(_slope_between(t, on_sphere, window[0], window[1] / 100) - 0.5)
        },
        provided=agree,
        figure="unit_ball",
        note="The learner is adaptive SGD, and it is told the norm of θ*. "
        "Not knowing it could only cost more.",
    )
    radii = [_curve(*curve, reward=reward) for (dim, reward), curve in by_radius.items() if dim == d]
    tables = {
        "phase_transition": pd.concat(_curve(*curve, link=link) for link, curve in curves.items()),
        "unit_ball_by_norm": pd.concat(radii),
        "unit_ball_worst": _curve(t, worst[d]),
    }
    return Findings([transition, ball], tables)
