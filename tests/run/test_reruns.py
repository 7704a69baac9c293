"""A rerun gives what a fresh run would, whatever was changed and wherever it was kept."""

import os
import shutil
import subprocess
import sys
import textwrap
from dataclasses import replace

import numpy as np
import pytest

import mdbench
from mdbench.host import fingerprint
from mdbench.runner.fit_store import Store
from tests.run.support import SMALL, mdbench_cli, model, reason, write_suite

POPULARITY = "train.associations.sum(1, keepdims=True) + train.associations.sum(0)"
SCRIPT = """#!{python}
import numpy as np
{sign}
a = np.load("input/associations.npy")
np.save("output/scores.npy", SIGN * (a.sum(1, keepdims=True) + a.sum(0)))
"""


def signed(sign, extra=""):
    return model("mine", f"return ({sign}) * ({POPULARITY})", extra)


def run(suite, cache, **options):
    results = mdbench.run(suite, cache=cache, jobs=1, **options)
    assert not results.failed, results.table.reason[0]
    return results.table["mean"][0], results.fits


def suite_of(folder, *classes, entry="mine", **keys):
    return write_suite(folder, *classes, models=[entry], metrics=["auc"], **keys)


HERE = "__import__('pathlib').Path(__file__).parent"
TRUSTED = {"name": "mine", "reuse": True}


def assert_follows(suite, cache, change, **options):
    """The model's sign is flipped by `change`."""
    before, _ = run(suite, cache, **options)
    change()
    after, fits = run(suite, cache, **options)
    assert before > 0.6 and after == pytest.approx(1 - before)
    assert (fits.computed, fits.reused, fits.on_trust) == (3, 3, 0)


def test_outside_code_is_fitted_again_whatever_it_reads(tmp_path):
    (tmp_path / "checkpoint-1").write_text("1")
    newest = f"int(max({HERE}.glob('checkpoint-*')).read_text())"
    appear = lambda: (tmp_path / "checkpoint-2").write_text("-1")  # noqa: E731
    assert_follows(suite_of(tmp_path, signed(newest)), tmp_path, appear)


def test_so_is_a_built_in_model_on_a_plugins_similarity(tmp_path, monkeypatch):
    similarity = """
    class Mine(mdbench.Similarity):
        name = "mine"
        def compute(self, train, axis):
            return mdbench.Part.of(np.eye(len(train.names(axis))) + float(os.environ["MY_LEVEL"]))
    """
    recipe = {"name": "it", "mirna": "mine", "disease": "gip"}
    suite, figures = write_suite(tmp_path, similarity, similarities=[recipe]), set()
    for level in ("0", "0.5"):
        monkeypatch.setenv("MY_LEVEL", level)
        figures.add(run(suite, tmp_path)[0])
    assert len(figures) == 2


@pytest.mark.parametrize(("entry", "options"), [(TRUSTED, {}), ("mine", {"reuse": True})])
def test_it_is_reused_on_the_users_word_until_its_source_changes(tmp_path, entry, options):
    (helper := tmp_path / "my_sign.py").write_text("SIGN = +1")
    mine = model("mine", f"import my_sign; return my_sign.SIGN * ({POPULARITY})")
    suite = suite_of(tmp_path, mine, entry=entry)
    before, _ = run(suite, tmp_path, **options)
    again, fits = run(suite, tmp_path, **options)
    assert (again, fits.computed, fits.on_trust) == (before, 0, 3)
    assert "3 of those ran outside code, and were reused on your word" in str(fits)
    assert_follows(suite, tmp_path, lambda: helper.write_text("SIGN = -1"), **options)


def test_or_until_a_library_changes(tmp_path, monkeypatch):
    (about := tmp_path / "library/signs-1.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(about.parent)
    run(suite := suite_of(tmp_path, signed(1), entry=TRUSTED), tmp_path)
    assert to_fit(suite, tmp_path) == 0
    about.rename(about.with_name("signs-1.1.dist-info"))
    assert to_fit(suite, tmp_path) == 3


def test_resuming_finds_no_fit_from_before_the_interrupted_run(tmp_path, monkeypatch):
    suite = suite_of(tmp_path, signed("int(os.environ['MY_SIGN'])"))
    monkeypatch.setenv("MY_SIGN", "1")
    before, _ = run(suite, tmp_path)
    monkeypatch.setenv("MY_SIGN", "-1")
    save = Store.save

    def save_and_stop(store, key, stored):
        save(store, key, stored)
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "save", save_and_stop)
        run(suite, tmp_path)
    after, fits = run(suite, tmp_path, reuse=True)
    assert (after, fits.computed, fits.on_trust) == (pytest.approx(1 - before), 2, 1)


def test_a_models_own_parameters_may_be_called_reuse_and_order(tmp_path):
    mine = signed("self.order if self.reuse else 0", "order: int = 1; reuse: bool = False")
    suite = suite_of(tmp_path, mine, entry={"name": "mine", "reuse": True, "order": -1})
    assert run(suite, tmp_path)[0] < 0.4
    assert run(suite, tmp_path)[1].computed == 3


