from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from scipy import stats

from ridge_bandits.engines.simulation import first_passage
from ridge_bandits.evidence.points import Point
from ridge_bandits.evidence.settings import Reach
from ridge_bandits.experiments.link_shapes import Settings
from ridge_bandits.learners.play import games
from ridge_bandits.learners.power_method import PowerMethod
from ridge_bandits.model.arguments import stream

_ITERATIONS = 10
_DIRECTIONS = 4


def plan(s: Settings) -> Iterator[Point]:
    for p, overlap in s.sgd_powers.items():
        for at in Reach(exact=[overlap], leap=[overlap, *s.sgd_dims]).pairs():
            yield Point(sgd, family="power", name=f"{p:g}", link=f"sign(x)*|x|^{p}", **at)
    for (name, link), at in product(s.dents().items(), s.dent_dims.pairs()):
        yield Point(sgd, family="dent", name=name, link=link, **at)
    for (name, link), at in product(
        [("ReLU", f"max(x - {s.relu_threshold}, 0)"), ("x^3", "x^3")], s.relu_dims.pairs()
    ):
        if name == "ReLU" or at["engine"] == "leap":
            yield Point(sgd, family="relu", name=name, link=link, **at)
    for d in s.relu_dims.leap:
        yield Point(first_signal, d=d)
    for p, d, epsilon in product(s.method_powers, s.method_dims, s.method_epsilons):
        yield Point(one_iteration, p=p, d=d, epsilon=epsilon)
    for p in s.method_powers:
        yield Point(many_iterations, p=p, d=s.method_dims[0], epsilon=s.method_epsilons[0] / 2)


def sgd(s: Settings, seed: int, family: str, name: str, link: str, engine: str, d: int) -> dict[str, Any]:
    at_small_d = d <= 200  # where the engines are compared, and times vary most
    horizon = 1e60 if engine == "leap" else 100 * d**3
    return {
        "pulls": first_passage(
            0.5,
            link,
            d,
            "adaptive",
            s.runs * ((8 if family == "relu" else 4) if at_small_d else 1),
            m1="random",
            seed=seed,
            engine=engine,
            horizon=horizon,
        )
    }


def first_signal(s: Settings, seed: int, d: int) -> dict[str, Any]:
    """Uniform draws per action that clears the dead zone. Until one does, every learner sees noise alone.

    Such draws are rare, so they are sampled from around the threshold, and weighted.
    """
    proposal = stats.expon(s.relu_threshold, 1 / (d * s.relu_threshold))
    x = proposal.rvs((20, 1000), random_state=stream(seed))
    density = stats.beta((d - 1) / 2, (d - 1) / 2, loc=-1, scale=2).pdf(x)
    return {"pulls": 1 / (density / proposal.pdf(x)).mean(axis=1)}


def _iterated(
    seed: int, p: int, d: int, epsilon: float, iterations: int, runs: int, **start: Any
) -> dict[str, Any]:
    found = []
    for bandit, learner in games(
        partial(PowerMethod, epsilon=epsilon, directions=_DIRECTIONS), f"x^{p}", d, runs, seed, **start
    ):
        pulls = sum(n for _, n, *_ in bandit.rounds(learner, 1e100, iterations * 2 * _DIRECTIONS * d))
        found.append(float(learner.estimate @ bandit.direction))
    return {"m": found, "pulls": float(pulls)}


def one_iteration(s: Settings, seed: int, p: int, d: int, epsilon: float) -> dict[str, Any]:
    """The hardest step of the power method: from correlation 1/√d."""
    return _iterated(seed, p, d, epsilon, 1, s.method_runs, m1=d**-0.5)


def many_iterations(s: Settings, seed: int, p: int, d: int, epsilon: float) -> dict[str, Any]:
    return _iterated(seed, p, d, epsilon, _ITERATIONS, 32)
