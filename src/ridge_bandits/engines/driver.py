"""Run a request on the engines: seed the runs, spread their blocks over threads, show progress."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from tqdm import tqdm

from ridge_bandits._compiler.links import address
from ridge_bandits._compiler.rewards import Rewards
from ridge_bandits._support import Unsuited, stream
from ridge_bandits.engines import exact, full, leap
from ridge_bandits.engines.bookkeeping import LANES, RECORD, Log, RunBlock, Setup, begin, new_blocks
from ridge_bandits.engines.request import Request, Trace
from ridge_bandits.sgd.moments import problem
from ridge_bandits.sgd.stages import Stages

_CHUNK = 2**22  # steps of one block between looks at Ctrl-C and the progress bar
_WORTH_A_THREAD = 2e5  # run-steps
_STATES, _OWN_STREAM = 0, 1
_BAR = "{l_bar}{bar}| {elapsed}<{remaining}"


def _setup(request: Request, stages: Stages) -> Setup:
    return Setup(
        d=request.d,
        f=address(request.link.expression),
        df=address(request.link.slope_expression) if request.isotropic else 0,
        top=request.link.top,
        even=request.link.even,
        rewards=Rewards.of(request.noise),
        stages=stages,
        adaptive=request.schedule is None,
        isotropic=request.isotropic,
        regret_at_estimate=request.at_estimate,
        ends_with_stages=request.schedule is not None and not request.schedule.watches_m,
        levels=np.append(np.sort(request.levels), math.inf),
        stop_at_last_level=request.stop_at_last_level,
        grid=request.grid,
    )


def _seeded_blocks(request: Request) -> np.ndarray:
    """Run i depends only on the seed and on i."""
    blocks = new_blocks(math.ceil(request.runs / LANES))
    states = stream(request.seed, _STATES).integers(1, 2**64, (len(blocks), 2, LANES), dtype=np.uint64)
    blocks["state0"], blocks["state1"] = states[:, 0], states[:, 1]
    blocks["m"] = np.resize(request.starts, (len(blocks), LANES))
    return blocks


class Driver:
    """It steps to `handover`, on d-vectors or on m alone, and leaps from there."""

    def __init__(self, request: Request, stages: Stages, handover: float) -> None:
        self.request = request
        self.handover = handover
        self.setup = _setup(request, stages)
        self.problem = (
            problem(request.link, request.d, request.noise) if handover < request.grid[-1] else None
        )
        self.blocks = _seeded_blocks(request)
        self.records = np.empty((request.runs, len(request.grid)), RECORD)
        self.passage = np.full((request.runs, len(request.levels)), math.inf)
        self.cancelled = False
        self.progress = tqdm(total=request.runs, delay=5, leave=False, bar_format=_BAR)

    def _in_chunks(self, advance: Callable[[float, float], None], chunk: int, finished: np.ndarray) -> None:
        for start in range(0, int(self.handover), chunk):
            if self.cancelled or (self.setup.stop_at_last_level and finished.all()):
                return
            stop = min(float(start + chunk), self.handover)
            advance(float(start), stop)
            self.progress.update(len(finished) * (stop - start) / self.handover)

    def _step(self, block: RunBlock, log: Log, first_run: int) -> None:
        if self.request.engine != "full":
            advance = partial(exact.advance, self.setup, block, log)
            return self._in_chunks(advance, _CHUNK, block.finished[: len(log.records)])
        for i in range(len(log.records)):
            rng = stream(self.request.seed, _OWN_STREAM, first_run + i)
            theta = full.start_vector(self.setup.d, block.m[i])
            advance = partial(full.advance, self.setup, block, log, i, rng, theta)
            self._in_chunks(advance, 1 + LANES * _CHUNK // (2 * self.setup.d), block.finished[i : i + 1])

    def _run_block(self, block: RunBlock, first_run: int) -> None:
        log = Log(self.records[first_run:][:LANES], self.passage[first_run:][:LANES])
        begin(self.setup, block, log)
        self._step(block, log, first_run)
        if self.problem is not None and not self.cancelled:
            if not leap.advance(self.setup, block, log, self.handover, self.problem):
                raise Unsuited(
                    f"engine 'leap' needs over {leap.MAX_LEAPS:,} leaps for one run, as m neither moves on "
                    "nor settles. Use a shorter horizon, or engine='exact'"
                )
            self.progress.update(len(log.records) * (self.handover == 0))
        if np.isnan(block.m + block.regret)[: len(log.records)].any():
            raise ValueError("the link, or its slope, is not a number at a point that a run met")

    def _run_blocks(self) -> None:
        first_runs = range(0, self.request.runs, LANES)
        # Leap does not pause for Ctrl-C, so this thread must stay free to see it.
        alone = min(self.request.threads, len(self.blocks)) == 1 and self.problem is None
        quick = self.request.runs * self.request.grid[-1] < _WORTH_A_THREAD
        with self.progress, ThreadPoolExecutor(self.request.threads) as pool:
            try:
                list((map if alone or quick else pool.map)(self._run_block, self.blocks, first_runs))
            finally:
                self.cancelled = True
                self.blocks["finished"] = True  # which ends any leaping

    def run(self) -> Trace:
        self._run_blocks()
        link = self.request.link
        self.records["regret"] += (link.best() - link.top) * self.setup.grid  # engines count against f(1)
        stepper = "full" if self.request.engine == "full" else "exact"
        engine = "+".join([stepper] * (self.handover > 0) + ["leap"] * (self.problem is not None))
        as_asked = np.argsort(np.argsort(self.request.levels))
        return Trace.of(self.setup.grid, self.records, self.passage[:, as_asked], engine)
