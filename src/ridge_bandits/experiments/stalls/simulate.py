from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.stalls import Settings
from ridge_bandits.learners.hard_settings import finite_arms_search, oracle_stall
from ridge_bandits.learners.ids import InformationDirected
from ridge_bandits.learners.least_squares import LeastSquares
from ridge_bandits.learners.play import burn_in, games
from ridge_bandits.learners.ucb import EluderUCB
from ridge_bandits.model.arguments import stream
from ridge_bandits.model.links import as_link

_NO_LIMIT = 1e15


def plan(s: Settings) -> Iterator[Point]:
    for d in s.dims:
        for learner, oracle in [
            ("uniform actions", "improper"),
            ("Eluder-UCB", "improper"),
            ("narrow UCB", "proper"),
        ]:
            yield Point(oracle_model, learner=learner, oracle=oracle, d=d)
    for (link, arms), d in product([("x^2", 1), ("x^2", 3), ("10x^2", 3)], s.arms_dims):
        yield Point(finite_arms, link=link, arms=arms, d=d)
    for d in s.ids_dims:
        yield Point(ids, d=d)


def oracle_model(s: Settings, seed: int, learner: str, oracle: str, d: int) -> dict[str, Any]:
    """The predictions of a proper oracle are free of noise, and a learner that knows so finds its
    vector at once.
    """
    factories: dict[str, Any] = {
        "uniform actions": LeastSquares,
        "Eluder-UCB": EluderUCB,
        "narrow UCB": partial(EluderUCB, noise=0.01),
    }
    played = games(factories[learner], s.link, d, s.oracle_runs, seed)
    return {"pulls": [oracle_stall(*game, s.allowance * d, oracle == "proper") for game in played]}


def finite_arms(s: Settings, seed: int, link: str, arms: int, d: int) -> dict[str, Any]:
    """Among d^arms arms."""
    at_once = d * d // 8 if (link, arms) == ("x^2", 3) else 1
    return {
        "pulls": [
            float(finite_arms_search(as_link(link), d, d**arms, stream(seed, run), at_once))
            for run in range(s.arms_runs * (8 if arms == 1 else 1))
        ]
    }


def ids(s: Settings, seed: int, d: int) -> dict[str, Any]:
    return {
        "pulls": burn_in(
            partial(InformationDirected, particles=s.ids_particles), s.link, d, _NO_LIMIT, s.ids_runs, seed
        )
    }
