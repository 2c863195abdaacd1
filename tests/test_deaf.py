"""Where every learner hears only noise, no row about a learner passes.

The dimensions and tolerances are CI's, with fewer runs. Few runs would leave any row unclear, so each must
fail for a cause that more runs would not remove. `test_ucb_rows.py` does the same for the rows about UCB.
"""

import math
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from test_config import run

import ridge_bandits as rb
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.statistics import Estimate
from ridge_bandits.experiments.tuning import simulate as tuning
from ridge_bandits.pipeline.judging import judge
from ridge_bandits.pipeline.simulating import simulate

CI = run((Path(__file__).parents[1] / "config" / "ci.yaml").read_text())
ELSEWHERE = {"ucb_failure", "comparison"}  # the second has no row that can pass
NOT_ABOUT_A_LEARNER = ("engine.", "lem2.", "lemB.")
SLOW_WHEN_DEAF = {
    "stalls": 3,
    "warm_start": 2,
    "direction_search": 4,
    "tie_breaks": 2,
    "nonconvex": 4,
}  # runs; the others take 32
SMALLER_WHEN_DEAF = {  # as every run goes on to its horizon
    "tie_breaks": {"dims": [16, 24], "other_dims": [24, 48], "regret_times": [1e4, 1e5, 1e6]},
    "published_bounds": {"powers": {3: 32}, "linear_dims": [50, 100]},
    "nonconvex": {"d": 256, "exact_d": 32, "plateau_slopes": [0.2, 0.3], "cosines": [0.5, 0.95]},
    "isotropic_sgd": {"dims": [16, 48]},
    "direction_search": {"played_dims": [32, 128]},
    "warm_start": {"ucb_horizons": [1e6, 1e7]},  # a deaf UCB refits all the time
}


def rows(name, folder):
    most = SLOW_WHEN_DEAF.get(name, 32)
    block = {
        key: min(value, most) if key.endswith("runs") and isinstance(value, int) else value
        for key, value in CI.settings(name).items()
    }
    block |= SMALLER_WHEN_DEAF.get(name, {})
    simulate(name, block, 0, folder / "data.parquet")
    judge(name, CI.values[name]["tolerances"], folder / "data.parquet", folder / "rows.json")
    return Findings.load(folder / "rows.json").claims


def fails_for_a_cause(row):
    inside = [row.target.holds(Estimate(*[control.found.value] * 3)) for control in row.controls.values()]
    return (
        (row.target.refuses(row.worst) and not row.expect_contradicted)
        or any("no median is censored" in reason for reason in row.unmet)
        or not all(math.isfinite(case.value) for case in row.measured.values())
        or (bool(inside) and all(inside))  # its controls look just like it
    )


@pytest.mark.parametrize("link", ["x^3", "x^3/2 + x/4"])
@pytest.mark.parametrize("engine", ["full", "exact", "leap", "play"])
def test_deafness_alone_stops_the_adaptive_schedule_and_pinning_it_changes_little(link, engine, deafen):
    d, horizon = 16, 20_000

    def ends():
        if engine == "play":
            table = rb.play(rb.SGD, link, d, horizon, 8, seed=0, points=2)
            return table.groupby("run")["m"].last().to_numpy(), None
        runs = rb.trace(
            link, d, "adaptive", 96, m1="random", seed=0, engine=engine, horizon=horizon, points=2
        )
        return runs.m[:, -1], runs.highest[:, -1]

    assert np.median(ends()[0]) > 0.8
    deafen()
    m, highest = ends()
    assert stats.kstest(m, stats.beta((d - 1) / 2, (d - 1) / 2, -1, 2).cdf).pvalue > 1e-3
    if engine != "play":
        deafen(resting=True)
        assert np.median(ends()[1]) == pytest.approx(np.median(highest), rel=0.1)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", sorted({*CI.values["experiments"]} - ELSEWHERE))
def test_no_row_about_a_learner_passes(name, tmp_path, monkeypatch, deafen):
    if name == "tuning":  # the tuner only plans; it is the schedule's runs that must be deaf
        schedule = tuning.tune("x^3", 20, seed=0, progress=False)
        monkeypatch.setattr(tuning, "tune", lambda *_, **__: schedule)
    deafen(resting=True)
    found = rows(name, tmp_path)
    assert all((row.about != "learner") == row.id.startswith(NOT_ABOUT_A_LEARNER) for row in found)
    # That open question has no target to miss, and linear regret is a finite answer.
    judged = [row for row in found if row.about == "learner" and row.id != "talk.ucb-greedy-regret"]
    assert [row.explain() for row in judged if not fails_for_a_cause(row)] == []
