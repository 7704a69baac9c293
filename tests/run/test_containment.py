"""Whatever a plugin does, wherever it is run, costs only its own result."""

import os
import sys

import numpy as np
import pytest

import mdbench
from mdbench.runner import fit_store
from tests.run.support import (
    CRASH,
    CRASHED,
    SHORT,
    SMALL,
    mdbench_cli,
    model,
    reason,
    statuses,
    write_plugin,
    write_suite,
)

FAULTS = {
    "exits": ("os._exit(3)", "exited with status 3"),
    "crashes": (CRASH, CRASHED),
    "sleeps": ("time.sleep(600)", f"time limit of {SHORT} s"),
}
LIMIT = {"time-limit": SHORT}
PLAIN = "return train.associations.cumsum(axis=0)"


def study(model, **more):
    entry = {"dataset": SMALL, "model": model, "diseases": ["Disease 1"]}
    return {"name": "case-study", "label": model, **entry, **more}


def test_a_model_in_an_analysis_is_contained_and_the_other_analyses_are_kept(tmp_path):
    classes = [model(name, body) for name, (body, _) in FAULTS.items()]
    analyses = [study(name) for name in (*FAULTS, "ncpmda")]
    suite, out = write_suite(tmp_path, *classes, analyses=analyses, **LIMIT), tmp_path / "out"
    with pytest.raises(mdbench.MdbenchError) as raised:
        mdbench.run(suite, out=out)
    for line, (name, (_, cause)) in zip(
        str(raised.value).splitlines(), FAULTS.items(), strict=True
    ):
        assert f"Analysis '{name}' failed" in line
        assert cause in line
    assert [folder.name for folder in (out / "analyses").iterdir()] == ["ncpmda"]
    page = (out / "report.html").read_text()
    assert "analyses/ncpmda/index.html" in page
    assert "analyses/exits" not in page


def test_a_plugins_analysis_is_contained_too(tmp_path):
    bad = """
    class Bad(mdbench.Analysis):
        name = "bad"
        def run(self, seed): os._exit(3)
    mdbench_analyses = mdbench.hookimpl(lambda: [Bad])
    """
    with pytest.raises(mdbench.MdbenchError, match="exited with status 3"):
        mdbench.run(write_suite(tmp_path, bad, analyses=["bad"]), out=tmp_path / "out")
    assert (tmp_path / "out/results.csv").exists()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_plugin_that_does_not_survive_its_import_is_left_out(tmp_path, capsys, fault):
    body, cause = FAULTS[fault]
    results = mdbench.run(write_suite(tmp_path, body, model("mine", PLAIN), **LIMIT))
    assert not results.failed
    assert cause in results.manifest["broken_plugins"]["mine.py"]
    assert cause in capsys.readouterr().err


def test_predict_contains_its_model(tmp_path):
    plugin = tmp_path / write_plugin(tmp_path, model("crashes", CRASH))
    with pytest.raises(mdbench.MdbenchError, match=CRASHED) as raised:
        mdbench.predict(SMALL, "crashes", "Disease 1", plugins=[plugin])
    assert "in score" in raised.value.trace


def test_a_plugin_that_changes_folder_moves_nothing(tmp_path, monkeypatch):
    (away := tmp_path / "away").mkdir()
    go = f"os.chdir({str(away)!r})"
    suite = write_suite(tmp_path, go, model("mine", f"{go}; {PLAIN}"), models=["mine"])
    monkeypatch.chdir(tmp_path)
    for debug in (False, True):
        mdbench.run(suite, out=f"out-{debug}", cache="cache", debug=debug)
        assert (tmp_path / f"out-{debug}/results.csv").exists()
    assert not list(away.iterdir())


def test_one_plugin_cannot_change_what_another_model_computes(tmp_path):
    vandal = model("vandal", f"np.outer = lambda a, b: -np.multiply.outer(a, b); {PLAIN}")
    suite = write_suite(tmp_path, vandal, models=["vandal"])
    beside = mdbench.run(suite, cache=tmp_path, jobs=1).table.query("model == 'degree'")
    alone = mdbench.run(write_suite(tmp_path, models=["degree"]), cache=tmp_path / "alone").table
    assert list(beside["mean"].dropna()) == list(alone["mean"].dropna())


