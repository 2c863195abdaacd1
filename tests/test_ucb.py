from functools import partial

import numpy as np
import pytest
from hypothesis import given, strategies as st
from plain_ucb import PlainUCB
from scipy import optimize
from test_learners import D, drive

import ridge_bandits as rb
from ridge_bandits.learners import history
from ridge_bandits.learners.audit import audited_burn_in
from ridge_bandits.learners.batching import Signal
from ridge_bandits.learners.confidence import PROBES, ConfidenceSet
from ridge_bandits.learners.hard_settings import adversarial_stall
from ridge_bandits.learners.play import games
from ridge_bandits.learners.regression import least_squares
from ridge_bandits.problem import sphere
from ridge_bandits.problem.links import as_link
from ridge_bandits.theory.talk import mean_square


@pytest.mark.parametrize(("link", "d", "width"), [("x^3", 10, 2), ("x^2", 10, 4)])
def test_burn_in_agrees_with_a_plain_ucb_that_checks_every_action(link, d, width):
    plain, ours = (
        np.median(rb.burn_in(partial(ucb, width=width), link, d, 50_000, runs, seed=0, measure="actions"))
        for ucb, runs in [(PlainUCB, 20), (rb.EluderUCB, 100)]
    )
    assert ours == pytest.approx(plain, rel=0.15)


def test_the_set_binds_when_theory_says_and_holds_theta_star_and_most_actions():
    d, width = 48, 3
    played = games(partial(rb.EluderUCB, width=width), "x^3", d, 24, seed=0)
    audits = [audited_burn_in(bandit, ucb, 1e9, 0.5) for bandit, ucb in played]
    # Two unrelated directions differ by 2μ a pull, in summed squares.
    binding = width * d / (2 * mean_square("x^3", d))
    assert np.median([audit.bound_at for audit in audits]) == pytest.approx(binding, rel=0.2)
    assert all(audit.bound_at < audit.pulls < 2 * binding for audit in audits)
    assert np.mean([audit.needed <= audit.beta for audit in audits]) > 0.9
    assert sum(audit.in_own_set for audit in audits) > 0.8 * sum(audit.checked for audit in audits) > 100


@pytest.mark.parametrize("link", ["x^3", "x^2"])
def test_theta_star_stays_in_the_set_long_after_burn_in(link):
    inside = [
        learner.gap(bandit.theta_star) <= learner.beta
        for bandit, learner in games(rb.EluderUCB, link, 10, 10, seed=0)
        for _ in bandit.rounds(learner, 1e8)
    ]
    assert np.mean(inside) > 0.95


def test_regret_after_burn_in_is_near_d_root_t():
    regret = rb.play(rb.EluderUCB, "x^3", 32, 1e12, 3, seed=0, points=2).query("t > 0")["regret"]
    assert regret.mean() < 2 * 32 * 1e6


def test_the_fit_and_the_gap_match_plain_sums():
    rng, learner = np.random.default_rng(0), rb.EluderUCB("x^3", D, seed=0, noise=1)
    actions, pulls = sphere.uniform(D, rng, 150), rng.integers(50, 500, 150)
    means, batches = actions[:, 0] ** 3 + rng.standard_normal(150) / np.sqrt(pulls), history.History(D)
    for batch in zip(actions, pulls, means, strict=True):
        batches.add(*batch)
    truth = optimize.least_squares(
        lambda v: np.sqrt(pulls) * ((actions @ v / np.linalg.norm(v)) ** 3 - means), np.eye(D)[0]
    ).x
    fit = least_squares(as_link("x^3"), batches, [np.ones(D)], settled=0.02)
    assert fit == pytest.approx(truth / np.linalg.norm(truth), abs=2e-3)

    played, other = drive(learner, 100)[: learner.fitted], sphere.uniform(D, rng)
    gaps = (played[:, :-1] @ other) ** 3 - (played[:, :-1] @ learner.estimate) ** 3
    assert learner.gap(other) == pytest.approx(played[:, -1] @ gaps**2, rel=1e-5)


def test_the_fit_beats_theta_star_while_stiff_batches_come_in():
    """A least-squares fit has a loss below that of the truth. A descent that stalls does not."""
    ((bandit, ucb),) = games(partial(rb.EluderUCB, width=2), "x^3", 128, 1, seed=0)
    excess = []
    for _ in bandit.rounds(ucb, 0.11 * 128**4):
        if ucb.lean and ucb.fitted == ucb.history.size:
            seen = ucb.history
            losses = [
                seen.pulls @ ((seen.actions @ v) ** 3 - seen.means) ** 2
                for v in (ucb.theta, bandit.theta_star)
            ]
            excess.append(losses[0] - losses[1])
    assert len(excess) > 20
    assert max(excess) < 0


