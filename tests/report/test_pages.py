import csv
import html
import io
import json
import os
import re
import subprocess
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from unittest import mock
from xml.etree import ElementTree

import pandas as pd
import pytest

from mdbench.core.component import entry_of
from mdbench.core.metric import Metric
from mdbench.report.figures.render import draw_figures
from mdbench.report.printed_results import print_results
from mdbench_plugins.metrics.auc import Auc
from mdbench_plugins.metrics.classification import OptimisticClassification
from tests.report.made_up import (
    AWKWARD,
    METRICS,
    awkward,
    cell,
    every_mark,
    of_an_author,
    results_of,
)
from tests.report.pages import render_pages

MARKS = [
    "leaks",
    "simulated data",
    "development data",
    "not run by us",
    "grid point",
    "supplied input",
    "under another name",
    "kernels only",
    "loo by warm starts",
    "loo by refits",
]


def printed(results):
    with redirect_stdout(io.StringIO()) as output, mock.patch.dict(os.environ, COLUMNS="80"):
        print_results(results)
    return output.getvalue()


def svg_text(path):
    return "\n".join(text.text or "" for text in ElementTree.parse(path).findall(".//{*}text"))


@pytest.mark.parametrize(
    "pattern",
    ["report.html", "report.md", "paper/tables/*/*.tex", "tables/*.csv", "**/*.caption.tex"],
)
def test_every_format_carries_every_mark(marked_report, pattern):
    paths = list(marked_report.glob(pattern))
    if pattern.startswith("paper/"):  # A table's footnote has its marks, and the methods its notes.
        paths.append(marked_report / "paper/methods.tex")
    text = "".join(path.read_text("utf-8") for path in paths).lower()
    assert [mark for mark in MARKS if mark not in text] == []


def test_each_table_and_figure_of_a_leaking_recipe_says_so(marked_report):
    captions = [
        caption
        for path in marked_report.glob("paper/tables/*/*.tex")
        for caption in re.findall(r"\\caption.*", path.read_text("utf-8"))
    ]
    assert sum("published" in caption for caption in captions) >= 10
    assert all(("published" in caption) == ("LEAKS" in caption) for caption in captions)
    for path in marked_report.glob("paper/figures/**/*.svg"):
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
    links = re.findall(r'href="([^"#:]+)"', (marked_report / "report.html").read_text("utf-8"))
    links += re.findall(r"\]\(([^)]+)\)", (marked_report / "report.md").read_text("utf-8"))
    missing = {link for link in links if not (marked_report / link).exists()}
    assert len(links) > 50
    assert missing == {"analyses/survival-study-d97893/index.html"}  # The run writes that one.


def test_tied_parameters_are_described_and_drawn_as_tied():
    points = {f"m[a={a}, c={c}]": {"a": a, "c": c} for a in (1, 2) for c in (3, 4)}
    cells = [cell(label, 1, grid="m", point=point) for label, point in points.items()]
    models = {label: {"name": "m", **p, "b": p["a"], "d": 9} for label, p in points.items()}
    results = results_of(cells, resolved={"models": models})
    text = render_pages(results, {})["report.md"].decode()
    assert "4 points, with a = b at 1 or 2 and c at 3 or 4." in text
    assert json.loads(results.grid["point"][0]) == {"a": 1, "b": 1, "c": 3}
    [drawn] = (svg for path, svg in draw_figures(results).items() if path.endswith(".svg"))
    assert b"a = b = 2" in drawn


def test_a_tied_grid_whose_values_differ_in_type_has_a_cell_for_each_point():
    values = [1, 0.1, 0.01]
    points = {f"m[a={a}, c={c}]": {"a": a, "c": c} for a in values for c in values}
    cells = [cell(label, 1, grid="m", point=point) for label, point in points.items()]
    models = {label: {"name": "m", **p, "b": float(p["a"])} for label, p in points.items()}
    [drawn] = (
        svg
        for path, svg in draw_figures(results_of(cells, resolved={"models": models})).items()
        if path.endswith(".svg")
    )
    rows = re.findall(rb">a = b = [\d.]+<", drawn)
    assert len(set(rows)) == 3 and not re.search(rb">b = ", drawn)


def test_the_table_that_papers_print_states_its_threshold_and_marks_optimism():
    six = OptimisticClassification().expanded_entries()
    metrics = {"auc": Auc()} | {f"best-{name}": metric for name, metric in six.items()}
    results = results_of([cell("a", 2), cell("degree", 1, seed=3)], metrics)
    results.manifest["resolved"]["metrics"] = {label: entry_of(m) for label, m in metrics.items()}
    pages = render_pages(results, {})
    table = pd.read_csv(io.BytesIO(pages["tables/classification.csv"])).set_index("model")
    calls = results.thresholds.query("model == 'a'")
    assert table.at["a", "recall"] == pytest.approx(
        (calls["tp"] / (calls["tp"] + calls["fn"])).mean()
    )
    assert table.at["a", "threshold"] == pytest.approx(calls["threshold"].median())
    assert {"accuracy", "precision", "specificity", "F1", "MCC"} < set(table)
    assert set(table["marks"]) == {"optimistic"} and b"best-" not in pages["tables/leaderboard.csv"]
    for text in (
        pages["report.md"].decode(),
        next(page for path, page in pages.items() if "tables/classification/" in path).decode(),
        printed(results),
    ):
        assert re.search(r"threshold chosen on the test labels.*optimistic", text)


