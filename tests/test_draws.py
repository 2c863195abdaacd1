"""The hand-written math and samplers, against NumPy and scipy.stats."""

import numba
import numpy as np
import pytest
from scipy import stats

from ridge_bandits._compiler import vector_math
from ridge_bandits.engines import draws
from ridge_bandits.engines.bookkeeping import BATCH, LANES, new_blocks

COUNT = 2**22


@pytest.mark.parametrize(
    ("ours", "truth", "x", "relative", "absolute"),
    [
        (vector_math.log32, np.log, np.geomspace(2.0**-33, 1, 9999, dtype=np.float32), 4e-7, 0),
        (vector_math.expm1_32, np.expm1, -np.geomspace(1e-20, 1e4, 9999, dtype=np.float32), 4e-7, 0),
        (vector_math.sin32, np.sin, np.linspace(-np.pi / 2, np.pi / 2, 9999, dtype=np.float32), 4e-7, 0),
        (vector_math.log, np.log, np.geomspace(1e-300, 1e300, 9999), 1e-15, 0),
        (vector_math.exp, np.exp, np.linspace(-700, 700, 9999), 1e-13, 0),
        (vector_math.tanh, np.tanh, np.linspace(-500, 500, 99999), 0, 1e-15),
        (vector_math.cos, np.cos, np.linspace(-50, 50, 9999), 0, 1e-14),
    ],
)
def test_vector_math(ours, truth, x, relative, absolute):
    found = numba.njit(lambda values: [ours(value) for value in values])(x)
    np.testing.assert_allclose(found, truth(x.astype(float)), rtol=relative, atol=absolute)


@numba.njit
def _fill(block, is_noise, parameter, out):
    for batch in out:
        if is_noise:
            draws.noise(block, parameter, batch)
        else:
            draws.coordinates(block, parameter, batch)


def sample(is_noise, parameter):
    blocks, out = new_blocks(1), np.empty((COUNT // (BATCH * LANES), BATCH * LANES), np.float32)
    blocks["state0"], blocks["state1"] = np.random.default_rng(0).integers(
        1, 2**64, (2, LANES), dtype=np.uint64
    )
    _fill(blocks[0], is_noise, parameter, out)
    return out.ravel().astype(float)


def assert_has_law(values, law):
    edges = law.ppf(
        [0, 1e-5, 1e-4, 1e-3, 0.01, *np.linspace(0.05, 0.95, 19), 0.99, 0.999, 1 - 1e-4, 1 - 1e-5, 1]
    )
    cells = np.searchsorted(edges[1:-1], values)
    assert stats.chisquare(np.bincount(cells), len(values) * np.diff(law.cdf(edges))).pvalue > 1e-3
    for lag in (1, LANES):  # between runs, and between steps
        assert abs(np.corrcoef(values[lag:], values[:-lag])[0, 1]) < 4 / np.sqrt(len(values))


@pytest.mark.parametrize("d", [3, 4, 19, 1000, 2**30])
def test_coordinates_have_the_spheres_law_tails_included(d):
    assert_has_law(sample(False, d), stats.beta((d - 1) / 2, (d - 1) / 2, loc=-1, scale=2))


def test_a_coordinate_of_the_circle_is_the_sine_of_a_uniform_angle():
    assert (
        stats.kstest(np.arcsin(sample(False, 2).clip(-1, 1)), stats.uniform(-np.pi / 2, np.pi).cdf).pvalue
        > 1e-3
    )


def test_the_draws_that_reward_laws_start_from():
    assert_has_law(sample(True, True), stats.norm())
    assert_has_law(sample(True, False), stats.uniform(-1, 2))
