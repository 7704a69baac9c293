import re
import shutil
import subprocess

import pytest

from mdbench.report.latex import latex_text
from tests.report.made_up import of_an_author
from tests.report.pages import render_pages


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
    assert "multiply defined" not in done.stdout
    assert "Float too large" not in done.stdout
    if report == "marked_report":
        subprocess.run(["bibtex", "report"], cwd=folder, check=True, capture_output=True)
        assert r"\bibitem{made2020}" in (folder / "report.bbl").read_text("utf-8")


def test_each_table_stands_alone_with_a_label(marked_report):
    texts = [path.read_text("utf-8") for path in marked_report.glob("tables/*/*.tex")]
    labels = [label for text in texts for label in re.findall(r"\\label\{(.*?)\}", text)]
    assert len(set(labels)) == len(labels) == len(texts) > 40
    board = (marked_report / "tables/leaderboard/data_kfold_published.tex").read_text("utf-8")
    for part in (
        "{tab:leaderboard:data:kfold:published}",
        "LEAKS: similarities",
        "degree: a floor",
    ):
        assert part in board


def test_the_latex_carries_the_signs_of_the_tests_against_the_focus():
    board = render_pages(of_an_author(), {})[
        "tables/leaderboard/data_by-paper_leak-free.tex"
    ].decode()
    assert re.search(r"^rival & .*?\\uparrow", board, re.MULTILINE)
    assert r"$\uparrow$ significantly above mine" in board