def test_the_key_covers_which_papers_report_which_pair(tmp_path):
    data = mdbench.load(SMALL)
    pair = np.tile(np.arange(len(data.pairs)), 2)

    def figures(seed, cache):
        # Every pair is in the first paper too, so the split and its PMIDs stay the same.
        pmid = (
            np.append(np.ones(200), np.full(40, 9)),
            np.random.default_rng(seed).integers(2, 6, 240),
        )
        pmid[1][200:] = 9
        given = replace(data, evidence={"pair": pair, "pmid": np.concatenate(pmid).astype(int)})
        suite = {"datasets": [given], "models": [], "protocols": [{"name": "temporal", "pmid": 5}]}
        table = mdbench.run(suite | {"metrics": ["auc"]}, cache=cache, jobs=1).table
        return table.set_index("model")["mean"]

    one, other = figures(0, tmp_path), figures(1, tmp_path)
    assert one["degree"] == other["degree"] and one["paper-count"] != other["paper-count"]
    assert other.equals(figures(1, tmp_path / "fresh"))


def test_the_estimator_of_classifier_counts_as_its_source(tmp_path, monkeypatch):
    source = textwrap.dedent("""
        from sklearn.base import BaseEstimator, ClassifierMixin
        class Summing(ClassifierMixin, BaseEstimator):
            def fit(self, features, labels):
                self.classes_ = [0, 1]
                return self
            def decision_function(self, features):
                return +1 * features.sum(axis=1)
        """)
    (file := tmp_path / "my_summing.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    entry = {"name": "classifier", "estimator": "my_summing.Summing", "features": ["degree"]}
    flip = lambda: file.write_text(source.replace("+1", "-1"))  # noqa: E731
    assert_follows(suite_of(tmp_path, entry=entry), tmp_path, flip, reuse=True)


def test_a_component_in_a_list_counts_with_its_declared_files(tmp_path):
    (file := tmp_path / "sign.txt").write_text("1")
    inner = model(
        "inner",
        f"return ctypes.c_int(int(self.path.read_text())).value * ({POPULARITY})",
        "path: mdbench.SuitePath\n    def files(self): return [self.path]",
    )
    outer = model("mine", "return self.parts[0].score(train)", "parts: list[mdbench.ModelEntry]")
    entry = {"name": "mine", "parts": [{"name": "inner", "path": "sign.txt", "order": "any"}]}
    entry["reuse"] = True
    suite = suite_of(tmp_path, inner, outer, entry=entry)
    before, _ = run(suite, tmp_path)
    file.write_text("-1")
    assert run(suite, tmp_path)[0] == pytest.approx(1 - before)


NOTEBOOK = f"""
import sys, mdbench
class Mixin:
    def sign(self): return {{mixin}}
class Helper:
    class Deeper:
        SIGN = {{nested}}
def helper(): return {{function}} * Helper.Deeper.SIGN
class Mine(Mixin, mdbench.Model):
    name = "mine"
    needs = ()
    _sign: int = {{private}}
    def score(self, train): return self.sign() * helper() * self._sign * ({POPULARITY})
results = mdbench.run(dict(datasets=[{{data}}], models=[Mine()], metrics=["auc"]), reuse=True)
print(results.table["mean"][0], results.fits.computed)
"""


def test_the_helpers_of_a_class_in_a_notebook(tmp_path):
    signs = dict.fromkeys(["mixin", "nested", "function", "private"], 1)

    def session(**changed):
        script = NOTEBOOK.format(data=SMALL, **signs | changed)
        environment = os.environ | {"MDBENCH_CACHE": str(tmp_path)}
        printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
        return tuple(map(float, printed.split()))

    before, _ = session()
    assert session() == (before, 0)
    for name in signs:
        assert session(**{name: -1})[0] == pytest.approx(1 - before), name


def program(folder, sign="from its_helper import SIGN", **keys):
    (script := folder / "fit.py").write_text(SCRIPT.format(python=sys.executable, sign=sign))
    script.chmod(0o755)
    entry = {"name": "command", "run": ["./fit.py"], "format": "npy", "similarities": False}
    entry["environment"] = {"PYTHONDONTWRITEBYTECODE": "1"}
    return suite_of(folder, entry=entry, **keys)


def test_a_program_is_run_again(tmp_path):
    (helper := tmp_path / "its_helper.py").write_text("SIGN = 1")
    assert_follows(program(tmp_path), tmp_path, lambda: helper.write_text("SIGN = -1"))


def test_a_script_that_is_edited_in_mid_run_leaves_no_fit_under_the_old_key(tmp_path):
    edits = (
        "SIGN = +1\nimport pathlib\nme = pathlib.Path(__file__)\n"
        "if me.with_name('edit').exists(): me.write_text(me.read_text().replace('+1', '-1', 1))"
    )
    (tmp_path / "edit").touch()
    results = mdbench.run(program(tmp_path, edits), cache=tmp_path, jobs=1)
    assert "fit.py was changed during the run" in reason(results, "command")
    (tmp_path / "edit").unlink()
    suite = program(tmp_path, edits)
    assert run(suite, tmp_path, reuse=True)[0] == run(suite, tmp_path / "fresh")[0]


def test_a_plugins_dataset_is_not_cached_on_its_declared_files_alone(tmp_path):
    dataset = f"""
    class Mine(mdbench.Dataset):
        name = "mine"
        def files(self): return [{HERE} / "suite.yaml"]
        def load(self): return mdbench.load({SMALL} | dict(seed=int(os.environ["MY_SEED"])))
    """
    suite, figures = write_suite(tmp_path, dataset, datasets=["mine"]), set()
    with pytest.MonkeyPatch.context() as patch:
        for seed in "01":
            patch.setenv("MY_SEED", seed)
            figures.add(run(suite, tmp_path)[0])
    assert len(figures) == 2


def test_a_rerun_of_built_in_models_starts_no_process(tmp_path, monkeypatch):
    suite = write_suite(tmp_path)
    run(suite, tmp_path)
    monkeypatch.setattr(subprocess, "Popen", None)
    assert run(suite, tmp_path)[1] == mdbench.runner.scheduler.Reuse(computed=0, reused=6)


def to_fit(suite, cache):
    return mdbench.dry_run(suite, cache=cache).to_fit.sum()


@pytest.mark.parametrize("name", fingerprint.LIBRARIES)
def test_the_key_has_the_version_of_each_library(tmp_path, monkeypatch, name):
    suite, version = write_suite(tmp_path), fingerprint.metadata.version
    run(suite, None)
    assert to_fit(suite, None) == 0
    monkeypatch.setattr(fingerprint.metadata, "version", lambda n: "0" if n == name else version(n))
    assert to_fit(suite, None) == 6


def test_the_key_has_the_kind_of_device(tmp_path, monkeypatch):
    run(suite := write_suite(tmp_path), None)
    monkeypatch.setattr("platform.machine", lambda: "another")
    assert to_fit(suite, None) == 6


@pytest.mark.parametrize(
    "file",
    [
        "mdbench/core/training.py",
        "mdbench/runner/worker.py",
        "mdbench/suite/tuning.py",
        "mdbench_plugins/numerics/kernels.py",
    ],
)
def test_the_key_has_the_code_of_the_host_and_of_the_built_in_plugins(tmp_path, file):
    import mdbench_plugins

    suite, copy = write_suite(tmp_path), tmp_path / "copy"
    run(suite, None)
    for package in (mdbench, mdbench_plugins):
        shutil.copytree(package.__path__[0], copy / package.__name__)

    def plan():
        environment = os.environ | {"PYTHONPATH": str(copy)}
        return mdbench_cli("run", suite, "--dry-run", env=environment, cwd=tmp_path).stdout

    assert "Fits to compute: 0." in plan()
    with (copy / file).open("a") as source:
        source.write("CHANGED = True\n")
    assert "Fits to compute: 6." in plan()


def test_refit_ignores_the_store_and_every_run_says_what_it_reused(tmp_path):
    arguments = write_suite(tmp_path), "--out", tmp_path / "out", "--cache", tmp_path
    assert "Fits: 6 computed, 0 reused." in mdbench_cli("check", *arguments, "--update").stdout
    assert "Fits: 0 computed, 6 reused." in mdbench_cli("run", *arguments).stdout
    assert "Fits: 6 computed, 0 reused." in mdbench_cli("run", *arguments, "--refit").stdout


def test_a_run_that_changes_figures_takes_the_old_verdicts_away(tmp_path):
    out = tmp_path / "out"
    verdicts = [out / name for name in ("check.md", "check.csv", "junit.xml")]
    mdbench.check(write_suite(tmp_path), out=out, update=True, junit=verdicts[2])
    mdbench.run(write_suite(tmp_path), out=out)
    assert all(file.exists() for file in verdicts)
    mdbench.run(write_suite(tmp_path, seed=1), out=out)
    assert not any(file.exists() for file in verdicts)


def test_refit_ignores_cached_datasets_and_figures(tmp_path, monkeypatch):
    monkeypatch.setenv("MDBENCH_CACHE", str(cache := tmp_path / "cache"))
    data = mdbench.load(SMALL)
    rows = (f"mir-{mirna},Illness {disease}\n" for mirna, disease in data.pairs)
    (tmp_path / "pairs.csv").write_text("miRNA,disease\n" + "".join(rows))
    suite = write_suite(tmp_path, datasets=[{"name": "file", "path": "pairs.csv"}], models=[])
    before = mdbench.run(suite, out=tmp_path / "before")
    for path in [*cache.glob("parsed/*"), *cache.glob("derived/*")]:
        arrays = dict(np.load(path))
        np.savez(
            path, **({**arrays, "pairs": arrays["pairs"][1:]} if "pairs" in arrays else {"x": 1})
        )
    after = mdbench.run(suite, out=tmp_path / "after", refit=True)
    assert after.table.equals(before.table)
    figures = [
        {path.name for path in tmp_path.glob(f"{out}/paper/figures/*")}
        for out in ("before", "after")
    ]
    assert figures[0] == figures[1] != set()