def test_an_optimistic_headline_says_so_whatever_its_label():
    results = results_of([cell("a", 2), cell("degree", 1)], {"f": OptimisticClassification()})
    assert "Best by f (optimistic): a" in render_pages(results, {})["report.md"].decode()
    assert "(optimistic)" in printed(results)


def test_run_time_is_a_column_except_for_scores_from_elsewhere(marked_report):
    board = pd.read_csv(marked_report / "tables/leaderboard.csv").iloc[:4].set_index("model")
    assert board["seconds per fit"].dropna().to_dict() == {
        "strong": 0.5,
        "degree": 0.5,
        "weak": 0.5,
    }


def test_a_fixed_split_shows_its_twins_and_the_figure_without_them():
    fewer = cell("a", 0.5)
    results = results_of([cell("a", 2, twins=1234, without_twins=fewer.records)])
    expected = results_of([fewer]).table["mean"]
    assert list(results.table["without_twins"]) == pytest.approx(list(expected))
    pages = render_pages(results, {})
    texts = [pages[name].decode() for name in ("report.html", "report.md")]
    assert (
        f"{expected[0]:.4f}" in pages["paper/tables/leaderboard/data_kfold_leak-free.tex"].decode()
    )
    assert b"were scored, since the split is fixed" in pages["paper/methods.tex"]
    for text in (*texts, printed(results)):
        assert f"{expected[0]:.4f}" in text and "1,234" in text and "unscored" not in text


def test_a_report_says_why_there_is_no_test():
    one_split = [cell("a", 2), cell("degree", 1, deterministic=True)]
    results = results_of(
        [replace(each, records={"a": each.records["fold-0"]}) for each in one_split]
    )
    page = render_pages(results, {})["report.md"].decode()
    assert "was not tested: one fit cannot show" in page and "seeds" in page
    assert "is significant" not in page


def test_a_sweep_of_few_datasets_parts_no_methods():
    cells = [cell(m, skill, data) for data in "wxyz" for m, skill in (("a", 2), ("degree", 1))]
    page = render_pages(results_of(cells), {})["report.md"].decode()
    assert "Friedman p = 0.125, no gap is significant" in page


def test_names_stay_text(awkward_report):
    page = (awkward_report / "report.html").read_text("utf-8")
    assert page.count("<script") == 1
    drawn = "".join(map(svg_text, awkward_report.glob("paper/figures/ranks/*.svg"))).replace(
        "\n", ""
    )
    for name in AWKWARD:
        assert name in html.unescape(page)
        assert name in drawn

    markdown = (awkward_report / "report.md").read_text("utf-8")
    assert not re.search(r"(?<!\\)[<$]", markdown)
    for table in re.findall(r"(?:^\|.*\n)+", markdown, re.MULTILINE):
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}) == 1

    for path in awkward_report.glob("tables/*.csv"):
        cells = [text for row in csv.reader(io.StringIO(path.read_text("utf-8"))) for text in row]
        assert not any(text.startswith("=") for text in cells)

    for path in awkward_report.rglob("*"):
        assert re.fullmatch(r"[a-z0-9][a-z0-9._-]*", path.name)


def test_the_terminal_fits_80_columns_and_shows_marks_and_problems():
    text = printed(every_mark())
    first = every_mark().table.iloc[0]
    assert max(map(len, text.splitlines())) <= 80
    assert f"{first['mean']:.4f}±{first['std']:.3f}".replace("±0", "±") in text
    for part in ("published (LEAKS)", "(simulated data)", "(grid point)", "kernels only", "warm"):
        assert part in text
    assert "failed broken on data · kfold · leak-free: ValueError: no good" in text
    assert "skipped unable" in text


def test_five_metrics_make_one_table_at_80_columns():
    label = "mine"
    text = printed(results_of([cell(label, 1), cell("degree", 0.5)], focus=label, variants=[]))
    assert len(re.findall("^model ", text, re.MULTILINE)) == 1
    assert len(re.findall(r"\d\.\d{4}", re.search(f"^{label} .*", text, re.MULTILINE)[0])) == 5
    assert text.count("±") == 10


def test_the_terminal_tells_where_the_focus_loses():
    text = " ".join(printed(of_an_author()).split())
    for part in (
        "mine is 5th of 7",
        "^ significantly above mine",
        "Spread between splits and between seeds",
    ):
        assert part in text


def test_the_terminal_cuts_no_figure_when_metrics_are_many():
    metrics = {f"{name}-{copy}": metric for name, metric in METRICS.items() for copy in range(3)}
    text = printed(results_of([cell("a-long-label-" * 3, 1)], metrics))
    assert len(re.findall(r"\d\.\d{4}±\.\d{3}", text)) == 13  # With matched-auc.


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
        "import sys, mdbench;"
        "assert mdbench.HtmlReport().render(mdbench.Results.open(sys.argv[1]), {})['report.html'];"
        "assert 'matplotlib' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script, marked_report]).returncode == 0
