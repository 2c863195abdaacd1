"""A study's page, and beside each figure its data and its caption."""

from pathlib import Path

from ridge_bandits._support.files import write_text
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.settings import NoiseBlock
from ridge_bandits.pipeline.catalogue import captions
from ridge_bandits.pipeline.storage import describe_results
from ridge_bandits.problem.noise import ADDITIVE
from ridge_bandits.report.pages import render
from ridge_bandits.report.tables import write_csv, write_table
from ridge_bandits.sgd.schedules import Schedule
from ridge_bandits.theory.assumptions import assumptions


def write_study(path: str) -> list[Path]:
    folder = Path(path).parent
    tables = Findings.load(folder / "verdicts" / "study.json").tables
    about = describe_results(folder / "data" / "study.parquet")
    settings = about["parameters"]
    noise = NoiseBlock(**settings["noise"])
    deviation = f"{'' if noise.law in ADDITIVE else 'at most '}{noise.deviation(settings['link']):.3g}"
    problem = (
        f"The link is f(x) = {settings['link']}, with {noise.law} noise of standard deviation {deviation}."
    )
    described = {name: f"{caption} {problem}" for name, caption in captions("study").items()}
    for name, table in tables.items():
        if name in described:
            write_csv(table, folder / "figures" / f"{name}.csv")
            write_text(folder / "figures" / f"{name}.txt", described[name] + "\n")
        else:
            write_table(table, folder / "tables", name)
    if "steps" in (stages := tables["schedule"]):
        Schedule.from_arrays(stages["steps"], stages["eta"], stages["sigma"]).save(folder / "schedule.json")

    found = assumptions(settings["link"])
    either = [found["slope_bounded_below"], found["convex"]]
    breaches = [
        a for a in found.values() if not a.holds and (a not in either or not any(b.holds for b in either))
    ]
    values = {"assumptions": found.values(), "breaches": breaches, "captions": described, "tables": tables}
    render("study.html", path, folder=folder, settings=settings, seed=about["seed"], **values)
    return [folder / "tables", folder / "schedule.json"]
