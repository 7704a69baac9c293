import shutil
import subprocess

import pytest

from mdbench.report.latex import latex_text


def test_escapes():
    assert latex_text("a_b & 50%") == r"a\_b \& 50\%"
    assert latex_text(r"\input{x}") == r"\textbackslash{}input\{x\}"
    assert latex_text("Sjögren--β 中") == r"Sj\"{o}gren-{}-$\beta$ (U+4E2D)"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("report", ["marked_report", "awkward_report"])
def test_the_latex_compiles(report, request, tmp_path):
    folder = shutil.copytree(request.getfixturevalue(report), tmp_path / "copy")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "report"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Missing character" not in (folder / "report.log").read_text(errors="replace")
    assert "Float too large" not in done.stdout
    if report == "marked_report":
        subprocess.run(["bibtex", "report"], cwd=folder, check=True, capture_output=True)
        assert r"\bibitem{made2020}" in (folder / "report.bbl").read_text()
