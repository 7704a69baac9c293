import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import mdbench
from mdbench.report.latex_text import latex_text
from tests.report.made_up import of_an_author
from tests.report.pages import render_pages


def test_escapes():
    assert latex_text("a_b & 50%") == r"a\_b \& 50\%"
    assert latex_text(r"\input{x}") == r"\textbackslash{}input\{x\}"
    assert latex_text("Sjögren--β 中") == r"Sj\"{o}gren-{}-$\beta$ (U+4E2D)"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("report", ["marked_report", "awkward_report"])
def test_the_latex_compiles(report, request, tmp_path):
    folder = shutil.copytree(request.getfixturevalue(report) / "paper", tmp_path / "copy")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "report"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Missing character" not in (folder / "report.log").read_text(errors="replace")
    assert "multiply defined" not in done.stdout
    assert "Float too large" not in done.stdout
    if report == "marked_report":
        subprocess.run(["bibtex", "report"], cwd=folder, check=True, capture_output=True)
        assert r"\bibitem{made2020}" in (folder / "report.bbl").read_text("utf-8")


ARTICLE = r"""\documentclass[twocolumn,a4paper]{article}
\usepackage{booktabs,graphicx}
\begin{document}
\input{methods.tex}
\input{tables/leaderboard/data_kfold_leak-free.tex}
\input{tables/ablation/data_kfold_leak-free.tex}
\begin{figure}
\includegraphics[width=\columnwidth]{figures/data_kfold_leak-free_forest.pdf}
\input{figures/data_kfold_leak-free_forest.caption.tex}
\end{figure}
\end{document}
"""


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.skipif(not shutil.which("pdftohtml"), reason="needs poppler")
@pytest.mark.parametrize("spread", ["sd", "interval", "none"])
def test_a_two_column_article_has_no_tiny_text_and_nothing_past_the_margin(spread, tmp_path):
    (tmp_path / "results.json.gz").write_bytes(of_an_author(21).files()["results.json.gz"])
    mdbench.redraw(tmp_path, spread=spread)
    paper = tmp_path / "paper"
    (paper / "article.tex").write_text(ARTICLE)
    log = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "article"],
        cwd=paper,
        capture_output=True,
        check=True,
    ).stdout
    assert b"Overfull" not in log and b"Float too large" not in log
    layout = subprocess.run(
        ["pdftohtml", "-xml", "-stdout", "-noroundcoord", "-zoom", "3", "-i", "article.pdf"],
        cwd=paper,
        capture_output=True,
        check=True,
    ).stdout
    pages = ElementTree.fromstring(layout)
    points = {font.get("id"): float(font.get("size")) / 3 for font in pages.iter("fontspec")}
    texts = {"".join(text.itertext()): points[text.get("font")] for text in pages.iter("text")}
    assert {"mine-small", "method-20"} < set(texts) and "minus that of mine" in " ".join(texts)
    assert {text: size for text, size in texts.items() if size < 6.9} == {}


def test_each_table_stands_alone_with_a_label(marked_report):
    texts = [path.read_text("utf-8") for path in marked_report.glob("paper/tables/*/*.tex")]
    labels = [label for text in texts for label in re.findall(r"\\label\{(.*?)\}", text)]
    assert len(set(labels)) == len(labels) == len(texts) > 40
    board = (marked_report / "paper/tables/leaderboard/data_kfold_published.tex").read_text("utf-8")
    for part in (
        "{tab:leaderboard:data:kfold:published}",
        "LEAKS: similarities",
        "development data: its design",
    ):
        assert part in board


def test_the_latex_carries_the_signs_of_the_tests_against_the_focus():
    board = render_pages(of_an_author(), {})[
        "paper/tables/leaderboard/data_by-paper_leak-free.tex"
    ].decode()
    assert re.search(r"^rival & .*?\\uparrow", board, re.MULTILINE)
    assert r"$\uparrow$ significantly above mine" in board
