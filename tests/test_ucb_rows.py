"""The rows about UCB can fail. Each test breaks one thing, at CI's horizons and widths but a smaller d."""

import copy
from pathlib import Path

import pytest
from test_config import run

from ridge_bandits.evidence.claims import Findings
from ridge_bandits.learners.confidence import ConfidenceSet
from ridge_bandits.pipeline.judging import judge
from ridge_bandits.pipeline.simulating import simulate

pytestmark = pytest.mark.slow
CI = run((Path(__file__).parents[1] / "config" / "ci.yaml").read_text())
UCB_ROWS = {f"talk.ucb-{name}" for name in ["p2", "p3", "width", "crossover", "tiebreak"]}
ALL_ROWS = UCB_ROWS | {"talk.noninteractive"}


def censored_rows(folder, horizon=None):
    """Few runs would leave any row unclear, so only those that fail because no run arrives count."""
    block = copy.deepcopy(CI.settings("ucb_failure"))
    block |= {"runs": 2, "least_runs": 2, "tie_break_runs": 2, "baseline_runs": 6, "sgd_runs": 8}
    block["sweep"] |= {"runs": 2, "dims": [16, 32], "furthest_d": 32}
    block["headline_dims"] = {p: [24, 40] for p in block["headline_dims"]}
    block["races"][0]["d"] = 64
    for power in block["powers"]:
        power |= {"dims": [24, 40], "fit_from": 24}
        power["horizon"] = horizon or power["horizon"]
    simulate("ucb_failure", block, 0, folder / "data.parquet")
    judge(
        "ucb_failure", CI.values["ucb_failure"]["tolerances"], folder / "data.parquet", folder / "rows.json"
    )
    rows = Findings.load(folder / "rows.json").claims
    assert {row.id for row in rows} == ALL_ROWS
    censored = [row for row in rows if any("no median is censored" in reason for reason in row.unmet)]
    assert {row.verdict for row in censored} <= {"inconclusive"}
    return {row.id for row in censored}


def test_no_row_is_censored_when_nothing_is_broken(tmp_path):
    assert censored_rows(tmp_path) == set()


def test_the_ucb_rows_fail_if_ucb_ignores_its_set(tmp_path, monkeypatch):
    monkeypatch.setattr(ConfidenceSet, "turn_in", lambda self, points: points)
    assert censored_rows(tmp_path) == UCB_ROWS


def test_every_row_fails_if_learners_hear_only_noise(tmp_path, deafen):
    deafen()
    assert censored_rows(tmp_path) == ALL_ROWS


@pytest.mark.filterwarnings("ignore:invalid value")
def test_every_row_fails_if_the_horizon_is_a_few_pulls(tmp_path):
    assert censored_rows(tmp_path, horizon=1e-7) == ALL_ROWS
