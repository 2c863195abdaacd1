"""A schedule whose large steps lie between long stretches of small ones, run piece by piece.

One simulation can hand over from stepping to leaping only once.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ridge_bandits.engines.outcome import Trace
from ridge_bandits.model.arguments import Array, stream
from ridge_bandits.model.schedules import Schedule

_PIECES_STREAM = 4
Runner = Callable[[Schedule, Array, Array, int], Trace]  # of a piece, its starts, its times and its seed


def chained(run: Runner, schedule: Schedule, cuts: list[int], starts: Array, grid: Array, seed: int) -> Trace:
    """`cuts` are the stages at which a new piece begins."""
    pieces = [schedule[first:last] for first, last in pairwise([0, *cuts, len(schedule)])]
    ends = np.cumsum([piece.pulls for piece in pieces])
    owners = np.searchsorted(ends, grid)
    owners[-1] = len(pieces) - 1  # a short last piece may vanish in the rounding of `ends`
    seeds = stream(seed, _PIECES_STREAM).integers(2**63, size=len(pieces))

    records: dict[str, list[Array]] = {name: [] for name in ("m", "regret", "lowest", "highest", "sigma")}
    regret, lowest, highest = np.zeros(len(starts)), np.ones(len(starts)), -np.ones(len(starts))
    passages, engines = [], []
    for index, (piece, began) in enumerate(zip(pieces, [0, *ends], strict=False)):
        times = np.where(grid == grid[-1], piece.pulls, np.clip(grid - began, 0, piece.pulls))[
            owners == index
        ]
        found = run(piece, starts, times, int(seeds[index]))
        for point, t in enumerate(found.t):
            lowest, highest = (
                np.minimum(lowest, found.lowest[:, point]),
                np.maximum(highest, found.highest[:, point]),
            )
            for _ in range(np.count_nonzero(times == t)):
                now = found.m[:, point]
                state = now, regret + found.regret[:, point], lowest, highest, found.sigma[:, point]
                for column, values in zip(records.values(), state, strict=True):
                    column.append(values)
                lowest = highest = now
        starts, regret = found.m[:, -1], regret + found.regret[:, -1]
        passages.append(began + found.passage)
        engines += found.engine.split("+")
    columns = {name: np.transpose(values) for name, values in records.items()}
    return Trace(grid, **columns, passage=np.min(passages, axis=0), engine="+".join(sorted(set(engines))))
