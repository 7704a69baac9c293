"""A third party's report is written as ours are, and cannot spoil the rest of a run."""

import pytest
from click.testing import CliRunner

import mdbench
from mdbench.cli.main import main

PLUGIN = """
import os
import mdbench

class Best(mdbench.Report):
    name = "best"

    def render(self, results, figures):
        best = results.table.query("metric == 'auc'").sort_values("mean").model.iloc[-1]
        return {RESULT}

mdbench_reports = mdbench.hookimpl(lambda: [Best])
"""
GOOD = '{"extra/best.txt": f"{best} {len(figures)}".encode()}'


def run_with(folder, result):
    (folder / "best.py").write_text(PLUGIN.replace("{RESULT}", result))
    suite = {
        "plugins": [str(folder / "best.py")],
        "datasets": ["simulated"],
        "protocols": ["holdout"],
        "models": ["random"],
    }
    return mdbench.run(suite, out=folder / "out", jobs=1)


def test_it_gets_the_results_and_figures_of_a_run_and_of_a_redraw(tmp_path):
    run_with(tmp_path, GOOD)
    drawn = sum(path.is_file() for path in (tmp_path / "out/paper/figures").rglob("*"))
    assert (tmp_path / "out/extra/best.txt").read_text() == f"degree {drawn}"

    options = ["--plugin", tmp_path / "best.py", "--rename", "degree", "Floor"]
    done = CliRunner().invoke(main, list(map(str, ["report", tmp_path / "out", *options])))
    assert done.exit_code == 0
    assert (tmp_path / "out/extra/best.txt").read_text() == f"Floor {drawn}"


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("os._exit(3)", "exit"),
        ("[]", "not bytes by file name"),
        ('{"../best.txt": b""}', "outside"),
        ('{"./Results.csv": b""}', "already"),
        ('{"report.html": b""}', "already"),
    ],
)
def test_a_faulty_one_is_named_and_the_rest_is_written(tmp_path, result, cause):
    with pytest.raises(mdbench.MdbenchError, match=f"Report 'best' failed: .*{cause}"):
        run_with(tmp_path, result)
    assert all((tmp_path / "out" / name).stat().st_size for name in ("report.html", "results.csv"))
    assert not (tmp_path / "best.txt").exists()


def test_ours_come_through_the_same_hook():
    offered = mdbench.list_components().query("kind == 'report'")
    assert list(offered.name) == ["html", "latex", "markdown"]
