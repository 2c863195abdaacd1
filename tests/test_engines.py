import math
import os
import queue
import signal
import time
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats

import ridge_bandits as rb
from ridge_bandits.engines import leap

STAGES = [(150, 0.1, 0.6), (150, 0.05, 0.3)]
TRAP = "Piecewise((0, x <= 0), (-x, x <= 1/3), (x - 2/3, True))"


def assert_same_law(first, second):
    assert stats.ks_2samp(first, second).pvalue > 1e-4


@pytest.mark.parametrize(
    ("link", "d", "options"),
    [
        ("x^3", 3, {}),
        ("x^2", 4, {"m1": "random"}),
        ("tanh(2x)", 20, {"noise": "rademacher", "regret_at": "estimate"}),
        (TRAP, 5, {"noise": rb.Noise("uniform", 0.3)}),
        ("|x|^1.5", 6, {"actions": "isotropic"}),
        ("x^3", 5, {"actions": "isotropic", "noise": 0.2}),
        ("x^3", 5, {"schedule": "adaptive", "horizon": 600, "m1": "random"}),
        ("x", 8, {"schedule": [(300, 0.1, 0.8, 0.6), (1, 0.01, 0.2)]}),
    ],
)
def test_exact_has_the_full_engines_law(link, d, options):
    options = {"schedule": STAGES, "runs": 3000, "points": 2, "levels": [0.8]} | options
    full, exact = (rb.trace(link, d, seed=1, engine=engine, **options) for engine in ("full", "exact"))
    for name in ("m", "regret", "lowest", "highest", "passage"):
        assert_same_law(getattr(full, name)[:, -1].round(9), getattr(exact, name)[:, -1].round(9))


@pytest.mark.parametrize(
    ("link", "d", "options"),
    [
        ("x^3", 20, {"schedule": [(30_000, 0.002, 0.5), (20_000, 0.002, 0.2)]}),
        ("x^2", 3, {"schedule": [(2000, 0.005, 0.5), (2000, 0.0025, 0.25)]}),
        ("sign(x)", 30, {"schedule": [(20_000, 0.004, 0.5)], "link": "x/4 + sign(x - 0.3)/4"}),
        ("x", 10, {"schedule": [(100_000, 0.01, 0.8)]}),  # long enough to settle
        ("x^3", 30, {"schedule": "adaptive", "horizon": 50_000, "m1": "random"}),
    ],
)
def test_leap_has_the_exact_engines_law(link, d, options):
    options = {"link": link, "runs": 1500, "points": 2, "levels": [0.7]} | options
    exact, leap = (rb.trace(d=d, seed=2, engine=engine, **options) for engine in ("exact", "leap"))
    assert_same_law(exact.m[:, -1], leap.m[:, -1])
    assert np.mean(leap.regret[:, -1]) == pytest.approx(np.mean(exact.regret[:, -1]), rel=0.04)
    assert_same_law(exact.passage[:, 0], leap.passage[:, 0])


def test_leaps_passage_times_do_not_clump():
    schedule = rb.named_schedule("lemma4.2", "x^2", 16, c=0.01)
    exact, leap = (
        rb.first_passage([0.5, 0.505], "x^2", 16, schedule, 4000, seed=0, engine=engine)
        for engine in ("exact", "leap")
    )
    assert np.mean(np.abs(leap[:, 0] - np.median(leap[:, 0])) <= 20) < 0.015
    assert_same_law(exact[:, 0], leap[:, 0])
    assert np.median(np.diff(leap)) == pytest.approx(np.median(np.diff(exact)), rel=0.15)


def test_leap_times_a_passage_that_drift_alone_decides():
    # On the linear link, with a tiny η, artanh m grows by η σ²/(d - 1) at each pull.
    d, eta, sigma = 1000, 1e-13, 0.5
    found = rb.first_passage([0.3, 0.6], "x", d, [(1e18, eta, sigma)], 20, m1=0.1, seed=0, engine="leap")
    expected = (np.arctanh([0.3, 0.6]) - np.arctanh(0.1)) * (d - 1) / (eta * sigma**2)
    assert found / expected == pytest.approx(1, rel=2e-3)


def test_asking_leap_for_a_level_changes_no_path():
    plain, watched = (
        rb.trace("x^2", 16, [(20_000, 0.002, 0.3)], seed=0, engine="leap", levels=levels)
        for levels in ([], [0.3, 0.5])
    )
    assert np.array_equal(plain.m, watched.m)


@pytest.mark.parametrize("eta", [1e-4, 1e-15])
def test_leap_finds_the_stationary_gap_at_any_horizon(eta):
    runs = rb.trace("x", 20, [(1e30, eta, 0.5)], 2000, seed=0, points=2)
    assert runs.engine == "leap"
    assert np.mean(1 - runs.m[:, -1]) == pytest.approx(eta * 19 / 4, rel=0.04)
    assert np.mean(runs.regret[:, -1]) / 1e30 == pytest.approx(1 - 0.75**0.5 * (1 - eta * 19 / 4), rel=1e-3)


