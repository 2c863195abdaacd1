"""What one would write without this project, for x³. They share no code with it."""

import numba
import numpy as np


@numba.njit
def plain_loop(d: int, runs: int, steps: int, eta: float, sigma: float, rng: np.random.Generator) -> float:
    """A compiled loop on d-vectors, with θ* the first axis. Returns the mean final correlation."""
    c, total, z = np.sqrt(1 - sigma**2), 0.0, np.empty(d)
    for _ in range(runs):
        theta = np.full(d, d**-0.5)
        for _ in range(steps):
            overlap = length = 0.0
            for j in range(d):
                z[j] = rng.standard_normal()
                overlap += z[j] * theta[j]
            for j in range(d):
                z[j] -= overlap * theta[j]
                length += z[j] ** 2
            scale = sigma / np.sqrt(length)
            reward = (c * theta[0] + scale * z[0]) ** 3 + rng.standard_normal()
            g = eta * (reward - c**3) * 3 * c**2
            shrink = 1 / np.sqrt(1 + (g * sigma) ** 2)
            for j in range(d):
                theta[j] = (theta[j] + g * scale * z[j]) * shrink
        total += theta[0]
    return total / runs


def batched_numpy(d: int, runs: int, steps: int, eta: float, sigma: float, rng: np.random.Generator) -> float:
    c, theta = np.sqrt(1 - sigma**2), np.full((runs, d), d**-0.5)
    for _ in range(steps):
        z = rng.standard_normal((runs, d))
        z -= (z * theta).sum(axis=1, keepdims=True) * theta
        z *= sigma / np.linalg.norm(z, axis=1, keepdims=True)
        reward = (c * theta[:, 0] + z[:, 0]) ** 3 + rng.standard_normal(runs)
        theta += (eta * (reward - c**3) * 3 * c**2)[:, None] * z
        theta /= np.linalg.norm(theta, axis=1, keepdims=True)
    return float(theta[:, 0].mean())


def numpy_ucb(d: int, horizon: int, rng: np.random.Generator) -> float:
    """Eluder-UCB with the neutral tie-break, in NumPy. Returns the fit's final correlation."""
    actions, pulls, means = np.empty((horizon // 8, d)), np.empty(horizon // 8), np.empty(horizon // 8)
    fit, predicted, n, t, next_refit = np.eye(d)[1], np.empty(horizon // 8), 0, 0, 1.0

    def unit(v: np.ndarray) -> np.ndarray:
        return v / np.linalg.norm(v, axis=0)

    while t < horizon:
        action = unit(rng.standard_normal(d))
        while (gap := pulls[:n] @ ((x := actions[:n] @ action) * x * x - predicted[:n]) ** 2) > 4 * d:
            action = unit(action + 0.1 * fit)
        batch = 1 + int(min((4 * d - gap) / (1 - (fit @ action) ** 3 + 1e-9) ** 2, max(next_refit - t, 0)))
        actions[n], pulls[n], predicted[n] = action, batch, (fit @ action) ** 3
        means[n] = action[0] ** 3 + rng.standard_normal() / np.sqrt(batch)
        n, t = n + 1, t + batch
        if t >= next_refit:
            starts = unit(np.column_stack([fit, rng.standard_normal((d, 3))]))
            for step in np.geomspace(0.5, 0.01, 30):
                x = actions[:n] @ starts
                residual = means[:n, None] - x * x * x
                descent = actions[:n].T @ (pulls[:n, None] * residual * x * x)
                starts = unit(
                    starts + step * unit(descent - (descent * starts).sum(axis=0) * starts + 1e-300)
                )
            fit, next_refit = starts[:, (pulls[:n] @ residual**2).argmin()], 1.05 * t
            predicted[:n] = (actions[:n] @ fit) ** 3
    return float(fit[0])
