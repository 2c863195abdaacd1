import subprocess
import sys
import zipfile
from pathlib import Path


def test_the_wheel_runs_the_workflow_in_an_empty_folder_without_an_activated_environment(tmp_path):
    subprocess.run(
        [
            sys.executable,
            "-m",
            "build",
            "--wheel",
            "--no-isolation",
            "--outdir",
            tmp_path,
            Path(__file__).parents[1],
        ],
        check=True,
        capture_output=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    (empty := tmp_path / "empty").mkdir()
    command = Path(sys.executable).with_name("ridge-bandits")
    arguments = ["--cores", "2", "--configfile", "config/ci.yaml", "--config", "experiments=[sphere_lemmas]"]
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(Path.home()), "PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run([command, *arguments], cwd=empty, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
    assert str(tmp_path / "site" / "ridge_bandits" / "bundle") in done.stderr
    assert (empty / "results" / "ci" / "passed.txt").exists()
