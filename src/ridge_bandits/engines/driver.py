"""Run a course on an engine: seed the runs, spread their blocks over threads, show progress."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from tqdm import tqdm

from ridge_bandits.engines import exact, full, leap
from ridge_bandits.engines.course import LANES, Block, Course, Log, begin, new_blocks
from ridge_bandits.model.arguments import Array, Unsuited, stream
from ridge_bandits.model.moments import Problem

_CHUNK = 2**22  # steps of one block between looks at Ctrl-C and the progress bar
_WORTH_A_THREAD = 2e5  # run-steps
_STATES, _OWN_STREAM = 0, 1


def run(
    course: Course,
    starts: Array,
    seed: int,
    vectors: bool,
    handover: float,
    problem: Problem | None,
    threads: int,
) -> Log:
    """Step to `handover`, on d-vectors or on m alone, then leap. Run i depends only on the seed and on i."""
    runs = len(starts)
    blocks = new_blocks(-(-runs // LANES))
    states = stream(seed, _STATES).integers(1, 2**64, (len(blocks), 2, LANES), dtype=np.uint64)
    blocks["state0"], blocks["state1"] = states[:, 0], states[:, 1]
    blocks["m"] = np.resize(starts, (len(blocks), LANES))
    log = Log(np.empty((runs, 5, len(course.grid))), np.full((runs, len(course.levels) - 1), np.inf))
    cancelled = threading.Event()
    progress = tqdm(total=runs, delay=5, leave=False, bar_format="{l_bar}{bar}| {elapsed}<{remaining}")

    def in_chunks(
        advance: Callable[[float, float], None], chunk: int, finished: np.ndarray, share: float
    ) -> None:
        for start in range(0, int(handover), chunk):
            if cancelled.is_set() or (course.stop_at_last_level and finished.all()):
                return
            stop = min(float(start + chunk), handover)
            advance(float(start), stop)
            progress.update(share * (stop - start) / handover)

    def step_vectors(block: Block, own: Log, i: int, rng: np.random.Generator) -> None:
        theta, chunk = full.start_vector(course.d, block["m"][i]), 1 + LANES * _CHUNK // (2 * course.d)
        in_chunks(
            lambda t, stop: full.advance(course, block, own, t, stop, i, rng, theta),
            chunk,
            block["finished"][i : i + 1],
            1,
        )

    def run_block(index: int) -> None:
        block, mine = blocks[index], slice(index * LANES, (index + 1) * LANES)
        own = Log(log.records[mine], log.passage[mine])
        begin(course, block, own)
        if vectors:
            for i, number in enumerate(range(runs)[mine]):
                step_vectors(block, own, i, stream(seed, _OWN_STREAM, number))
        else:
            in_chunks(
                lambda *span: exact.advance(course, block, own, *span),
                _CHUNK,
                block["finished"],
                len(own.records),
            )
        if problem is not None and not cancelled.is_set():
            if leap.advance(course, block, own, handover, problem) == leap.TOO_MANY_LEAPS:
                raise Unsuited(
                    f"engine 'leap' needs over {leap.MAX_LEAPS:,} leaps for one run, as m neither moves on "
                    "nor settles. Use a shorter horizon, or engine='exact'"
                )
            progress.update(len(own.records) * (handover == 0))
        if np.isnan(block["m"] + block["regret"])[: len(own.records)].any():
            raise ValueError("the link, or its slope, is not a number at a point that a run met")

    with progress:
        # Leap does not pause for Ctrl-C, so this thread must stay free to see it.
        if (min(threads, len(blocks)) == 1 and problem is None) or runs * course.grid[-1] < _WORTH_A_THREAD:
            for index in range(len(blocks)):
                run_block(index)
            return log
        with ThreadPoolExecutor(threads) as pool:
            try:
                list(pool.map(run_block, range(len(blocks))))
            finally:
                cancelled.set()
                blocks["finished"] = True  # which ends any leaping
    return log
