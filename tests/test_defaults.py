"""Defaults agree with each other, and the unit in which rewards are measured does not matter."""

import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import ridge_bandits as rb

LINKS = st.sampled_from(["x^3", "x^2", "x", "exp(x)"])
SCALES, OFFSETS = st.sampled_from([1e-3, 0.1, 7, 300]), st.sampled_from([0, -2, 50])


def finally_(table, column="m"):
    return table.groupby("run")[column].last().to_numpy()


def goal(kind):
    """High, as at a small d luck alone reaches 0.5. But that is all that direction search aims for."""
    return 0.5 if kind == "DirectionSearch" else 0.8


def in_another_unit(link, scale, offset):
    return f"{scale}*({link} + {offset})"


def test_a_tuned_schedule_keeps_its_promise_to_a_learner():
    schedule = rb.tune("x^3", 8, confidence=0.95, seed=0, progress=False)
    ends = finally_(rb.play(partial(rb.SGD, schedule=schedule), "x^3", 8, schedule.pulls, 300, 0, points=2))
    assert (ends >= 0.9).mean() > 0.95 - 3 * math.sqrt(0.95 * 0.05 / 300)


@pytest.mark.parametrize("factory", [rb.SGD, partial(rb.SGD, noise=None)], ids=["told", "measuring"])
def test_sgd_learns_under_loud_noise(factory):
    assert np.median(finally_(rb.play(factory, "x^3", 8, 30_000, 5, 0, noise=2, points=2))) > 0.95


@pytest.mark.parametrize(
    ("link", "draw"),
    [
        ("x^4", lambda rng, mean: rng.binomial(1, mean)),
        ("20x^2", lambda rng, mean: rng.poisson(mean)),
        ("x^2", lambda rng, mean: rng.normal(mean, mean)),
    ],
    ids=["0/1", "counts", "proportional"],
)
def test_sgd_learns_although_the_noise_is_quiet_at_its_start(link, draw):
    f, rng = rb.Link(link), np.random.default_rng(0)
    for seed in range(4):
        learner = rb.SGD(link, 8, seed=seed)
        for _ in range(20_000):
            learner.tell(draw(rng, f(learner.ask()[0][0])))
        assert abs(learner.estimate[0]) > 0.9


@pytest.mark.parametrize(
    ("name", "link"), [("lemma4.1", "x"), ("lemma4.2", "x^3"), ("lemma3.1", "x"), ("lemma3.2", "x")]
)
def test_a_lemmas_default_constants_do_as_well_under_loud_noise(name, link):
    start = 0.975 if name.startswith("lemma3") else None
    quiet, loud = (
        rb.trace(link, 16, name, 256, m1=start, noise=noise, seed=0, points=2) for noise in (1, 10)
    )
    assert np.median(1 - loud.m[:, -1]) == pytest.approx(np.median(1 - quiet.m[:, -1]), rel=0.2)


@pytest.mark.parametrize("wild", [{50}, {3, 50, 51}])
def test_outliers_among_the_first_rewards_do_not_stall_sgd(wild):
    learner, rng = rb.SGD("x^3", 6, seed=0), np.random.default_rng(0)
    for pull in range(10_000):
        reward = rng.normal(learner.ask()[0][0] ** 3, 0.3)
        learner.tell(1000 if pull in wild else reward)
    assert learner.noise_scale == pytest.approx(0.3, rel=0.3)
    assert learner.estimate[0] > 0.9


def test_play_tells_the_noise_unless_the_user_has():
    told = []

    def factory(link, d, seed, noise=None):
        told.append(noise)
        return rb.SGD(link, d, seed=seed, noise=noise)

    rb.play(factory, "x", 5, 10, noise=3)
    rb.burn_in(partial(factory, noise=0.5), "x", 5, 10, noise=3)
    assert told == [3, 0.5]


@pytest.mark.parametrize(
    "kind",
    ["SGD", "DirectionSearch", "LeastSquares", "TwoStage", "PowerMethod", "EluderUCB", "InformationDirected"],
)
def test_a_learner_that_is_not_told_the_noise_measures_it_even_across_a_save(kind, tmp_path):
    learner = getattr(rb, kind)("x^3", 6, seed=0)
    rewards = 100 + 5 * np.random.default_rng(0).standard_normal(128)
    for pull, reward in enumerate(rewards):
        assert learner.ask()[1] == 1
        learner.tell(reward)
        if pull == 50:
            learner.save(tmp_path / "learner")
            learner = rb.Learner.load(tmp_path / "learner", allow_pickle=False)
    assert learner.noise_scale == pytest.approx(rewards.std(ddof=1))


@pytest.mark.parametrize(
    "kind", ["DirectionSearch", "TwoStage", "PowerMethod", "EluderUCB", "InformationDirected"]
)
def test_measuring_the_noise_is_about_as_good_as_being_told(kind):
    told, measuring = (
        np.median(
            rb.burn_in(
                partial(getattr(rb, kind), noise=noise), "x^3", 6, 1e14, 31, 0, noise=30, level=goal(kind)
            )
        )
        for noise in (30, None)
    )
    assert told / 2 < measuring < 2 * told


