import sys

from snakemake.exceptions import WorkflowError

from ridge_bandits.model.sources import PACKAGE
from ridge_bandits.pipeline.catalogue import captions, code
from ridge_bandits.pipeline.config import STUDY_KEYS, Run

ROOT = Path(workflow.basedir)
TEMPLATES = sorted(map(str, PACKAGE.glob("report/templates/*")))
ENVIRONMENT = ROOT / "environment.yml"
try:
    RUN = Run.of(config, ROOT / "config" / "config.yaml")
except ValueError as error:
    raise WorkflowError(str(error)) from None

OUT, STUDY = RUN.folder, RUN.study_folder
EXPERIMENTS, JOBS = RUN.config["experiments"], RUN.config["jobs"]
FOLDERS = dict.fromkeys(EXPERIMENTS, OUT) | {"study": STUDY}
VERDICTS = [f"{OUT}/verdicts/{name}.json" for name in EXPERIMENTS]


def figure_files(folder, figures):
    return [f"{folder}/figures/{figure}.{kind}" for figure in figures for kind in ("png", "pdf")]


FIGURE_NAMES = [figure for name in EXPERIMENTS for figure in captions(name)]
FIGURES = figure_files(OUT, FIGURE_NAMES)


def default_targets():
    """`--config link=... study` swallows its target, and only a study reads those keys."""
    if RUN.overridden and RUN.overridden <= set(STUDY_KEYS):
        return [f"{STUDY}/report.html"]
    return [f"{OUT}/passed.txt"] + [f"{OUT}/published.txt"] * (not RUN.overridden)
