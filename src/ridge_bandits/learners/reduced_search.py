"""Direction search reduced to correlations. It has the learner's law, at a cost of d, not d³.

A direction drawn orthogonally to those found has correlation r·X, where r² is what is left of ‖θ*‖² and X is
a coordinate of the remaining sphere.
"""

import math

import numpy as np

from ridge_bandits._support import Array
from ridge_bandits.learners.direction_search import DirectionSearch
from ridge_bandits.problem import sphere
from ridge_bandits.problem.noise import Noise

_DRAWS = 64  # candidates tested together
_MOST_DRAWS = 10_000  # for one direction, after which a run is censored. About 50 are usual


def reduced_search(
    search: DirectionSearch, noise: Noise, runs: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The pulls and final correlation of each run, with the tests and constants of `search`."""
    if search.link.even:
        raise ValueError("the reduced search needs a link that is not even")
    pulls, total, left = np.zeros(runs), np.zeros(runs), np.ones(runs)
    for found in range(search.wanted):
        test = search.test_after(found)
        batch = search.batch_of(test)
        pre = total / math.sqrt(max(found, 1))
        waiting = np.flatnonzero(pulls < math.inf)
        for _ in range(0, _MOST_DRAWS, _DRAWS):
            if not len(waiting):
                break
            x = sphere.coordinate(search.d - found, rng, len(waiting) * _DRAWS).reshape(-1, _DRAWS)
            v = np.sqrt(left[waiting, None]) * x
            played = [of_pre * pre[waiting, None] + of_v * v for of_pre, of_v in test.weights]
            accepted = test.accepts([noise.heard(search.link(a), batch, rng) for a in played])
            done, first = accepted.any(axis=1), accepted.argmax(axis=1)
            pulls[waiting] += float(batch) * len(played) * np.where(done, first + 1, _DRAWS)
            kept = v[done, first[done]]
            total[waiting[done]] += kept
            left[waiting[done]] -= kept**2
            waiting = waiting[~done]
        pulls[waiting] = math.inf
    return pulls, total / math.sqrt(search.wanted)
