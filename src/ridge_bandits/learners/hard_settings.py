"""The environments behind the talk's lower bounds. They know θ*; the learners in them do not."""

import math
from collections.abc import Iterator

import numpy as np

from ridge_bandits.learners.bandit import Bandit, Round
from ridge_bandits.learners.burn_in import of_actions
from ridge_bandits.learners.confidence import PROBES
from ridge_bandits.learners.protocol import Player
from ridge_bandits.learners.ucb import EluderUCB
from ridge_bandits.model import sphere
from ridge_bandits.model.arguments import Array
from ridge_bandits.model.links import Link
from ridge_bandits.model.native_link import evaluate


def adversarial_stall(bandit: Bandit, learner: EluderUCB, horizon: float, level: float = 0.5) -> float:
    """Pulls until an action beats a uniform guess, under the theorem's tie-break: a point of the confidence
    set that is orthogonal to θ*. It is infinite unless the actions go on to burn in.

    The adversary only tries uniform such points, so a better one could stall for longer.
    """

    def orthogonal_points(ucb: EluderUCB) -> Array | None:
        points = sphere.at_correlation(bandit.direction, 0.0, bandit.rng, ucb.wanted)
        return points if ucb.confidence_set().gaps(points[:PROBES]).max() <= ucb.beta else None

    stall = math.inf

    def watched() -> Iterator[Round]:
        nonlocal stall
        for t, pulls, regret, action in bandit.rounds(learner, horizon):
            if stall == math.inf and abs(action @ bandit.direction) > bandit.d**-0.5:
                stall = t
            yield t, pulls, regret, action

    learner.tie_break = orthogonal_points
    arrived = of_actions(bandit, learner, watched(), level) < math.inf
    return stall if arrived else math.inf


def oracle_stall(bandit: Bandit, learner: Player, allowance: float, proper: bool = False) -> float:
    """How long an online regression oracle can say nothing of θ* before its squared errors use up its
    allowance.

    The learner hears only predictions. An improper oracle predicts f(0); a proper one must use a unit vector.
    """
    guess = sphere.uniform(bandit.d, bandit.rng) * proper
    t, idle = 0.0, float(bandit.link(0.0))
    while True:
        action, pulls, mean = bandit.ask(learner)
        prediction = float(bandit.link(guess @ action)) if proper else idle
        error = (mean - prediction) ** 2
        if pulls * error >= allowance:
            return t + allowance / error
        t, allowance = t + pulls, allowance - pulls * error
        learner.tell(prediction)


def finite_arms_search(link: Link, d: int, count: int, rng: np.random.Generator, at_once: int = 1) -> float:
    """Pulls until the exact posterior gives θ* probability 1/2, among `count` uniform arms of which it is
    one.

    Each round pulls the `at_once` most probable arms.
    """
    arms, best = sphere.uniform(d, rng, count), rng.integers(count)
    log_posterior, t = 1e-9 * rng.random(count), 0
    while np.exp(log_posterior - log_posterior[best]).sum() > 2:
        pulled = np.argpartition(log_posterior, -at_once)[-at_once:]
        means = evaluate(link, arms[pulled] @ arms.T)  # a column per hypothesis
        rewards = means[:, best] + rng.standard_normal(at_once)
        log_posterior += rewards @ means - np.einsum("ij,ij->j", means, means) / 2
        t += at_once
    return t