@settings(max_examples=12)
@given(LINKS, SCALES, OFFSETS, st.sampled_from([0.1, 1, 10]))
def test_the_whole_procedure_learns_as_well_in_any_unit(link, scale, offset, noise):
    run = partial(rb.whole_procedure, d=16, goal="regret", learning_pulls=1e12, runs=32, seed=0, points=2)
    plain, other = run(link, noise=noise), run(in_another_unit(link, scale, offset), noise=noise * scale)
    assert np.median(finally_(plain)) > 0.999
    assert np.median(1 - finally_(other)) == pytest.approx(np.median(1 - finally_(plain)), rel=0.3)
    assert np.median(finally_(other, "regret")) == pytest.approx(
        scale * np.median(finally_(plain, "regret")), rel=0.05
    )


@settings(max_examples=25)
@given(LINKS, SCALES, OFFSETS, st.sampled_from(["adaptive", "lemma4.2", "regret", "exploration", "lemma3.1"]))
def test_a_schedule_that_the_library_chooses_learns_as_well_in_any_unit(link, scale, offset, schedule):
    run = partial(rb.trace, d=6, schedule=schedule, runs=64, m1=0.9, seed=0, horizon=30_000, points=2)
    plain, other = run(link, noise=2), run(in_another_unit(link, scale, offset), noise=2 * scale)
    assert np.median(1 - other.m[:, -1]) == pytest.approx(np.median(1 - plain.m[:, -1]), rel=0.1)


@pytest.mark.parametrize(
    "kind", ["SGD", "DirectionSearch", "TwoStage", "EluderUCB", "LeastSquares", "InformationDirected"]
)
def test_a_learner_learns_as_well_in_any_unit(kind):
    horizon = 5000 if kind == "SGD" else 1e12
    plain, other = (
        np.median(rb.burn_in(getattr(rb, kind), link, 6, horizon, 15, 0, noise=noise, level=goal(kind)))
        for link, noise in [("x^3", 1), ("40x^3 - 900", 40)]
    )
    assert plain < math.inf
    assert other == pytest.approx(plain, rel=0.3)


def test_tuning_takes_as_long_in_any_unit():
    plain, other = (
        rb.tune(link, 8, seed=0, noise=noise, progress=False).pulls
        for link, noise in [("x^3", 1), ("x^3/50 + 4", 0.02)]
    )
    assert other == pytest.approx(plain, rel=0.1)


@pytest.mark.parametrize(("link", "d"), [("min(2x, 1)", 10), ("min(x, 0.9)", 30), ("sigmoid(800x)", 20)])
def test_the_adaptive_schedule_has_sublinear_regret_where_the_link_is_flat_at_the_top(link, d):
    for horizon in 1e6, 1e9, 1e14:
        runs = rb.trace(link, d, "adaptive", 32, m1="random", horizon=horizon, seed=0, points=2)
        assert runs.regret[:, -1].mean() < d * math.sqrt(horizon)


@pytest.mark.parametrize("link", ["|x|", "x^2", "3x^3", "sign(x)|x|^1.5", "relu(x)^2"])
def test_the_power_method_learns_what_it_accepts(link):
    assert np.isfinite(rb.burn_in(rb.PowerMethod, link, 6, 1e9, 8, 0, level=0.8, max_rounds=5000)).all()


@pytest.mark.parametrize("link", ["x", "relu(x)", "relu(x)^1.5", "tanh(x)", "x^3 + 1", "-x^2"])
def test_the_power_method_refuses_what_it_cannot_learn(link):
    with pytest.raises(ValueError, match="power method needs"):
        rb.PowerMethod(link, 6)


@pytest.mark.parametrize(("link", "best"), [("-x", 1), ("x - x^2", 0.25), ("sin(3x)", 1)])
def test_regret_is_against_the_best_action(link, best):
    per_pull = best - float(rb.Link(link)(0.6))
    for engine in "full", "exact", "leap":
        runs = rb.trace(link, 5, [(100, 0, 0)], 2, m1=0.6, engine=engine, points=2)
        assert runs.regret[:, -1] == pytest.approx(100 * per_pull)
    still = partial(rb.SGD, schedule=[(1, 0, 0)])
    assert finally_(rb.play(still, link, 5, 100, m1=0.6), "regret") == pytest.approx(100 * per_pull)


def test_a_horizon_from_a_formula_is_rounded_and_a_reward_may_be_an_array():
    assert rb.simulate("x", 7, horizon=0.08 * 7**4, runs=1)["t"].max() == 192
    assert rb.play(rb.SGD, "x", 7, 0.08 * 7**4)["t"].max() == 192
    first, second = (rb.SGD("x", 5, [(9, 0.1, 0.5)], seed=0) for _ in range(2))
    for learner, reward in (first, 0.3), (second, np.array([0.3])):
        learner.ask()
        learner.tell(reward)
    assert (first.estimate == second.estimate).all()
