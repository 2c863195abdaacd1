"""The environments behind the lower bounds, against closed forms and plain implementations."""

import math

import numpy as np
import pytest
from scipy import special, stats

import ridge_bandits as rb
from ridge_bandits.experiments.trajectory_bound.simulate import first_moment
from ridge_bandits.learners.confidence import PROBES
from ridge_bandits.learners.hard_settings import adversarial_stall, finite_arms_search, oracle_rounds
from ridge_bandits.learners.play import games
from ridge_bandits.problem import sphere


class Repeats:
    """Plays one action in batches of ten, and keeps what it hears."""

    def __init__(self, link, d, seed, start):
        self.estimate, self.heard = start, []

    def ask(self):
        return self.estimate, 10

    def tell(self, prediction):
        self.heard.append(prediction)


@pytest.mark.parametrize(
    ("link", "allowance", "heard"),
    [
        ("x", 6.25, [0, 0, 0.25, 0.5, 0.5]),  # a pull costs 0.5², so the allowance lasts 25 of them
        ("x/2 + 0.2", 1.5625, [0.2, 0.2, 0.325, 0.45, 0.45]),
        ("x^3", 0, [0.125] * 5),
        ("max(x - 0.9, 0)", 0, [0] * 5),
    ],
)
def test_the_oracle_withholds_for_exactly_its_allowance(link, allowance, heard):
    ((bandit, learner),) = games(Repeats, link, 6, 1, seed=0, m1=0.5)
    rounds = list(oracle_rounds(bandit, learner, 45, allowance))
    assert learner.heard == pytest.approx(heard)
    assert [(t, pulls) for t, pulls, *_ in rounds] == [(0, 10), (10, 10), (20, 10), (30, 10), (40, 5)]
    assert rounds[0][2] == pytest.approx(rb.Link(link)(1.0) - rb.Link(link)(0.5))


def test_until_then_the_oracle_says_the_same_whatever_the_truth():
    def estimate(seed):
        ((bandit, _),) = games(rb.LeastSquares, "x^3", 8, 1, seed=seed)
        learner = rb.LeastSquares("x^3", 8, seed=0, noise=1)
        for _ in oracle_rounds(bandit, learner, 2000, 1e9):
            pass
        return learner.estimate

    assert np.array_equal(estimate(1), estimate(2))


def searches(link, arms, noise, runs, at_once=1, horizon=math.inf):
    rng = np.random.default_rng(0)
    setting = rb.Noise(scale=noise), rng, at_once, horizon
    return np.array(
        [finite_arms_search(rb.Link(link), arms, rng.integers(len(arms)), *setting) for _ in range(runs)]
    )


def test_orthogonal_arms_without_noise_are_tried_one_by_one():
    # The search ends on pulling θ*, or when only it and one other arm are left.
    found = searches("x", np.eye(10), 1e-3, 3000)
    counts = np.bincount(np.minimum(found, 8))
    assert found.max() <= 9
    assert counts[0] == 0
    assert stats.chisquare(counts[1:], 300 * np.array([1] * 7 + [3])).pvalue > 1e-3
    assert set(searches("x", np.eye(10), 1e-3, 200, at_once=4)) == {4, 8, 12}


@pytest.mark.parametrize(("noise", "at_once"), [(0.4, 1), (1.0, 1), (1.0, 4)])
def test_the_search_has_the_law_of_plain_bayes(noise, at_once):
    rng = np.random.default_rng(1)
    arms = sphere.uniform(4, rng, 12)
    means = (arms @ arms.T) ** 3

    def plain():
        best, log_likelihood, t = rng.integers(12), 1e-9 * rng.random(12), 0
        while special.softmax(log_likelihood)[best] < 0.5:
            for row in means[log_likelihood.argsort()[-at_once:]]:
                log_likelihood -= (rng.normal(row[best], noise) - row) ** 2 / (2 * noise**2)
                t += 1
        return t

    found = searches("x^3", arms, noise, 1500, at_once)
    assert stats.ks_2samp(found, [plain() for _ in range(1500)]).pvalue > 1e-3


def test_a_search_that_outlasts_its_horizon_is_censored():
    assert np.isinf(searches("x", np.eye(50), 100, 5, horizon=20)).all()


def test_the_adversarys_stall_is_the_first_action_that_beats_a_guess():
    d, horizon = 12, 10**6
    ((bandit, ucb),) = games(rb.EluderUCB, "x^3", d, 1, seed=0)
    played, choose = [], ucb.choose

    def recorded():
        action, pulls = choose()
        played.append((ucb.pulls, abs(action @ bandit.direction)))
        return action, pulls

    ucb.choose = recorded
    stall = adversarial_stall(bandit, ucb, horizon)
    assert stall == next(t for t, correlation in played if correlation > d**-0.5)
    assert max(correlation for t, correlation in played if t < stall / 4) < 1e-6
    ((bandit, ucb),) = games(rb.EluderUCB, "x^3", d, 1, seed=0)
    assert adversarial_stall(bandit, ucb, stall + 1) == math.inf


def test_the_adversary_names_points_exactly_while_the_set_holds_them(monkeypatch):
    ((bandit, ucb),) = games(rb.EluderUCB, "x^3", 12, 1, seed=0)
    drawn, offers, draw, plan = [], [], sphere.at_correlation, ucb.plan
    monkeypatch.setattr(sphere, "at_correlation", lambda *given: drawn.append(draw(*given)) or drawn[-1])

    def watched():
        named = ucb.tie_break(ucb)
        offers.append((named is not None, all(ucb.gap(point) <= ucb.beta for point in drawn[-1][:PROBES])))
        return plan()

    ucb.plan = watched
    adversarial_stall(bandit, ucb, 10**6)
    assert set(offers) == {(True, True), (False, False)}


def test_the_reduced_first_moment_has_the_law_of_real_vectors():
    link, d, batch, rounds = rb.Link("Piecewise((x, x < 0), (x^3, True))"), 6, 5, 30
    rng = np.random.default_rng(0)
    actions = sphere.uniform(d, rng, 3000 * rounds).reshape(3000, rounds, d)
    rewards = link(actions[..., 0]) + rng.standard_normal((3000, rounds)) / batch**0.5
    estimates = (rewards[..., None] * actions).sum(axis=1)
    found = first_moment(link, d, batch, rb.Noise(), rounds, 3000, seed=1)[-1]
    assert stats.ks_2samp(found, estimates[:, 0] / np.linalg.norm(estimates, axis=1)).pvalue > 1e-3
