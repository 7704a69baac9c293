"""The product as it is installed, away from the checkout."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.run.support import write_suite

ROOT = Path(__file__).parents[2]


def wheel(folder):
    pytest.importorskip("build")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def git_url(_):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs git and a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_runs_a_suite_in_another_folder(tmp_path, source):
    pytest.importorskip("pip")
    venv.create(tmp_path / "venv")
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "venv"})
    python, packages = Path(paths["scripts"], "python"), Path(paths["purelib"])
    # The libraries are borrowed. Their .pth files, and so the checkout, are not.
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", *offline, source(tmp_path))
    assert str(packages) in run(python, "-c", "import mdbench_plugins as p; print(p.__file__)")
    (project := tmp_path / "project").mkdir()
    run(python.with_name("mdbench"), "run", write_suite(project, models=["pmfmda"]))
    assert "pmfmda" in (tmp_path / "results/trial/report.html").read_text("utf-8")
