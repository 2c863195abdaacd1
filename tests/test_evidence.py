import math

import numpy as np
import pandas as pd
import pytest

from ridge_bandits.evidence.claims import Claim, Findings, at_least, near
from ridge_bandits.evidence.statistics import Estimate, estimate, median, share
from ridge_bandits.evidence.sweeps import Sweep, engines_agree
from ridge_bandits.report.gate import UnexpectedVerdict, require_expected
from ridge_bandits.report.tables import write_table

INSIDE, ACROSS, OUTSIDE = Estimate(3, 2.95, 3.05), Estimate(3.05, 2.95, 3.15), Estimate(4, 3.9, 4.1)
UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def claim(*measured, control=OUTSIDE, **fields):
    fields = {"target": near(3, 0.1), "controls": {"control": control}} | fields
    return Claim(
        id="a",
        source="b",
        statement="c",
        quantity="d",
        figure="e",
        measured={str(i): m for i, m in enumerate(measured)},
        **fields,
    )


@pytest.mark.parametrize(
    ("made", "verdict"),
    [
        (claim(INSIDE), "supported"),
        (claim(INSIDE, kind="lower bound"), "consistent"),
        (claim(INSIDE, ACROSS), "inconclusive"),
        (claim(INSIDE, UNKNOWN), "inconclusive"),
        (claim(INSIDE, Estimate(3, 0, 9), OUTSIDE), "contradicted"),
        (claim(INSIDE, control=ACROSS), "inconclusive"),
        (claim(INSIDE, control=UNKNOWN), "inconclusive"),
        (claim(INSIDE, controls={}), "inconclusive"),
        (claim(INSIDE, provided={"engines agree": False}), "inconclusive"),
        (claim(Estimate(math.inf, 5, math.inf), target=at_least(4.5)), "supported"),
    ],
)
def test_the_rules_of_evidence(made, verdict):
    assert made.verdict == verdict


def test_the_gate_fails_on_an_unexpected_verdict_only(tmp_path):
    def gate(made):
        Findings([made], {}).save(tmp_path / "verdicts.json")
        require_expected([tmp_path / "verdicts.json"], tmp_path / "passed.txt")

    for surprise in (claim(OUTSIDE), claim(ACROSS), claim(INSIDE, expect_contradicted=True)):
        with pytest.raises(UnexpectedVerdict):
            gate(surprise)
    assert not (tmp_path / "passed.txt").exists()
    gate(claim(OUTSIDE, expect_contradicted=True))
    assert (tmp_path / "passed.txt").exists()


def test_intervals_cover_about_95_percent():
    rng = np.random.default_rng(0)
    found = [estimate(rng.exponential(size=200), median) for _ in range(200)]
    assert 0.9 <= np.mean([e.low <= math.log(2) <= e.high for e in found]) <= 0.99
    assert share([True] * 100).low == pytest.approx(0.025**0.01)


def runs(dims, engine, factor=1.0):
    rng = np.random.default_rng(len(dims))
    return pd.concat(
        pd.DataFrame({"d": d, "engine": engine, "pulls": factor * d**3 * rng.exponential(size=2000)})
        for d in dims
    )


def test_a_sweep_finds_its_exponent_and_notices_engines_that_differ():
    for factor, agree in [(1, True), (1.5, False)]:
        sweep = Sweep(
            pd.concat([runs([10, 20], "exact"), runs([10, 20, 100, 1000], "leap", factor)]), "pulls"
        )
        assert near(3, 0.06).holds(sweep.exponent(start=100))
        assert all(engines_agree({"case": sweep}, 0.25).values()) == agree
        assert sweep.points[10] is sweep.cells[10, "exact"]


def test_censored_runs_count():
    rows = runs([10, 100], "exact")
    rows["pulls"] = rows["pulls"].where(rows["pulls"] < 1e5, math.inf)
    sweep = Sweep(rows, "pulls")
    assert sweep.exponent().low == math.inf
    assert sweep.table()["censored"].iloc[1] > 1500


def test_users_text_stays_text_in_tables(tmp_path):
    write_table(
        pd.DataFrame({"link": ["-x", "=A1", "|x|^3 <b>"], "value": [-1.5, 2e9, math.nan]}), tmp_path, "t"
    )
    assert (tmp_path / "t.csv").read_text().splitlines()[1:3] == ["'-x,-1.5", "'=A1,2000000000"]
    assert r"\|x\|^3 &lt;b>" in (tmp_path / "t.md").read_text()
    assert r"\textbar{}x\textbar{}\^{}3 $<$b$>$" in (tmp_path / "t.tex").read_text()
