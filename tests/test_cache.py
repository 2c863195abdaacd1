import os
import subprocess
import sys

import pytest

from ridge_bandits._support.sources import PACKAGE

EVERY_KERNEL = """
import hashlib, numpy as np, ridge_bandits as rb
found = [rb.dissect("x^3", 21, 0.3, 0.5, 0.1, 100, 0)]
found.append(rb.tune("x^3", 7, 0.8, 0.6, 0, progress=False).columns())
for engine in ("full", "exact", "leap"):
    for d in (9, 40):
        found.append(rb.simulate("x^3", d, [(5000, 0.01, 0.5)], 8, seed=0, engine=engine))
    found.append(rb.simulate("x^3", 40, "adaptive", 8, seed=0, engine=engine, horizon=5000))
found.append(rb.simulate("x", 9, [(1e9, 0.01, 0.5)], 8, seed=0, engine="leap"))
found += [rb.play(learner, "x^3", 21, 3000, seed=0) for learner in (rb.SGD, rb.EluderUCB)]
print([hashlib.sha256(np.asarray(values).tobytes()).hexdigest()[:8] for values in found])
"""


@pytest.mark.slow
def test_results_are_the_same_bits_just_after_compiling_and_from_the_cache(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    cold, warm = (
        subprocess.check_output([sys.executable, "-c", EVERY_KERNEL], env=environment) for _ in range(2)
    )
    assert list(tmp_path.rglob("*.nbc"))
    assert cold == warm


ONE_KERNEL = "import ridge_bandits as rb; print(rb.dissect('x^3', 5, 0.3, 0.5, 0.1, 3, 0).after.tolist())"


def dissected(cache):
    return subprocess.check_output(
        [sys.executable, "-c", ONE_KERNEL], env=os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    )


def test_a_damaged_or_unwritable_cache_only_costs_time(tmp_path):
    expected = dissected(tmp_path / "cache")
    for kind in "nbc", "nbi":
        files = list(tmp_path.rglob(f"*.{kind}"))
        assert files
        for file in files:
            file.write_bytes(file.read_bytes()[:40])
        assert dissected(tmp_path / "cache") == expected
        assert all(file.stat().st_size > 40 for file in tmp_path.rglob("*.nbi"))

    (tmp_path / "a file").touch()  # under which not even root can make a folder
    assert dissected(tmp_path / "a file" / "cache") == expected
    assert not list(PACKAGE.rglob("*.nbi"))
