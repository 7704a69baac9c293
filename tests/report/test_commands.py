import re

import pandas as pd
import pytest
from click.testing import CliRunner

import mdbench
from mdbench.cli import compare, report
from mdbench.report.selection import selected
from tests.report.made_up import AWKWARD, METRICS, cell, results_of

AUC = {"auc": METRICS["auc"]}


def stored(results, folder):
    folder.mkdir()
    (folder / "results.json.gz").write_bytes(results.files()["results.json.gz"])
    return str(folder)


@pytest.fixture(scope="module")
def runs():
    still, leaking = cell("still", 1), {"similarity": "published"}
    before = [still, cell("mover", 1, **leaking), cell("gone", 1), cell("breaks", 1)]
    after = [still, cell("mover", 2, **leaking), cell("new", 1), cell("breaks", 1, status="failed")]
    return results_of(before, AUC), results_of(after, AUC, seed=8)


def test_compare_tells_each_kind_of_change(runs):
    changes = mdbench.compare(*runs).set_index("model")
    assert changes["change"].to_dict() == {
        "still": "same",
        "mover": "moved",
        "new": "added",
        "breaks": "ok to failed",
        "gone": "removed",
    }
    before, after = (run.table.set_index("model").at["mover", "mean"] for run in runs)
    assert changes.at["mover", "difference"] == after - before
    assert changes.at["mover", "marks"] == "leaks"
    assert "moved" not in set(mdbench.compare(*runs, tolerance=0.5)["change"])


def test_the_compare_command(runs, tmp_path):
    folders = [stored(run, tmp_path / name) for run, name in zip(runs, "ab", strict=True)]
    done = CliRunner().invoke(compare.command, folders)
    assert done.exit_code == 0
    for part in ("mover (LEAKS)", "ok to failed", "seed: 7 to 8", "4 of 5 figures changed"):
        assert part in done.output
    assert "still" not in done.output
    assert "0 of 4" in CliRunner().invoke(compare.command, [folders[0]] * 2).output


def test_compare_refuses_bad_input(runs, tmp_path):
    with pytest.raises(mdbench.InputError, match="--out folder"):
        mdbench.compare(tmp_path, runs[0])
    with pytest.raises(mdbench.InputError, match="tolerance"):
        mdbench.compare(*runs, tolerance=float("nan"))


def test_the_report_command_redraws_what_a_run_wrote(tmp_path):
    suite = {
        "datasets": [{"name": "simulated", "mirnas": 40, "diseases": 30, "associations": 200}],
        "models": ["degree"],
        "protocols": [{"name": "kfold", "folds": 2, "repeats": 1}],
        "metrics": ["auc"],
    }
    mdbench.run(suite, out=tmp_path, jobs=1)
    written = {path: path.read_bytes() for path in tmp_path.glob("report.*")}
    (tmp_path / "report.html").unlink()
    assert CliRunner().invoke(report.command, [str(tmp_path)]).exit_code == 0
    assert {path: path.read_bytes() for path in written} == written
    assert b"simulated data" in written[tmp_path / "report.html"]


@pytest.fixture
def four(tmp_path):
    skills = {"top": 3, "a": 2, "b": 1.5, "degree": 1}
    cells = [cell(model, skills[model], seed=n) for n, model in enumerate(skills)]
    return stored(results_of(cells, AUC), tmp_path / "run")


def test_methods_are_chosen_ordered_and_renamed_and_none_gains_by_it(four, tmp_path):
    name, paper = AWKWARD[0], tmp_path / "paper"
    options = [
        "--method",
        "b",
        "--method",
        "a",
        "--rename",
        "a",
        name,
        "--rename",
        "degree",
        "Count",
    ]
    done = CliRunner().invoke(report.command, [four, *options, "--folds", "--out", str(paper)])
    assert done.exit_code == 0, done.output
    assert [path.name for path in (tmp_path / "run").iterdir()] == ["results.json.gz"]
    assert list(pd.read_csv(paper / "tables/leaderboard.csv")["model"]) == ["b", name, "Count"]
    board = "paper/tables/leaderboard/data_kfold_leak-free.tex"
    assert r"\textbf" not in (paper / board).read_text("utf-8")
    page = (paper / "report.html").read_text("utf-8")
    assert "Best by auc: top" in page and "Count: a floor" in page and name not in page
    for path in ("report.html", board, "paper/figures/panels/data_kfold_leak-free_roc.caption.tex"):
        assert "Not shown: 1 other method, with top ahead of b" in (paper / path).read_text("utf-8")
    assert [
        link for link in re.findall('href="([^"#:]+)"', page) if not (paper / link).exists()
    ] == []

    assert len(list(paper.glob("paper/figures/folds/*.svg"))) == 4
    drawn = (paper / "paper/figures/folds/data_kfold_leak-free_b_roc.svg").read_text("utf-8")
    figures = mdbench.Results.open(four).splits.query("model == 'b'")["value"]
    assert len(figures) == 5 and all(f">{figure:.4f}<" in drawn for figure in figures)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["Top"]}, "no method 'Top'. Did you mean 'top'"),
        ({"rename": {"xyz": "d"}}, "Choose from: a, auc, b, data"),
        ({"metrics": ["f1"]}, "no metric 'f1'"),
        ({"spread": "sem"}, "sd, interval, none"),
        ({"rename": {"a": "b"}}, "would both be called 'b'"),
        ({"rename": {"a": " "}}, "is empty"),
    ],
)
def test_a_bad_choice_is_refused(four, options, message):
    with pytest.raises(mdbench.InputError, match=message):
        mdbench.redraw(four, **options)


def test_datasets_protocols_and_metrics_are_renamed_and_chosen(tmp_path):
    folder = stored(results_of([cell("a", 2), cell("degree", 1, seed=1)]), tmp_path / "run")
    names = {"data": "Our cohort", "kfold": "Five folds", "ap": "AUPR"}
    mdbench.redraw(folder, rename=names, metrics=["ap"], spread="none")
    board = (tmp_path / "run/paper/tables/leaderboard/data_kfold_leak-free.tex").read_text()
    assert all(name in board for name in names.values())
    assert "auc" not in board.lower() and r"\pm" not in board
    methods = (tmp_path / "run/paper/methods.tex").read_text()
    assert "Our cohort" in methods and r"\ref{tab:leaderboard:data:kfold:leak-free}" in methods


def test_a_redraw_leaves_no_figure_of_an_earlier_one_and_keeps_the_users(four, tmp_path):
    mdbench.redraw(four, folds=True)
    figures = tmp_path / "run/paper/figures"
    (figures / "mine.png").write_text("mine")
    assert list(figures.glob("folds/*"))
    mdbench.redraw(four)
    assert not (figures / "folds").exists() and (figures / "mine.png").exists()


def test_two_names_can_be_swapped(four):
    results = mdbench.Results.open(four)
    named = selected(results, ["a"], {"a": "b", "b": "a"})
    shown = named.manifest["shown"]
    assert list(named.table["model"]) == ["top", "b", "a", "degree"] and shown == ["b"]


def test_a_report_is_not_written_over_another_run_nor_given_folds_that_were_not_kept(
    four, tmp_path
):
    other = stored(results_of([cell("a", 1, protocol="loocv")], AUC), tmp_path / "other")
    with pytest.raises(mdbench.InputError, match="holds another run"):
        mdbench.redraw(four, out=other)
    with pytest.raises(mdbench.InputError, match="no curves of single folds"):
        mdbench.redraw(other, folds=True)
