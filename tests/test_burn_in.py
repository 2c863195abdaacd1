from functools import partial

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats

import ridge_bandits as rb
from ridge_bandits.engines import burn_in as sgd_burn_in

D = 5


class Scripted:
    """Starts at θ*, and plays it or the zero action for the given numbers of pulls."""

    def __init__(self, link, d, seed, start, script):
        self.estimate, self.script = start, list(script)

    def ask(self):
        good, pulls = self.script[0]
        return good * self.estimate, pulls

    def tell(self, mean_reward):
        self.script.pop(0)


def scripted(*script, measure="actions"):
    horizon = sum(pulls for _, pulls in script)
    return rb.burn_in(partial(Scripted, script=script), "x", D, horizon, m1=1.0, measure=measure)[0]


def test_actions_count_once_they_are_half_of_the_last_tenth():
    assert scripted((0, 9500), (1, 10**6)) == pytest.approx(10_000, abs=1)
    assert scripted((0, 9500), (1, 10**6), measure="estimate") == 0
    assert scripted((0.4, 10**6)) == np.inf
    assert scripted((0, 9500), (1, 5000)) == np.inf
    assert scripted((0, 9500), (1, 2000), (0, 7500), (1, 10**6)) == pytest.approx(20_000, abs=1)
    with pytest.raises(ValueError, match=r"measure.*Did you mean 'actions'"):
        scripted((1, 10), measure="action")


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(7, 150)), min_size=1, max_size=25))
def test_the_measure_on_actions_matches_a_count_of_single_pulls(script):
    script = [(0, 53), *script, (1, 9000)]
    good = np.concatenate([[0], np.cumsum(np.repeat(*np.transpose(script)))])
    t = np.arange(1, len(good) - 1, 0.25)
    count = partial(np.interp, xp=np.arange(len(good)), fp=good)
    margin = count(t) - count(0.9 * t) - 0.05 * t

    def first_held(slack):
        dips = np.cumsum(margin < slack)
        ends = np.searchsorted(t, 1.5 * t + D).clip(max=len(t) - 1)
        return t[((margin >= slack) & (dips[ends] == dips)).argmax()]

    assert first_held(-0.25) - 1 <= scripted(*script) <= first_held(0.25) + 1


@pytest.mark.parametrize(
    ("link", "schedule"), [("x^3", "adaptive"), ("x^2", [(300, 0.02, 0.8), (1, 0.01, 0.5)])]
)
def test_the_engines_measure_actions_as_play_does(link, schedule):
    d, horizon = 10, 20_000
    played = rb.burn_in(partial(rb.SGD, schedule=schedule), link, d, horizon, 300, seed=0, measure="actions")
    options = {"m1": "random", "seed": 0, "horizon": horizon, "points": sgd_burn_in.fine_times(horizon)}
    runs = rb.trace(link, d, schedule, 2000, **options)
    found = sgd_burn_in.of_actions(runs, rb.Link(link), d, 0.5)
    assert stats.ks_2samp(played, found).pvalue > 1e-3
    assert np.median(found) > 1.1 * np.median(sgd_burn_in.of_estimate(runs, d, 0.5))


def test_pulls_spent_before_sgd_count_as_bad_ones():
    runs = rb.trace("x", D, [(1e5, 0, 0.1)], 2, m1=0.9, points=sgd_burn_in.fine_times(1e5))
    assert sgd_burn_in.of_actions(runs, rb.Link("x"), D, 0.5, [950, 9500]) == pytest.approx(
        [1000, 10_000], abs=1
    )
    assert sgd_burn_in.of_estimate(runs, D, 0.5, [950, 9500]).tolist() == [950, 9500]


def test_nothing_but_the_horizon_censors_sgd():
    # Here runs pass the level by luck long before they can hold it.
    link, options = "(x-1/3)^3/3", {"seed": 0, "threads": 1}
    far = sgd_burn_in.of_estimate(
        sgd_burn_in.burn_in_trace(link, 8, "adaptive", 256, 1e12, **options), 8, 0.5
    )
    near = sgd_burn_in.burn_in_trace(link, 8, "adaptive", 256, 1e6, engine="exact", **options)
    assert far.max() < 1e6
    assert np.median(far) == pytest.approx(np.median(sgd_burn_in.of_estimate(near, 8, 0.5)), rel=0.25)
