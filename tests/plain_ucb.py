"""Eluder-UCB as the talk states it, sharing no code with the library's. For x^p, at small d."""

import numpy as np


class PlainUCB:
    """Each pull has an action of its own, checked against every earlier pull. It refits every 2%."""

    def __init__(self, link, d, seed, width):
        self.p, self.beta, self.rng = int(link[-1]), width * d, np.random.default_rng(seed)
        self.estimate = self.unit(self.rng.standard_normal(d))
        self.actions, self.rewards = np.empty((100_000, d)), np.empty(100_000)
        self.t = self.fitted_at = 0

    @staticmethod
    def unit(v):
        return v / np.linalg.norm(v, axis=0)

    def f(self, x):
        return x * x * x if self.p == 3 else x * x

    def ask(self):
        past, point = self.actions[: self.t], self.unit(self.rng.standard_normal(len(self.estimate)))
        if self.p == 2 and point @ self.estimate < 0:
            point = -point
        predicted = self.f(past @ self.estimate)
        while (miss := self.f(past @ point) - predicted) @ miss > self.beta:
            point = self.unit(point + 0.05 * self.estimate)
        self.actions[self.t] = point
        return point, 1

    def tell(self, reward):
        self.rewards[self.t] = reward
        self.t += 1
        if self.t >= 1.02 * self.fitted_at:
            self.fitted_at = self.t
            self.refit(self.actions[: self.t], self.rewards[: self.t, None])

    def refit(self, past, rewards):
        fits = self.unit(np.column_stack([self.estimate, self.rng.standard_normal((len(self.estimate), 2))]))
        for step in np.geomspace(0.4, 0.005, 25):
            x = past @ fits
            descent = past.T @ ((rewards - self.f(x)) * x ** (self.p - 1))
            fits = self.unit(fits + step * self.unit(descent - (descent * fits).sum(axis=0) * fits + 1e-100))
        self.estimate = fits[:, ((rewards - self.f(past @ fits)) ** 2).sum(axis=0).argmin()]
