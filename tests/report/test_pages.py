import csv
import html
import io
import re
import subprocess
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest
from rich.console import Console

from mdbench.core.metric import Metric
from mdbench.report.render import draw_figures, render_pages
from mdbench.report.terminal import print_results
from tests.report.made_up import AWKWARD, CITATION, METRICS, awkward, cell, every_mark, results_of

MARKS = [
    "leaks",
    "simulated data",
    "development data",
    "not run by us",
    "grid point",
    "kernels only",
    "loo by warm starts",
    "loo by refits",
]


def printed(results):
    console = Console(file=io.StringIO(), width=80)
    print_results(results, console)
    return console.file.getvalue()


def svg_text(path):
    return "\n".join(text.text or "" for text in ElementTree.parse(path).findall(".//{*}text"))


@pytest.mark.parametrize(
    "pattern", ["report.html", "report.md", "tables/*.tex", "tables/*.csv", "figures/*.svg"]
)
def test_every_format_carries_every_mark(marked_report, pattern):
    text = "".join(path.read_text() for path in marked_report.glob(pattern)).lower()
    assert [mark for mark in MARKS if mark not in text] == []


def test_each_table_and_figure_of_a_leaking_recipe_says_so(marked_report):
    captions = [
        caption
        for path in marked_report.glob("tables/*.tex")
        for caption in re.findall(r"\\caption.*", path.read_text())
    ]
    assert sum("published" in caption for caption in captions) >= 10
    assert all(("published" in caption) == ("LEAKS" in caption) for caption in captions)
    for path in marked_report.glob("figures/*.svg"):
        assert ("published" in path.name) == ("LEAKS" in svg_text(path))


def test_the_leaderboard_csv_holds_the_measured_figures(marked_report):
    board = pd.read_csv(marked_report / "tables/leaderboard.csv")
    measured = every_mark().table.query("metric == 'ap' and status == 'ok' and grid == ''")
    both = board.merge(measured, on=["dataset", "similarity", "protocol", "model"])
    assert len(both) == len(board) == len(measured)
    for ours, theirs in (("ap", "mean"), ("ap std", "std"), ("ap ci_low", "ci_low")):
        assert both[ours].tolist() == pytest.approx(both[theirs].tolist(), nan_ok=True)
    assert (both["marks"].fillna("").str.contains("leaks") == both["leaks"]).all()


def test_every_link_leads_to_a_file(marked_report):
    links = re.findall(r'href="([^"#:]+)"', (marked_report / "report.html").read_text())
    links += re.findall(r"\]\(([^)]+)\)", (marked_report / "report.md").read_text())
    missing = {link for link in links if not (marked_report / link).exists()}
    assert len(links) > 50
    assert missing == {"analyses/survival-study-d97893/index.html"}  # The run writes that one.


def test_the_methods_paragraph_and_its_references(marked_report):
    paragraph = (marked_report / "methods.tex").read_text()
    for fact in ("seed 7", "120 miRNAs", "folds = 5", "rank = 5 or 10", r"strong~\cite{made2020}"):
        assert fact in paragraph
    assert "published, built from all pairs" in paragraph
    assert "of family and gip), with gaps filled by gip; for diseases" in paragraph
    assert (marked_report / "references.bib").read_text().strip() == CITATION


def test_names_stay_text(awkward_report):
    page = (awkward_report / "report.html").read_text()
    assert page.count("<script") == 1
    drawn = "".join(map(svg_text, awkward_report.glob("figures/ranks/*.svg"))).replace("\n", "")
    for name in AWKWARD:
        assert name in html.unescape(page)
        assert name in drawn

    markdown = (awkward_report / "report.md").read_text()
    assert not re.search(r"(?<!\\)[<$]", markdown)
    for table in re.findall(r"(?:^\|.*\n)+", markdown, re.MULTILINE):
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}) == 1

    for path in awkward_report.glob("tables/*.csv"):
        cells = [text for row in csv.reader(io.StringIO(path.read_text())) for text in row]
        assert not any(text.startswith("=") for text in cells)

    for path in awkward_report.rglob("*"):
        assert re.fullmatch(r"[a-z0-9][a-z0-9._-]*", path.name)


def test_the_terminal_fits_80_columns_and_shows_marks_and_problems():
    text = printed(every_mark())
    first = every_mark().table.iloc[0]
    assert max(map(len, text.splitlines())) <= 80
    assert f"{first['mean']:.4f} ±{first['std']:.4f}" in text
    for part in ("published (LEAKS)", "(simulated data)", "(grid point)", "kernels only", "warm"):
        assert part in text
    assert "failed broken on data · kfold · leak-free: ValueError: no good" in text
    assert "skipped unable" in text


def test_the_terminal_cuts_no_figure_when_metrics_are_many():
    metrics = {f"{name}-{copy}": metric for name, metric in METRICS.items() for copy in range(3)}
    text = printed(results_of([cell("a-long-label-" * 3, 1)], metrics))
    assert len(re.findall(r"\d\.\d{4} ±\d\.\d{4}", text)) == 12


def test_the_terminal_obeys_no_name():
    text = printed(awkward())
    assert "\x1b" not in text
    assert all(name in text for name in AWKWARD)


class Faulty(Metric):
    def measure(self, ranks):
        raise ValueError("no figure")


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (lambda: results_of([], analyses=["network"]), "analyses/network/index.html"),
        (lambda: results_of([cell("a", 0, status="failed", reason="it broke")]), "it broke"),
        (lambda: results_of([cell("a", 1)], {"faulty": Faulty()}), "no figure"),
    ],
    ids=["analyses only", "every cell failed", "every metric failed"],
)
def test_a_run_with_no_figure_still_has_a_report(results, expected):
    results = results()
    assert draw_figures(results) == {}
    pages = render_pages(results, {})
    assert expected in pages["report.html"].decode()
    assert expected in pages["report.md"].decode()
    assert ("1 failed" in printed(results)) == results.failed


def test_pages_need_no_matplotlib(marked_report):
    script = (
        "import sys, mdbench; from mdbench.report.render import render_pages;"
        "assert render_pages(mdbench.Results.open(sys.argv[1]), {})['report.html'];"
        "assert 'matplotlib' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script, marked_report]).returncode == 0
