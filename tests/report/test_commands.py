import pytest
from click.testing import CliRunner

import mdbench
from mdbench.cli import compare, report
from tests.report.made_up import METRICS, cell, results_of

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