def test_a_short_last_stage_is_not_lost_to_rounding():
    runs = rb.trace("x", 20, [(1e30, 1e-6, 0.5), (1e5, 0.01, 0.5)], 500, seed=0, engine="leap", points=2)
    assert np.mean(1 - runs.m[:, -1]) == pytest.approx(0.01 * 19 / 4, rel=0.1)


def test_the_exploration_schedule_attains_the_fisher_limit():
    runs = rb.trace("x^3", 10, "exploration", 1000, m1=0.975, seed=0, horizon=300_000, points=2)
    information = 0.1 * (3 * 0.9) ** 2
    assert 300_000 * np.mean(1 - runs.m[:, -1]) == pytest.approx(9**2 / (2 * information), rel=0.06)
    assert rb.fisher_limit("x^3", 10, 0.1**0.5) == pytest.approx(9**2 / (2 * information))


@pytest.mark.parametrize("engine", ["full", "exact", "leap"])
def test_without_learning_regret_is_its_closed_form(engine):
    table = rb.simulate("x", 9, [(1000, 0, 0.6), (1000, 0, 0)], 64, 0.5, 0, engine, points=[1000])
    assert list(table.columns) == ["run", "t", "m", "regret"]
    assert table["m"].to_numpy() == pytest.approx(0.5)
    regret = table.groupby("t")["regret"].mean()
    assert list(regret.index) == [0, 1000, 2000]
    assert regret[1000] == pytest.approx(1000 * (1 - 0.8 * 0.5), rel=0.01)
    assert regret[2000] - regret[1000] == pytest.approx(500)


@pytest.mark.parametrize("engine", ["full", "exact"])
def test_extremes_and_passages_match_a_full_record(engine):
    run = {"link": "x", "d": 5, "schedule": STAGES, "runs": 40, "seed": 3, "engine": engine}
    every_step = rb.trace(**run, points=np.arange(301)).m
    thin = rb.trace(**run, points=[100], levels=[0.9, 0.1, 0.7])
    assert np.array_equal(thin.m, every_step[:, [0, 100, 300]])
    assert np.array_equal(thin.highest[:, 2], every_step[:, 100:].max(axis=1))
    assert np.array_equal(thin.lowest[:, 1], every_step[:, :101].min(axis=1))
    reached = every_step[:, :, None] >= [0.9, 0.1, 0.7]
    assert np.array_equal(thin.passage, np.where(reached.any(axis=1), reached.argmax(axis=1), np.inf))
    assert np.array_equal(rb.first_passage([0.9, 0.1, 0.7], **run), thin.passage)


@pytest.mark.parametrize("engine", ["full", "exact"])
def test_a_stage_lasts_exactly_its_steps_or_until_its_level(engine):
    m = rb.trace("x", 5, [(7, 0.1, 0.5), (5, 0, 0.5)], 8, seed=0, engine=engine).m
    assert (np.abs(np.diff(m)) > 1e-12).all(axis=0).tolist() == [True] * 7 + [False] * 5
    frozen = rb.trace(
        "x", 5, [(2000, 0.05, 0.8, 0.7), (1, 0, 0.5)], 8, seed=0, engine=engine, points=np.arange(2002)
    )
    assert frozen.m[:, -1] == pytest.approx([row[row >= 0.7][0] for row in frozen.m])


@pytest.mark.parametrize("engine", ["full", "exact", "leap"])
def test_a_run_depends_only_on_the_seed_and_its_number(engine):
    run = {"link": "x^3", "d": 6, "schedule": [(3000, 0.01, 0.5)], "m1": "random", "engine": engine}
    many = rb.simulate(**run, runs=100, seed=4, threads=2)
    assert many[many["run"] < 35].equals(rb.simulate(**run, runs=35, seed=4, threads=1))
    assert many.loc[many["t"] == 3000, "m"].is_unique
    assert not many.equals(rb.simulate(**run, runs=100, seed=5))


def test_auto_steps_through_large_steps_and_then_leaps():
    assert rb.trace("x", 10, STAGES, 4).engine == "exact"
    runs = rb.trace("x", 10, [(1000, 0.5, 0.8), (1e25, 1e-6, 0.5)], 200, seed=0)
    assert (runs.engine, runs.t[-1]) == ("exact+leap", 1e25)
    assert np.mean(1 - runs.m[:, -1]) == pytest.approx(1e-6 * 9 / 4, rel=0.15)


def test_a_uniform_start_is_uniform_and_an_even_link_is_scored_by_size():
    start = rb.trace("x", 7, [(1, 0, 0)], 4000, m1="random", seed=0).m[:, 0]
    assert stats.kstest(start, stats.beta(3, 3, loc=-1, scale=2).cdf).pvalue > 1e-3
    assert rb.trace("x^2", 7, [(20_000, 0.005, 0.5)], 32, m1=-0.9, seed=0).m.min() > 0.85


def test_memory_follows_the_points_and_not_the_horizon():
    def peak(steps):
        tracemalloc.start()
        rb.simulate("x^3", 20, [(steps, 0.002, 0.5)], 32, engine="exact")
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(1000)
    assert peak(5_000_000) < 1.5 * peak(1000)


