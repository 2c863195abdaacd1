"""What every job does around its work: obey its thread count, keep a log, and say why it failed."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any


@contextmanager
def job(snakemake: Any, threads: int | None = None) -> Iterator[None]:
    """Enter this before importing numba, which reads its thread count once."""
    os.environ["NUMBA_NUM_THREADS"] = str(threads or snakemake.threads)
    os.environ.setdefault("TQDM_MININTERVAL", "20")  # the bars go to the log
    import numpy  # noqa: F401
    import threadpoolctl

    # BLAS sums in an order that depends on its threads, and results must not.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threadpoolctl.threadpool_limits(1)
    path = Path(snakemake.log[0])
    with path.open("w", encoding="utf-8", buffering=1) as log, redirect_stdout(log), redirect_stderr(log):
        try:
            yield
        except Exception as error:
            traceback.print_exc(file=log)
            cause = "\n".join([f"{type(error).__name__}: {error}", *getattr(error, "__notes__", [])])
            sys.exit(f"Rule {snakemake.rule} failed. {cause}\nIts log is {path}")
