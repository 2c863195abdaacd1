import math

import numpy as np
import pytest

import ridge_bandits as rb
from ridge_bandits.problem.links import as_link
from ridge_bandits.tuning.chain import Chain


def success(link, d, schedule, target, runs=20_000, **options):
    return (rb.trace(link, d, schedule, runs, seed=99, points=2, **options).m[:, -1] >= target).mean()


def test_the_chain_predicts_the_exact_engine_forward_and_backward():
    chain, stage = (
        Chain(as_link("x^3"), 20, rb.Noise(), None, 0.8),
        (25_000, 0.004 * 0.6 * 3 * 0.64, math.asin(0.6)),
    )
    law = chain.evolve(chain.start, *stage, forward=True)
    assert law.sum() == pytest.approx(1)
    assert law @ chain.missed == pytest.approx(
        chain.start @ chain.evolve(chain.missed, *stage, forward=False)
    )
    assert 1 - law @ chain.missed == pytest.approx(
        success("x^3", 20, [(25_000, 0.004, 0.6)], 0.8, 8000, m1="random"), abs=0.02
    )


def test_the_cubic_needs_at_most_15000_pulls():
    schedule = rb.tune("x^3", 20, 0.9, 0.95, seed=1, m1=20**-0.5, progress=False)
    assert schedule.pulls <= 15_000
    assert 0.948 <= success("x^3", 20, schedule, 0.9, 50_000) <= 0.965


@pytest.mark.parametrize(
    ("link", "d", "target", "confidence", "options"),
    [
        ("x^2", 8, 0.95, 0.8, {"m1": 0.1}),
        ("tanh(2x)", 6, 0.9, 0.9, {"noise": 0.3}),
        ("x^3", 200, 0.8, 0.9, {}),
        ("x^5", 40, 0.9, 0.9, {"m1": 40**-0.5}),
    ],
)
def test_the_promise_is_kept_without_waste(link, d, target, confidence, options):
    schedule = rb.tune(link, d, target, confidence, seed=0, progress=False, **options)
    error = 3 * math.sqrt(confidence * (1 - confidence) / 8000)
    options = {"m1": "random"} | options
    assert (
        confidence - error <= success(link, d, schedule, target, 8000, **options) <= confidence + 0.04 + error
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"target": 1}, "target.*out of reach"),
        ({"confidence": 1}, "confidence.*out of reach"),
        ({"confidence": 95}, "confidence"),
        ({"m1": "uniform"}, "m1"),
        ({"link": "max(x - 0.95, 0)"}, "out of reach.*flat"),
    ],
)
def test_an_unreachable_goal_says_why(change, message):
    with pytest.raises(ValueError, match=message):
        rb.tune(**{"link": "x^3", "d": 100, "progress": False} | change)


def test_a_start_past_the_target_needs_no_work():
    assert rb.tune("x", 10, 0.5, m1=0.6).pulls == 1


@pytest.mark.parametrize("engine", ["full", "exact", "leap"])
def test_the_adaptive_schedule_keeps_a_warm_start(engine):
    runs = rb.trace("x^3", 40, "adaptive", 64, m1=0.9, seed=0, horizon=20_000, engine=engine, points=2)
    assert np.quantile(runs.lowest[:, -1], 0.1) > 0.8


def test_the_adaptive_schedule_meets_its_goal_on_the_cubic():
    assert success("x^3", 20, "adaptive", 0.9, 4000, m1="random", horizon=24_000) >= 0.95


@pytest.mark.parametrize(
    ("link", "d", "noise"),
    [
        ("x", 3, 1),
        ("x^2", 100, 1),
        ("x^5", 1000, 1),
        ("x^9", 32, 1),
        ("100x^3 + 7", 20, 1),
        ("tanh(3x)", 30, 0.1),
        ("x^3", 20, 0),
        ("max(x - 0.1, 0)", 200, 5),
        ("Piecewise((100x^3, |x| < 0.1), (x, True))", 2**24, 1),
    ],
)
def test_the_adaptive_schedule_works_untouched(link, d, noise):
    runs = rb.trace(link, d, "adaptive", 32, m1="random", seed=0, horizon=1e22, noise=noise, points=2)
    assert np.min(runs.m[:, -1]) > 0.999