@given(st.integers(3, 10**6), st.floats(0, 50), st.floats(0, 1), st.floats(-1, 1), st.integers(1, 400))
def test_any_schedule_keeps_m_in_range_and_regret_rising(d, eta, sigma, m1, steps):
    runs = rb.trace("x^3", d, [(steps, eta, sigma)], 3, m1=m1, seed=0)
    assert (runs.t[0], runs.t[-1]) == (0, steps)
    assert (np.abs(runs.m) <= 1).all()
    assert (np.diff(runs.regret) >= 0).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"d": 2}, "d must be a whole number from 3"),
        ({"d": 20.5}, "d must"),
        ({"d": 2**31}, "d must"),
        ({"runs": 0}, "runs must"),
        ({"runs": True}, "runs must"),
        ({"runs": 10**6, "points": 300}, "runs × points"),
        ({"m1": 1.5}, "m1 must"),
        ({"m1": "rand"}, "Did you mean 'random'"),
        ({"seed": -1}, "seed must"),
        ({"engine": "exat"}, "Did you mean 'exact'"),
        ({"noise": -1}, "noise must"),
        ({"noise": "cauchy"}, "noise must"),
        ({"schedule": []}, "schedule must"),
        ({"schedule": (100, 0.1, 0.5)}, "schedule must"),
        ({"schedule": [(100, 0.1, 1.5)]}, "stage 1: sigma"),
        ({"schedule": [(100, 0.1, 0.5), (100, np.nan, 0.5)]}, "stage 2: eta"),
        ({"schedule": "lemma42"}, "Did you mean 'lemma4.2'"),
        ({"schedule": "adaptive"}, "needs horizon"),
        ({"schedule": "regret"}, "needs horizon"),
        ({"horizon": 0}, "horizon must"),
        ({"points": [10**9]}, "points must"),
        ({"engine": "leap"}, "too large"),
        ({"schedule": [(1e11, 1e-4, 0.5)], "engine": "full"}, "days. Use engine='exact'"),
        ({"schedule": [(1e15, 1e-4, 0.5)], "engine": "exact"}, "days. Use engine='leap'"),
        ({"schedule": [(1e15, 1, 0.5)]}, "days.*too large"),
    ],
)
def test_a_bad_argument_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        rb.simulate(**{"link": "x^3", "d": 20, "schedule": STAGES, "runs": 100} | change)


def test_auto_leaps_a_long_stage_although_large_steps_follow_it():
    long, large = (1e12, 1e-5, 0.5), (10, 1, 0.5)
    runs = rb.trace("x", 10, [long, large], 2000, seed=0, points=[1e12])
    assert runs.engine == "exact+leap"
    assert np.mean(1 - runs.m[:, -2]) == pytest.approx(1e-5 * 9 / 4, rel=0.1)
    alone = rb.trace("x", 10, [large], 2000, m1=1.0, seed=1)
    assert runs.m[:, -1].mean() == pytest.approx(alone.m[:, -1].mean(), abs=0.04)
    assert runs.regret[:, -1] == pytest.approx(1e12 * (1 - math.sqrt(0.75)), rel=1e-3)


def test_pieces_join_up_in_their_records_extremes_and_passages():
    frozen, large = (1e12, 0, 0.3), (20, 1, 0.5)
    runs = rb.trace("x", 10, [frozen, large, frozen, large], 64, seed=0, points=[1e12, 2e12], levels=[0.6])
    assert runs.m[:, 1] == pytest.approx(10**-0.5)
    assert (runs.sigma[:, 2] == 0.3).all()
    assert (runs.lowest[:, 2] <= runs.m[:, 1:3].min(axis=1)).all()
    assert (runs.highest[:, 2] > runs.m[:, 1:3].max(axis=1) + 0.01).mean() > 0.5
    early = runs.highest[:, 2] >= 0.6
    assert early.any()
    assert np.array_equal((runs.passage[:, 0] > 1e12) & (runs.passage[:, 0] <= 1e12 + 20), early)


def test_auto_leaps_a_stage_that_ends_at_a_correlation_although_large_steps_follow_it():
    runs = rb.trace("x", 10, [(1e12, 1e-7, 0.5, 0.9), (10, 1, 0.5), (10, 1e-7, 0.5)], 256, seed=0, points=2)
    assert np.mean(1 - runs.m[:, -1]) == pytest.approx(1e-7 * 9 / 4, rel=0.15)


def test_ctrl_c_stops_leap_before_its_block_of_runs_ends(monkeypatch):
    advance, regrets = leap.advance, queue.Queue()

    def interrupted(setup, block, *rest):
        os.kill(os.getpid(), signal.SIGINT)
        for _ in range(3000):  # only a main thread that is free to hear the signal ends this wait early
            if block.finished.all():
                break
            time.sleep(0.01)
        status = advance(setup, block, *rest)
        regrets.put(block.regret.max())
        return status

    monkeypatch.setattr(leap, "advance", interrupted)
    with pytest.raises(KeyboardInterrupt):
        rb.trace("x", 10, [(1e9, 1e-5, 0.5)], runs=32, engine="leap", threads=1)
    assert regrets.get(timeout=60) == 0
