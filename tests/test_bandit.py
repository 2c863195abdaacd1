"""`play` and `burn_in` on a user's own bandit."""

import numpy as np
import pytest
from test_learners import D, Fixed

import ridge_bandits as rb

AXES = np.eye(D)


class OnAnAxis(rb.Bandit):
    def __init__(self, **given):
        super().__init__(**given)
        self.theta_star = AXES[0]


class Flipping(OnAnAxis):
    def pull(self, action, pulls, mean):
        self.theta_star = -self.theta_star
        return 42.0


class Penalised(OnAnAxis):
    best = 0.75

    def mean(self, action):
        return super().mean(action) - action @ action / 4


def test_its_theta_star_and_its_rewards_are_the_ones_that_count():
    built = []
    table = rb.play(
        lambda **given: built.append(Fixed(**given)) or built[-1], "x", D, 1400, bandit=Flipping, points=[700]
    )
    assert built[0].heard == [42, 42]
    assert table["m"].tolist() == [1, -1, 1]
    assert table["regret"].tolist() == [0, 700 * 0.5, 700 * 0.5 + 700 * 1.5]
    assert rb.burn_in(Fixed, "x", D, 2000, bandit=OnAnAxis, level=0.999).tolist() == [0]


def test_regret_is_against_its_own_mean_and_best():
    assert rb.play(Fixed, "x", D, 700, bandit=Penalised)["regret"].iloc[-1] == 700 * (0.75 - 0.5 + 1 / 16)

    class Forgetful(rb.Bandit):
        def mean(self, action):
            return 5.0

    with pytest.raises(ValueError, match="Forgetful overrides mean, so it must also set best"):
        rb.play(Fixed, "x", D, 700, bandit=Forgetful)


def test_a_learner_measures_the_noise_of_a_bandit_that_draws_its_own_rewards():
    class Loud(rb.Bandit):
        def pull(self, action, pulls, mean):
            return mean + 3 * self.rng.standard_normal() / pulls**0.5

    first, again = (rb.play(rb.SGD, "x^3", D, 30_000, 3, seed=0, bandit=Loud, points=2) for _ in range(2))
    assert first.query("t > 0")["m"].median() > 0.95
    assert first.equals(again)


def test_the_learner_is_told_plays_link_and_paid_by_the_bandits():
    def cubic(link, **given):
        return OnAnAxis(link="x^3", **given)

    told = []
    table = rb.play(lambda **given: told.append(given["link"]) or Fixed(**given), "x", D, 700, bandit=cubic)
    assert (told, table["regret"].iloc[-1]) == (["x"], 700 * (1 - 0.5**3))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"theta_star": AXES[0]}, r"set self\.theta_star in __init__"),
        ({"pull": lambda *_: np.nan}, r"Mine\.pull must give a finite number"),
        ({"pull": lambda *_: np.zeros(700)}, r"Mine\.pull must give a finite number"),
        ({"mean": lambda *_: 0.9, "best": 0.5}, "at most best = 0.5"),
        ({"mean": lambda *_: -0.1, "best": 0.5}, "bernoulli rewards"),
        ({"__init__": lambda *_, **given: None}, r"super\(\)"),
    ],
)
def test_a_mistake_in_a_subclass_is_named(body, message):
    with pytest.raises(ValueError, match=message):
        rb.play(Fixed, "x^2", D, 700, noise="bernoulli", bandit=type("Mine", (rb.Bandit,), body))


def test_a_mistake_in_a_bandit_is_named():
    bandit = rb.Bandit("x", D, np.random.default_rng(0))
    for given in bandit, dict:
        with pytest.raises(ValueError, match=r"bandit must be a subclass of rb\.Bandit"):
            rb.play(Fixed, "x", D, 10, bandit=given)
    with pytest.raises(ValueError, match="norm radius = 1, not 2"):
        bandit.theta_star = 2 * AXES[0]
    with pytest.raises(ValueError, match="read-only"):
        bandit.theta_star[0] = 1
