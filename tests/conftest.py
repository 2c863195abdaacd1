import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


class Project:
    """A copy of the project that a test may edit and run."""

    def __init__(self, folder):
        self.folder = folder
        for part in ("src", "workflow", "config", "notebooks", "profiles"):
            shutil.copytree(ROOT / part, folder / part)
        for file in ("Snakefile", "environment.yml"):
            shutil.copy(ROOT / file, folder)
        self.environment = os.environ | {"PYTHONPATH": str(folder / "src")}

    def command(self, *arguments):
        return [sys.executable, "-m", "snakemake", "--cores", "2", *arguments]

    def run(self, *arguments, succeeds=True):
        done = subprocess.run(
            self.command(*arguments), cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        assert (done.returncode == 0) == succeeds, done.stderr[-4000:]
        return done.stdout + done.stderr

    def edit(self, file, old, new):
        text = (self.folder / file).read_text()
        assert old in text
        (self.folder / file).write_text(text.replace(old, new))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project") / "a folder with spaces")
