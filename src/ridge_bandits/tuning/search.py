"""The shortest schedule whose chance of missing the target, on the chain, is small enough."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy import optimize
from scipy.special import expit, logit

from ridge_bandits._support import Array, Unsuited
from ridge_bandits.sgd.adaptive import angle_of, climbing
from ridge_bandits.sgd.moments import moments_over
from ridge_bandits.sgd.schedules import Schedule
from ridge_bandits.tuning.chain import Chain

_TILTS = np.linspace(0.03, math.acos(0.05), 64)  # σ = sin(tilt)
_NUDGE = 1e-5
_ITERATIONS = 150
_LOG_STEPS, _LOG_K = 0, 1  # columns of a plan


class Search:
    """A plan has a row per stage: log steps, log |k| and the tilt, where k = η σ f'(c)."""

    def __init__(self, chain: Chain, m1: float, target: float) -> None:
        """Start from stages that each climb as fast as they can at one m on the way."""
        self.chain = chain
        link = chain.link
        span = logit(min(m1, target / 1.2)), logit(target) + 0.5
        stages = min(max(10, math.ceil(2 * (span[1] - span[0]))), 24)
        levels = np.linspace(*span, stages)[:, None]
        step = moments_over(link, chain.problem, angle_of(levels), np.sin(_TILTS))
        slopes = link.derivative(np.cos(_TILTS))
        k, time = climbing(step, levels)
        time[~((k * slopes > 0) & (time < 1e150))] = math.inf
        if (stuck := np.isinf(time).all(axis=1)).any():
            raise Unsuited(
                f"target {target:g} is out of reach: at m = {expit(levels[stuck.argmax(), 0]):.3g}, link "
                f"{link.text!r} gives SGD no upward drift for any σ. It is flat there, or not monotone"
            )
        best = np.arange(stages), time.argmin(axis=1)
        steps = 1 + time[best] * (span[1] - span[0]) / stages
        self.plan = np.column_stack([np.log(steps), np.log(abs(k[best]) / 1.5), _TILTS[best[1]]])
        self._signs = np.sign(k[best])
        self._tilt_ranges = [self._stretch_around(index, slopes * slopes[index] > 0) for index in best[1]]

    @staticmethod
    def _stretch_around(index: int, usable: np.ndarray) -> tuple[float, float]:
        """A stage's σ may move only as far as f'(c) keeps its sign."""
        run = np.cumsum(~usable)
        tilts = _TILTS[usable & (run == run[index])]
        return tilts[0], tilts[-1]

    def _evolve(self, vector: Array, index: int, stage: Array, forward: bool = True) -> Array:
        log_steps, log_k, tilt = stage
        k = self._signs[index] * math.exp(log_k)
        return self.chain.evolve(vector, math.exp(log_steps), k, tilt, forward=forward)

    def _laws(self, plan: Array) -> list[Array]:
        laws = [self.chain.start]
        for index, stage in enumerate(plan):
            laws.append(self._evolve(laws[-1], index, stage))
        return laws

    def miss(self, plan: Array) -> float:
        return float(np.clip(self._laws(plan)[-1] @ self.chain.missed, 1e-100, 1 - 1e-12))

    def _miss_gradient(self, plan: Array) -> Array:
        """Each difference redoes only one stage, between the law before it and the outlook after it."""
        laws = self._laws(plan)
        outlook = self.chain.missed
        gradient = np.empty_like(plan)
        for index in reversed(range(len(plan))):
            nudged = [self._evolve(laws[index], index, stage) for stage in plan[index] + _NUDGE * np.eye(3)]
            gradient[index] = (nudged - laws[index + 1]) @ outlook / _NUDGE
            outlook = self._evolve(outlook, index, plan[index], forward=False)
        return gradient

    def _make_feasible(self, allowed_miss: float, largest_k: float) -> None:
        self.plan[:, _LOG_K] = np.minimum(self.plan[:, _LOG_K], math.log(largest_k))
        for _ in range(80):
            if self.miss(self.plan) <= allowed_miss:
                return
            self.plan += [0.3, -0.1, 0]
        raise Unsuited(
            f"confidence {1 - allowed_miss:.4g} is out of reach: even a very long schedule succeeds in only "
            f"{1 - self.miss(self.plan):.1%} of runs, as link {self.chain.link.text!r} traps the rest"
        )

    def shorten(self, allowed_miss: float, largest_k: float, tick: Callable[[], object]) -> None:
        self._make_feasible(allowed_miss, largest_k)
        shape = self.plan.shape

        @lru_cache(maxsize=1)
        def miss(plan: bytes) -> float:
            return self.miss(np.frombuffer(plan).reshape(shape))

        def log_length(x: Array) -> tuple[float, Array]:
            steps = np.exp(x.reshape(shape)) * [1, 0, 0]
            return math.log(steps.sum()), steps.ravel() / steps.sum()

        def slack(x: Array) -> float:
            return logit(allowed_miss) - logit(miss(x.tobytes()))

        def slack_gradient(x: Array) -> Array:
            chance = miss(x.tobytes())
            return self._miss_gradient(x.reshape(shape)).ravel() / (chance * (chance - 1))

        bounds = []
        for (log_steps, log_k, _), tilts in zip(self.plan, self._tilt_ranges, strict=True):
            log_ks = log_k - 4, min(log_k + 4, math.log(largest_k))
            bounds += [(max(log_steps - 8, 0), log_steps + 4), log_ks, tilts]

        def keep(x: Array) -> None:
            tick()
            if miss(x.tobytes()) <= 1.02 * allowed_miss and log_length(x)[0] < log_length(self.plan)[0]:
                self.plan = x.reshape(shape).copy()

        constraint = {"type": "ineq", "fun": slack, "jac": slack_gradient}
        options = dict(bounds=bounds, constraints=constraint, options={"maxiter": _ITERATIONS, "ftol": 1e-5})
        optimize.minimize(log_length, self.plan.ravel(), jac=True, method="SLSQP", callback=keep, **options)

    @property
    def largest_k(self) -> float:
        return math.exp(self.plan[:, _LOG_K].max())

    def leaps_per_run(self, residual: float) -> float:
        """Roughly: the leap engine takes 50 each time that the steps have moved θ by a radian."""
        return 50 * residual**2 * float(np.exp(self.plan[:, _LOG_STEPS] + 2 * self.plan[:, _LOG_K]).sum())

    def schedule(self) -> Schedule:
        log_steps, log_k, tilt = self.plan.T
        eta = np.exp(log_k) / np.abs(np.sin(tilt) * self.chain.link.derivative(np.cos(tilt)))
        return Schedule.from_arrays(np.exp(log_steps), eta, np.sin(tilt))
