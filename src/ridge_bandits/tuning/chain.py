"""The Fokker-Planck equation of the angle, as a birth-and-death chain on a grid."""

import math

import numpy as np

from ridge_bandits._compiler.decorators import kernel
from ridge_bandits._support import Array
from ridge_bandits.problem import sphere
from ridge_bandits.problem.links import Link
from ridge_bandits.problem.noise import Noise
from ridge_bandits.sgd.moments import Problem, drift_and_variance, moments, problem, workspace

_SPACING = 0.04  # of the local scale
_SUBSTEPS = 32


@kernel
def _evolve(
    p: Problem, angles: Array, pulls: float, k: float, sigma: float, value: float, start: Array, forward: bool
) -> Array:
    n = len(angles)
    work = workspace(p)
    dt = pulls / _SUBSTEPS
    up, down = np.zeros(n + 1), np.zeros(n + 1)  # rates times dt; the spare 0 at the end serves both edges
    for i in range(n):
        below, above = abs(angles[i] - angles[abs(i - 1)]), abs(angles[min(i + 1, 2 * n - 3 - i)] - angles[i])
        drift, variance = drift_and_variance(moments(p, angles[i], sigma, value, work), angles[i], k)
        transport = abs(drift) * max(below, above) + 1e-300
        spread = transport / math.tanh(transport / variance)  # exponential fitting keeps both rates positive
        up[i] = dt * (spread + drift * below) / (above * (below + above)) * (i < n - 1)
        down[i] = dt * (spread - drift * above) / (below * (below + above)) * (i > 0)
    # Implicit Euler steps by Thomas's algorithm. `kept` finds each pivot without a subtraction.
    pivot = np.ones(n + 1)
    kept = 1.0
    for i in range(n):
        kept = 1 + down[i] * kept * pivot[i - 1]
        pivot[i] = 1 / (kept + up[i])
    x = np.append(start, 0.0)
    for _ in range(_SUBSTEPS):
        for i in range(n):
            x[i] += (up[i - 1] if forward else down[i]) * pivot[i - 1] * x[i - 1]
        for i in range(n - 1, -1, -1):
            x[i] = (x[i] + (down[i + 1] if forward else up[i]) * x[i + 1]) * pivot[i]
    return x[:n]


class Chain:
    """`start` is the law of the first angle, and `missed` marks the angles at which the target is not met."""

    def __init__(self, link: Link, d: int, noise: Noise, m1: float | None, target: float) -> None:
        """`m1` is None for a uniform start."""
        self.link = link
        self.problem = problem(link, d, noise)
        goal = math.acos(target)
        blur = 1 / math.sqrt(d)
        farthest = math.pi / 2 if link.even else math.acos(max(min(m1 or 0, 0) - 6 * blur, -0.995))

        def edges_until(end: float) -> list[float]:
            edges = [goal]
            while (edges[-1] - end) * (goal - end) > 0:
                scale = min(edges[-1], math.pi - edges[-1], max(abs(math.cos(edges[-1])), blur))
                edges.append(edges[-1] + math.copysign(_SPACING * scale, end - goal))
            return edges

        edges = np.unique(edges_until(goal / 6) + edges_until(farthest))
        self.angles = (edges[1:] + edges[:-1]) / 2
        self.missed = (self.angles > goal).astype(float)
        if m1 is None:
            above = sphere.tail(d, np.cos(edges))
            self.start = np.diff(np.append(0, above[1:])) / above[-1]
        else:
            self.start = np.zeros(len(self.angles))
            self.start[np.abs(self.angles - math.acos(link.score(m1))).argmin()] = 1

    def evolve(self, vector: Array, pulls: float, k: float, tilt: float, *, forward: bool) -> Array:
        """A law, forward through one stage; or a function of the final angle, backward."""
        sigma, value = math.sin(tilt), float(self.link(math.cos(tilt)))
        return _evolve(self.problem, self.angles, pulls, k, sigma, value, vector, forward)
