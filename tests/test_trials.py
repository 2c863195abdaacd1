"""Several actions outstanding at once."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import ridge_bandits as rb
from ridge_bandits.rules.variants import Momentum

D = 6
BUILT_IN = [partial(rb.SGD, None), partial(rb.SGD, "x"), partial(rb.SGD, "x", schedule=[(1, 0.02, 0.6)])]
every_kind = pytest.mark.parametrize("build", [*BUILT_IN, Momentum(1).learner])


def reward(action, rng):
    return action[0] + 0.5 * rng.standard_normal()


@every_kind
def test_one_trial_at_a_time_is_plain_ask_and_tell(build):
    plain, by_trial, rng = build(d=D, seed=0), build(d=D, seed=0), np.random.default_rng(0)
    for _ in range(400):
        (trial,) = by_trial.ask_trials(1)
        assert trial.action == pytest.approx(plain.ask()[0], abs=1e-9)
        paid = reward(trial.action, rng)
        plain.tell(paid)
        by_trial.tell(paid, trial)


@every_kind
@pytest.mark.parametrize("batch", [32, 200])
def test_it_learns_from_shuffled_batches_of_which_a_third_are_never_told(build, batch):
    learner, rng = build(d=D, seed=0), np.random.default_rng(0)
    for _ in range(6000 // batch):
        trials = learner.ask_trials(batch)
        for i in rng.permutation(batch)[batch // 3 :]:
            learner.tell(reward(trials[i].action, rng), trials[i].id)
    assert learner.estimate[0] > 0.9
    assert learner.pulls + len(learner.outstanding) == 6000 // batch * batch


def test_a_late_z_is_projected_off_the_present_first_vector():
    class Records(rb.Rule):
        scalars = ("overlap", "length")

        def act(self, s, z):
            return z

        def learn(self, s, z, reward):
            s.overlap, s.length = z @ s.theta, z @ z
            s.theta = s.theta + z

    learner = Records().learner(D, seed=0)
    learner.ask()
    for trial in [*learner.ask_trials(3), None]:
        learner.tell(0, trial)
        assert (learner.state.overlap, learner.state.length) == pytest.approx((0, 1))


@pytest.mark.parametrize("build", BUILT_IN)
@settings(max_examples=15)
@given(moves=st.lists(st.sampled_from(["ask", "tell", "trials", "oldest", "newest", "drop"]), max_size=25))
def test_saving_at_any_moment_changes_nothing(build, moves, tmp_path_factory):
    file = tmp_path_factory.mktemp("trials") / "learner"

    def play(resume):
        learner, rng, asked = build(d=D, seed=0), np.random.default_rng(0), None
        for _ in range(125):  # up to the end of measuring the noise
            learner.tell(reward(learner.ask()[0], rng))
        for move in moves:
            if resume:
                learner.save(file)
                learner = rb.SGD.load(file, allow_pickle=False)
            if move == "ask":
                assert asked is None or np.array_equal(asked, learner.ask()[0])
                asked = learner.ask()[0]
            elif move == "tell" and asked is not None:
                asked = learner.tell(reward(asked, rng))
            elif move == "trials":
                learner.ask_trials(3)
            elif move == "drop" and learner.outstanding:
                learner.drop(learner.outstanding[0])
            elif move in ("oldest", "newest") and learner.outstanding:
                trial = learner.outstanding[0 if move == "oldest" else -1]
                learner.tell(reward(trial.action, rng), trial)
        return learner.pulls, learner.ask()[0].tolist(), [trial.id for trial in learner.outstanding]

    assert play(resume=True) == play(resume=False)


@every_kind
def test_a_mistake_is_named_and_loses_nothing(build):
    learner = build(d=D, seed=0)
    told, kept = learner.ask_trials(2)
    learner.tell(1, told)
    for arguments, cause in [
        ((1, told), "already been told"),
        ((1, 3), "has not asked"),
        ((1,), "which trial"),
        ((1, kept.action), "or its id"),
        ((1, build(d=D, seed=1).ask_trials(2)[1]), "another action"),
        ((np.nan, kept), "finite"),
        ((kept, 1), "finite"),
    ]:
        with pytest.raises(ValueError, match=cause):
            learner.tell(*arguments)
    assert (learner.pulls, [trial.id for trial in learner.outstanding]) == (1, [kept.id])
