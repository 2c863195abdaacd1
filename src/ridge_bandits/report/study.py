"""A study's page, and beside each figure its data and its caption."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ridge_bandits._support.files import write_text
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.csv_files import write_csv
from ridge_bandits.evidence.settings import NoiseBlock
from ridge_bandits.pipeline.catalogue import EXPERIMENTS, captions
from ridge_bandits.pipeline.storage import describe_results
from ridge_bandits.problem import sphere
from ridge_bandits.problem.links import Link, as_link
from ridge_bandits.problem.noise import ADDITIVE
from ridge_bandits.report.pages import render
from ridge_bandits.report.tables import write_table
from ridge_bandits.sgd.schedules import Schedule
from ridge_bandits.theory.assumptions import assumptions


def _answer(tables: dict[str, pd.DataFrame], link: Link) -> dict[str, Any]:
    """The learners that did best at the largest d where any burnt in, and those that came close."""
    table = tables["comparison"]
    arrived = table[np.isfinite(table["burn_in"])]
    if arrived.empty:
        return {}
    rows = arrived[arrived["d"] == arrived["d"].max()].sort_values("burn_in", kind="stable")
    fastest, others = rows.iloc[0], rows.iloc[1:]
    fits = tables["comparison_exponents"].query("measure == 'estimate'").set_index(["learner", "constants"])
    fit = fits.loc[fastest["learner"], fastest["constants"]]
    return {
        "fastest": fastest,
        "close": others[others["low"] <= fastest["high"]].to_dict("records"),
        "next": next(iter(others.to_dict("records")), None),
        "fit": fit if np.isfinite(fit["exponent"] + fit["low"] + fit["high"]) else None,
        "regret": _least_regret(table[table["d"] == fastest["d"]], link),
    }


def _least_regret(rows: pd.DataFrame, link: Link) -> dict[str, Any] | None:
    """At the longest horizon that any learner reached."""
    reached = rows.filter(regex=r"^regret_[^_]+$").dropna(axis=1, how="all")
    if reached.empty:
        return None
    regret, horizon = reached.iloc[:, -1], float(reached.columns[-1].removeprefix("regret_"))
    x, weight = sphere.quadrature(int(rows["d"].iloc[0]))
    return {
        "learner": rows.loc[regret.idxmin()],
        "least": regret.min(),
        "horizon": horizon,
        "share_of_uniform": regret.min() / (horizon * (link.best() - weight @ link(x))),
        "absent": rows[regret.isna()].to_dict("records"),
    }


def write_study(path: str) -> list[Path]:
    folder = Path(path).parent
    tables = Findings.load(folder / "verdicts" / "study.json").tables
    about = describe_results(folder / "data" / "study.parquet")
    settings = about["parameters"]
    noise = NoiseBlock(**settings["noise"])
    deviation = f"{'' if noise.law in ADDITIVE else 'at most '}{noise.deviation(settings['link']):.3g}"
    noise_in_words = f"{noise.law} noise of standard deviation {deviation}"
    problem = f"The link is f(x) = {settings['link']}, with {noise_in_words}."
    described = {name: f"{caption} {problem}" for name, caption in captions("study").items()}
    for name, table in tables.items():
        if name in described:
            write_csv(table, folder / "figures" / f"{name}.csv")
            write_text(folder / "figures" / f"{name}.txt", described[name] + "\n")
        else:
            write_table(table, folder / "tables", name)
    if "steps" in (stages := tables["schedule"]):
        Schedule.from_arrays(stages["steps"], stages["eta"], stages["sigma"]).save(folder / "schedule.json")

    link = as_link(settings["link"])
    found = assumptions(link)
    either = [found["slope_bounded_below"], found["convex"]]
    breaches = [
        a for a in found.values() if not a.holds and (a not in either or not any(b.holds for b in either))
    ]
    values: dict[str, Any] = {
        "answer": _answer(tables, link),
        "best_is_elsewhere": link.best() > link.top,
        "code": (EXPERIMENTS / "study" / "draw.py").read_text("utf-8"),
    }
    values |= {
        "assumptions": found.values(),
        "breaches": breaches,
        "captions": captions("study"),
        "tables": tables,
    }
    render(
        "study.html",
        path,
        folder=folder,
        settings=settings,
        noise=noise_in_words,
        seed=about["seed"],
        **values,
    )
    return [folder / "tables", folder / "schedule.json"]
