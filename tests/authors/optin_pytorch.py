"""Installs PyTorch, so it runs only when named: pytest tests/authors/optin_pytorch.py"""

import shutil
import subprocess
import venv

import mdbench
from tests.authors.test_examples import EXAMPLES, means


def test_graph_network_in_its_own_environment(tmp_path, monkeypatch):
    monkeypatch.delenv("MDBENCH_DATA", raising=False)
    ignored = shutil.ignore_patterns(".venv")
    folder = shutil.copytree(EXAMPLES / "pytorch", tmp_path / "pytorch", ignore=ignored)
    venv.create(folder / ".venv", with_pip=True, symlinks=True)
    install = [".venv/bin/pip", "install", "--no-compile", "-r", "requirements.txt"]
    subprocess.run(install, cwd=folder, check=True)

    checks = mdbench.verify("graph-network", file=folder / "benchmarks.yaml")
    assert set(checks.query("check != 'leaks'")["status"]) == {"passed"}, checks.to_string()
    figures = means(mdbench.run(folder / "benchmarks.yaml", jobs=1).table)
    print(figures)
    assert figures.loc["auc", "graph-network"] > 0.6
