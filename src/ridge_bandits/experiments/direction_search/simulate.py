import math
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits.evidence.points import Point
from ridge_bandits.experiments.direction_search import Settings
from ridge_bandits.learners.certification import PlainTest, RecursiveTest
from ridge_bandits.learners.direction_search import DirectionSearch
from ridge_bandits.learners.play import games
from ridge_bandits.model.arguments import Array, stream
from ridge_bandits.model.links import as_link

_GROUPS = 10


def plan(s: Settings) -> Iterator[Point]:
    for link, test, d in product(s.links, ["plain", "recursive"], s.test_dims):
        yield Point(certify, link=link, test=test, d=d)
    for link, d in product(s.links, s.dims):
        yield Point(search, link=link, cut=1.0, d=d)
    for d in s.dims[0], s.dims[-1]:
        yield Point(search, link=s.links[0], cut=1e4, d=d)


def certify(s: Settings, seed: int, link: str, test: str, d: int) -> pd.DataFrame:
    """Error rates at the hardest correlations: the ends of I, and the nearest that must be rejected."""
    f, kappa, found = as_link(link), s.kappa1 / 4, d // 8
    tester = (
        PlainTest(f, d, kappa, s.delta)
        if test == "plain"
        else RecursiveTest(f, d, kappa, s.delta, s.kappa2, found)
    )
    v = (1 + kappa * np.array([0, 1, 2, 3]))[:, None, None] / math.sqrt(d)
    must_accept = np.array([False, True, True, False])[:, None, None]
    pre = (1 + 1.5 * kappa) * math.sqrt(found / d)
    noise = stream(seed).standard_normal((len(tester.weights), 4, _GROUPS, s.test_trials // _GROUPS))

    def errors(batch: Array) -> Array:
        means = [
            f(of_pre * pre + of_v * v) + z / np.sqrt(batch)[:, None]
            for (of_pre, of_v), z in zip(tester.weights, noise, strict=True)
        ]
        return (tester.accepts(means) != must_accept).mean(axis=2)

    stated = np.full(_GROUPS, tester.batch)
    low, high = stated / 2**12, stated * 2**4
    for _ in range(12):
        middle = np.sqrt(low * high)
        enough = errors(middle).max(axis=0) <= s.delta
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    worst_case = errors(stated)[errors(stated).mean(axis=1).argmax()]
    return pd.DataFrame(
        {
            "stated": stated,
            "smallest": high,
            "error": worst_case,
            "error_if_cut": errors(stated / 1000).max(axis=0),
        }
    )


def search(s: Settings, seed: int, link: str, cut: float, d: int) -> dict[str, Any]:
    factory = partial(
        DirectionSearch, kappa1=s.kappa1, kappa2=s.kappa2, delta=s.delta, batch_factor=s.batch_factor / cut
    )
    found = []
    for bandit, learner in games(factory, link, d, s.runs if cut == 1 else 4, seed):
        assert isinstance(learner, DirectionSearch)
        rounds = zip(range(100 * d), bandit.rounds(learner, 1e100), strict=False)
        done_at = next((t for _, (t, *_) in rounds if learner.done), math.inf)
        found.append(done_at if bandit.correlation(learner) >= 0.5 else math.inf)
    return {"pulls": np.array(found, dtype=float)}