@given(st.integers(0, 10**6), st.integers(3, 40), st.sampled_from(["x", "x^3", "x^2"]), st.floats(-6, 2))
def test_turned_points_are_in_the_set_and_turned_no_further_than_needed(seed, d, link, log_beta):
    rng = np.random.default_rng(seed)
    fit, points = sphere.uniform(d, rng), sphere.uniform(d, rng, PROBES)
    actions = sphere.uniform(d, rng, 20 * d).astype(np.float32)
    region = ConfidenceSet(as_link(link), actions, np.full(20 * d, 10.0), fit, 10**log_beta)
    turned = region.turn_in(points)
    assert np.linalg.norm(turned, axis=1) == pytest.approx(1)
    assert (turned @ fit >= points @ fit - 1e-12).all()
    assert region.gaps(turned).max() <= 1.01 * region.beta
    assert turned is points or region.gaps(turned).max() > 0.85 * region.beta


def test_a_signals_moments_match_their_closed_forms():
    d = 30
    assert Signal.of(as_link("x"), d) == pytest.approx((1 / d, 3 * d / (d + 2)))
    assert Signal.of(as_link("x^3"), d).variance == pytest.approx(15 / (d * (d + 2) * (d + 4)))
    assert mean_square("x^2", d) == pytest.approx(3 / (d * (d + 2)))


def test_a_link_that_rarely_pays_gets_short_batches_and_is_learnt():
    assert rb.EluderUCB("max(x - 0.7, 0)", 12, seed=0, noise=1).ask()[1] < 200
    assert np.isfinite(
        rb.burn_in(rb.EluderUCB, "max(x - 0.7, 0)", 12, 1e8, 2, seed=0, measure="actions")
    ).all()


@pytest.mark.parametrize("factory", [rb.EluderUCB, rb.LeastSquares])
def test_a_full_history_forgets_its_oldest_batches_and_goes_on_learning(factory, monkeypatch):
    monkeypatch.setattr(history, "_BYTES", 300 * (4 * D + 16))
    ((bandit, learner),) = games(factory, "x^3", D, 1, seed=0)
    sizes = [learner.history.size for _ in bandit.rounds(learner, 1e12)]
    assert len(sizes) > 450
    assert max(sizes) < 330
    assert (np.diff(learner.history.pulls) >= 0).mean() > 0.95
    assert learner.history.pulls.sum() > (1 - np.exp(-3)) * learner.pulls  # it keeps over three e-folds
    assert 1 - bandit.correlation(learner) < 1e-4


@pytest.mark.parametrize("factory", [rb.EluderUCB, rb.LeastSquares])
def test_small_signals_and_quiet_rewards_are_learnt_as_fast_as_they_allow(factory):
    tiny = rb.play(partial(factory, noise=1e-5), "1e-5*x^3", 8, 1e5, 5, seed=0, noise=1e-5, points=2)
    assert tiny.query("t > 0")["m"].min() > 0.99
    assert np.median(rb.burn_in(partial(factory, noise=0), "x^9", 60, 1e4, 7, seed=1, noise=0)) < 5 * 60
    assert np.median(rb.burn_in(partial(factory, noise=1), "x^3", 30, 1e6, 11, seed=0, noise=0.01)) < 5 * 30


def test_a_tie_break_names_one_point_or_several_and_each_is_checked():
    axes = np.eye(D)
    assert np.array_equal(
        drive(rb.EluderUCB("x", D, noise=1, tie_break=lambda ucb: 3 * axes[1]), 1)[0, :-1], axes[1]
    )
    for bandit, ucb in games(partial(rb.EluderUCB, tie_break=lambda ucb: axes), "x^3", D, 1, seed=0):
        assert max(ucb.gap(action) for *_, action in bandit.rounds(ucb, 1e5)) <= 1.01 * ucb.beta
    with pytest.raises(ValueError, match="tie_break"):
        rb.EluderUCB("x", D, noise=1, tie_break=lambda ucb: np.ones(D + 1)).ask()


