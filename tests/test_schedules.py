import math
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import ridge_bandits as rb

STAGES = st.lists(st.tuples(st.integers(1, 10**6), st.floats(0, 10), st.floats(0, 1)), min_size=1, max_size=5)


def test_lemma_4_2_is_as_the_paper_writes_it():
    d, c, C, iota = 10, 0.02, 7, 3
    schedule = rb.named_schedule("lemma4.2", "x^3", d, c=c, C=C, iota=iota)
    assert len(schedule) == d - 1
    for k, stage in enumerate(schedule, 1):
        low, following = 0.81 * math.sqrt(k / d), 0.81 * math.sqrt((k + 1) / d)
        eta = c * 3 * low**2 / (iota * d * low)
        assert stage == pytest.approx(
            (math.ceil(C * d * (following - low) / (eta * 3 * low**2)), eta, math.sqrt(0.1))
        )


@pytest.mark.parametrize(
    ("name", "constants", "expected"),
    [
        ("lemma3.1", {"epsilon": 0.02, "epochs": 2}, [(1e5, 5e-4, 0.1**0.5), (2e5, 2.5e-4, 0.1**0.5)]),
        ("lemma3.2", {"epsilon": 0.02, "epochs": 2}, [(5e6, 5e-4, 0.02**0.5), (2e7, 2.5e-4, 0.1)]),
        ("lemma4.1", {}, [(2000, 0.025, 0.1**0.5)]),
        ("theorem1.6-printed", {}, [(20_000, 0.0025, 0.1**0.5)]),
    ],
)
def test_the_other_lemmas_are_too(name, constants, expected):
    schedule = rb.named_schedule(name, "x", 10, c=0.5, C=5, iota=2, **constants)
    assert list(schedule) == [pytest.approx(stage, rel=1e-4) for stage in expected]


def test_the_authors_schedule_has_its_published_length():
    assert rb.named_schedule("authors", "x^3", 20).pulls == pytest.approx(120_556, abs=2)


def test_a_wrong_constant_or_link_is_named():
    with pytest.raises(ValueError, match="must be one of 'c', 'C', 'iota', not 'gap'"):
        rb.named_schedule("lemma4.2", "x^3", 10, gap=0.1)
    with pytest.raises(ValueError, match="divides by f'"):
        rb.named_schedule("lemma4.2", "max(x - 0.5, 0)", 100)


@given(STAGES, st.integers(1, 10**7))
def test_a_schedule_can_be_made_to_last_any_horizon(stages, horizon):
    cut = rb.Schedule(stages).lasting(horizon)
    assert cut.pulls == horizon
    assert list(cut)[:-1] == stages[: len(cut) - 1]


def test_saving_keeps_every_number(tmp_path):
    schedule = rb.Schedule([(1e30, 1 / 3, 0.1, 0.7), (5, 1e-17, 1)])
    schedule.save(tmp_path / "a b.json")
    assert rb.Schedule.load(tmp_path / "a b.json") == schedule
    (tmp_path / "later.json").write_text('{"format_version": 2, "stages": []}')
    with pytest.raises(ValueError, match="format version 2"):
        rb.Schedule.load(tmp_path / "later.json")


def test_files_of_format_version_1_open():
    stored = Path(__file__).parent / "stored"
    assert list(rb.Schedule.load(stored / "schedule.json")) == [(100, 0.05, 0.5), (50, 0.01, 0.25)]
    assert rb.read_results(stored / "results.parquet")["escapes"]["escaped"].tolist() == [0, 1]
    assert rb.describe_results(stored / "results.parquet")["seed"] == 7
    learner = rb.SGD.load(stored / "sgd.pickle")
    assert (learner.pulls, learner.d, learner.link.text) == (3, 4, "x^3")
    learner.ask()
    learner.tell(0.5)
    assert learner.pulls == 4
