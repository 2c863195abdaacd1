"""Run an experiment's points, or one shard of them, into a result file."""

import sys
import time
from collections.abc import Iterable
from typing import Any

import pandas as pd

from ridge_bandits.pipeline.catalogue import module
from ridge_bandits.pipeline.storage import describe_results, read_results, write_results

_REPORT_EVERY = 30  # seconds


def simulate(name: str, block: dict[str, Any], seed: int, path: str, shard: int = 0, shards: int = 1) -> None:
    settings = module(name).Settings(**block)
    mine = list(enumerate(module(name, "simulate").plan(settings)))[shard::shards]
    tables: list[tuple[str, pd.DataFrame]] = []
    part = f", part {shard + 1} of {shards}" * (shards > 1)
    reported = time.perf_counter()
    for index, point in mine:
        started = time.perf_counter()
        try:
            tables.append((point.part, point.run(name, settings, seed).assign(point=index)))
        except Exception as error:
            error.add_note(f"At the point {point.part} {point.labels}")
            raise
        print(f"{time.perf_counter() - started:8.2f} s  {point.part} {point.labels}")
        if time.perf_counter() > reported + _REPORT_EVERY:  # whole lines, as several jobs share the terminal
            print(f"  {name}{part}: {len(tables)} of {len(mine)} points", file=sys.__stderr__)
            reported = time.perf_counter()
    write_results(path, tables, {"experiment": name, "seed": seed, "parameters": block})


def gather(shards: Iterable[str], path: str) -> None:
    shards = list(shards)
    about = {key: describe_results(shards[0])[key] for key in ("experiment", "seed", "parameters")}
    write_results(path, [part for shard in shards for part in read_results(shard).items()], about)
