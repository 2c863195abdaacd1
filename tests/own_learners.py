"""What a user might write. Files in stored/ name this module, so its names must stay."""

import numpy as np

import ridge_bandits as rb


class Axes(rb.Learner):
    def __init__(self, link, d, seed=None):
        super().__init__(link, d, seed)
        self.heard = {}

    def choose(self):
        return np.eye(self.d)[int(self.pulls) % self.d], 1

    def learn(self, action, pulls, mean_reward):
        self.heard[self.pulls] = mean_reward


class CountingUCB(rb.EluderUCB):
    tells = 0

    def learn(self, action, pulls, mean_reward):
        self.tells += 1
        super().learn(action, pulls, mean_reward)


def greedy(learner):
    return learner.estimate


class Restoring(rb.SGD):
    def __setstate__(self, state):
        self.__dict__.update(state)


class Slotted(rb.SGD):
    __slots__ = ("shared",)