def test_a_read_only_store_that_has_every_record_is_enough(tmp_path, monkeypatch):
    suite = write_suite(tmp_path, model("mine", f"os.system('exit 0'); {PLAIN}"), models=["mine"])
    mdbench.run(suite, cache=tmp_path)

    def refuse(path, content):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(fit_store, "write_atomically", refuse)
    assert mdbench.run(suite, out=tmp_path / "out", cache=tmp_path).fits.computed == 3
    assert mdbench.fit(SMALL, "degree", cache=tmp_path).scores.shape == (40, 30)


def test_scores_of_training_pairs_may_be_anything(tmp_path):
    masked = model("masked", "return np.where(train.known, -np.inf, train.associations.cumsum(0))")
    suite = write_suite(
        tmp_path,
        masked,
        model("plain", PLAIN),
        models=["masked", "plain"],
        protocols=["kfold", {"name": "loocv", "sample": 5}],
    )
    splits = mdbench.run(suite).splits.set_index("model").value
    assert list(splits["masked"]) == list(splits["plain"])


FAKE_TORCH = """
import random
generator = random.Random()
manual_seed, rand = generator.seed, generator.random
get_rng_state, set_rng_state = generator.getstate, generator.setstate
"""


def test_the_global_generators_are_seeded_for_each_fit(tmp_path, monkeypatch):
    (tmp_path / "library").mkdir()
    (tmp_path / "library/torch.py").write_text(FAKE_TORCH)
    monkeypatch.syspath_prepend(tmp_path / "library")
    body = (
        "import random, torch; "
        "return np.sin(np.random.rand(*train.shape) * 99 * (random.random() + torch.rand()))"
    )
    suite = write_suite(tmp_path, model("mine", body), models=["mine"])
    one, two = (mdbench.run(suite, jobs=jobs, refit=True).splits for jobs in (1, 2))
    assert one.equals(two)
    assert one.query("model == 'mine' and metric == 'auc'").value.nunique() == 3


def test_a_failure_shows_the_authors_frames_and_logs_the_rest(tmp_path):
    (tmp_path / "my_solver.py").write_text(
        "import numpy as np\ndef solve():\n    return np.linalg.inv(np.zeros((2, 2)))\n"
    )
    suite = write_suite(tmp_path, model("mine", "__import__('my_solver').solve()"), models=["mine"])
    why = reason(mdbench.run(suite, out=tmp_path / "out"), "mine")
    assert why.startswith("LinAlgError: Singular matrix (my_solver.py, line 3, in solve; from mine")
    assert "_linalg" not in why
    log = (tmp_path / "out/failures.log").read_text()
    assert all(part in log for part in ("Traceback", "_linalg.py", "np.linalg.inv(np.zeros"))
    mdbench.run(write_suite(tmp_path), out=tmp_path / "out")
    assert not (tmp_path / "out/failures.log").exists()


def test_debug_stops_at_a_breakpoint_even_with_the_fit_in_the_store(tmp_path):
    body = f"secret = 6 * 7; breakpoint()\n        {PLAIN}"
    suite = write_suite(tmp_path, model("mine", body), models=["mine"], protocols=["holdout"])
    arguments = "run", suite, "--out", tmp_path / "out"
    assert mdbench_cli(*arguments, env=os.environ | {"PYTHONBREAKPOINT": "0"}).returncode == 0
    done = mdbench_cli(*arguments, "--debug", input="p secret + 1\nc\n")
    assert (done.returncode, "(Pdb) 43" in done.stdout) == (0, True)


def test_debug_gives_the_same_figures_and_keeps_a_programs_folder(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    copy = "import shutil; shutil.copy('input/associations.csv', 'output/scores.csv')"
    entry = {"name": "command", "run": [sys.executable, "-c", copy]}
    suite = write_suite(tmp_path, models=[entry, "pmfmda"], protocols=["holdout"])
    debugged = mdbench.run(suite, cache=tmp_path, debug=True)
    (kept,) = tmp_path.glob("mdbench-*/output/scores.csv")
    assert str(kept.parents[1]) in capsys.readouterr().err
    assert statuses(debugged) == {"command": "ok", "pmfmda": "ok", "degree": "ok"}
    np.testing.assert_array_equal(debugged.splits.value, mdbench.run(suite).splits.value)