def test_the_adversary_plays_orthogonal_points_of_the_set_until_none_is_left():
    d, wide = 24, partial(rb.EluderUCB, width=40)
    ((bandit, ucb),) = games(wide, "x^3", d, 1, seed=0)
    stall = adversarial_stall(bandit, ucb, 1e9)
    early = np.cumsum(ucb.history.pulls) <= stall
    assert np.abs(ucb.history.actions[early] @ bandit.theta_star).max() <= d**-0.5
    assert np.median(np.abs(ucb.history.actions[early] @ bandit.theta_star)) < 1e-6
    # In a wide set the fit to pure noise counts for little, so a uniform point's gap is about μ a pull.
    assert stall == pytest.approx(ucb.beta / mean_square("x^3", d - 1), rel=0.25)
    ((bandit, ucb),) = games(wide, "x^3", d, 1, seed=0)
    assert adversarial_stall(bandit, ucb, 1.05 * stall) == np.inf


class PlainGreedy(rb.Learner):
    """One pull at a time, and SciPy's fit to the whole history after each."""

    def __init__(self, link, d, seed):
        super().__init__(link, d, seed)
        self.actions, self.rewards = [], []

    def choose(self):
        return self.theta, 1

    def learn(self, action, pulls, reward):
        self.actions.append(action)
        self.rewards.append(reward)
        actions, rewards = np.array(self.actions), np.array(self.rewards)
        nudged = self.theta + 0.01 * self.rng.standard_normal(self.d)
        fit = optimize.least_squares(
            lambda v: (actions @ v / np.linalg.norm(v)) ** 3 - rewards, nudged, ftol=1e-3
        )
        self.theta = fit.x / np.linalg.norm(fit.x)


@pytest.mark.slow
def test_the_greedy_tie_break_burns_in_about_when_a_plain_one_does():
    plain, ours = (
        np.median(rb.burn_in(learner, "x^3", 10, 2500, runs, seed=0, measure="actions"))
        for learner, runs in [(PlainGreedy, 25), (partial(rb.EluderUCB, tie_break="greedy"), 200)]
    )
    assert 0.5 < ours / plain < 2


@pytest.mark.parametrize("link", ["x^3", "x^2"])
@pytest.mark.parametrize("tie_break", ["greedy", "sampled"])
def test_a_tie_break_that_follows_the_fit_plays_points_of_the_live_set_and_learns(link, tie_break):
    ((bandit, ucb),) = games(partial(rb.EluderUCB, tie_break=tie_break, width=1), link, 8, 1, seed=0)
    actions, pulls, gaps = np.empty((0, 8)), [], []
    for _, n, _, action in bandit.rounds(ucb, 1e6):
        gaps.append((ucb.link(actions @ action) - ucb.link(actions @ ucb.estimate)) ** 2 @ pulls)
        actions, pulls = np.vstack([actions, action]), [*pulls, n]
    assert max(gaps) <= 1.02 * ucb.beta
    assert (max(gaps) == 0) == (tie_break == "greedy")
    assert bandit.correlation(ucb) > 0.98


def test_the_sampled_fit_scatters_as_the_posterior_does():
    """On the linear link, after 10,000 pulls along each axis, a coordinate has deviation noise/100."""
    ucb = rb.EluderUCB("x", 4, seed=0, start=np.eye(4)[0], noise=2, tie_break="sampled", width=100)
    for axis in np.eye(4):
        ucb.history.add(axis, 1e4, axis[0])
    assert np.std([ucb.plan()[0, 1:] for _ in range(400)]) == pytest.approx(0.02, rel=0.1)


@pytest.mark.parametrize("tie_break", ["uniform", "greedy", "sampled"])
def test_a_named_tie_break_is_saved_without_a_pickle(tie_break, tmp_path):
    drive(learner := rb.EluderUCB("x^3", D, seed=0, noise=1, tie_break=tie_break, batch_factor=2), 40)
    learner.save(tmp_path / "ucb.npz")
    assert np.array_equal(
        drive(rb.EluderUCB.load(tmp_path / "ucb.npz", allow_pickle=False), 20), drive(learner, 20)
    )


def test_the_default_tie_break_is_uniform_and_an_unknown_one_is_refused():
    played = [
        drive(rb.EluderUCB("x^3", D, seed=0, noise=1, **given), 60) for given in ({}, {"tie_break": None})
    ]
    assert np.array_equal(*played)
    with pytest.raises(ValueError, match="'uniform', 'greedy', 'sampled'"):
        rb.EluderUCB("x^3", D, tie_break="gredy")
