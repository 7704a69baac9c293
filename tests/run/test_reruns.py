"""A rerun gives what a fresh run would, whatever was changed and wherever it was kept."""

import os
import shutil
import subprocess
import sys
import textwrap

import pytest

import mdbench
from mdbench.host import fingerprint
from tests.run.support import SMALL, THREE_FOLDS, mdbench_cli, model, reason, write_suite
from tests.systems import WINDOWS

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


def assert_follows(suite, cache, change, why, watched=True):
    """The model's sign is flipped by `change`."""
    before, _ = run(suite, cache)
    again, fits = run(suite, cache)
    assert (again, fits.computed, fits.reused) == (before, 0, 6)
    assert fits.checked == (0 if watched else 1)
    change()
    after, fits = run(suite, cache)
    assert before > 0.6
    assert after == pytest.approx(1 - before)
    assert (fits.computed, fits.reused) == (3, 3)
    assert why in "".join(fits.refitted)


HERE = "__import__('pathlib').Path(__file__).parent"
IMPORT = "__import__('importlib').import_module"
READ = {
    "an undeclared file": ("sign.txt", f"int(({HERE} / 'sign.txt').read_text()[7:])"),
    "a file read by NumPy": ("sign.txt", f"np.loadtxt({HERE} / 'sign.txt', usecols=2)"),
    "a module imported by name": ("late_sign.py", f"{IMPORT}('late_' + 'sign').SIGN"),
    "a folder with no __init__.py": ("loose/sign.py", f"{IMPORT}('loose.sign').SIGN"),
    "a file that is run": ("sign.py", f"__import__('runpy').run_path({HERE} / 'sign.py')['SIGN']"),
}


@pytest.mark.parametrize("case", READ)
def test_a_file_that_was_read_is_watched(tmp_path, case):
    name, sign = READ[case]
    (file := tmp_path / name).parent.mkdir(exist_ok=True)
    file.write_text("SIGN = +1\n")
    written = file.stat()

    def flip_unnoticeably():
        file.write_text("SIGN = -1\n")
        os.utime(file, ns=(written.st_atime_ns, written.st_mtime_ns))

    assert_follows(suite_of(tmp_path, signed(sign)), tmp_path, flip_unnoticeably, file.name)


APPEARS = {
    "a flag": ("flip", f"1 - 2 * ({HERE} / 'data/flip').exists()"),
    "a flag, through os.path": ("flip", f"1 - 2 * os.path.isfile({HERE} / 'data/flip')"),
    "a folder's content": ("flip", f"1 - 2 * len(os.listdir({HERE} / 'data'))"),
}


@pytest.mark.parametrize("case", APPEARS)
def test_a_file_that_was_looked_for_is_watched(tmp_path, case):
    name, sign = APPEARS[case]
    (tmp_path / "data").mkdir()
    flip = (tmp_path / "data" / name).touch
    assert_follows(suite_of(tmp_path, signed(sign)), tmp_path, flip, "data")


def test_a_module_that_was_looked_for_is_watched(tmp_path):
    sign = f"-1 if {IMPORT}('importlib.util').find_spec('optional_extra') else 1"
    flip = (tmp_path / "optional_extra.py").touch
    assert_follows(suite_of(tmp_path, signed(sign)), tmp_path, flip, "optional_extra")


def test_an_undeclared_path_parameter_is_watched(tmp_path):
    (file := tmp_path / "sign.txt").write_text("1")
    mine = signed("int(self.path.read_text())", "path: mdbench.SuitePath")
    suite = suite_of(tmp_path, mine, entry={"name": "mine", "path": "sign.txt"})
    assert_follows(suite, tmp_path, lambda: file.write_text("-1"), "sign.txt")


C_LIBRARY, IN_SHELL = ("ucrtbase", "%MY_SIGN%") if WINDOWS else (None, "$MY_SIGN")


@pytest.mark.parametrize(
    ("sign", "watched"),
    [
        ("os.environ.get('MY_SIGN', 1)", True),
        ("dict(os.environ).get('MY_SIGN', 1)", False),
        (f"1 - 2 * bool(ctypes.CDLL({C_LIBRARY!r}).getenv(b'MY_SIGN'))", False),
        (f"1 - 2 * ('-1' in os.popen('echo {IN_SHELL}').read())", False),
    ],
    ids=["by name", "among all", "in native code", "in another process"],
)
def test_an_environment_variable(tmp_path, monkeypatch, sign, watched):
    suite = suite_of(tmp_path, signed(f"int({sign})"))
    why = "MY_SIGN" if watched else "came out differently"
    assert_follows(suite, tmp_path, lambda: monkeypatch.setenv("MY_SIGN", "-1"), why, watched)


def test_a_failed_spot_check_refits_every_seed(tmp_path, monkeypatch):
    mine = signed("int(dict(os.environ).get('MY_SIGN', 1))")
    suite = suite_of(tmp_path, mine, seeds=2, protocols=["holdout"])
    before, _ = run(suite, tmp_path)
    monkeypatch.setenv("MY_SIGN", "-1")
    after, fits = run(suite, tmp_path)
    assert before > 0.6 and after == pytest.approx(1 - before) and fits.computed == 2


def library(folder, sign):
    (package := folder / "site-packages/signs").mkdir(parents=True, exist_ok=True)
    (package / "__init__.py").write_text("__version__ = '1.0'\nfrom signs.inner import *")
    (package / "inner.py").write_text(f"SIGN = {sign:+d}")
    return str(package.parent)


@pytest.mark.parametrize("where", ["a", "b"], ids=["edited", "found elsewhere"])
def test_a_library_that_changes_at_the_same_version(tmp_path, monkeypatch, where):
    monkeypatch.syspath_prepend(library(tmp_path / "a", 1))
    suite = suite_of(tmp_path, signed("__import__('signs').SIGN"))
    flip = lambda: monkeypatch.syspath_prepend(library(tmp_path / where, -1))  # noqa: E731
    assert_follows(suite, tmp_path, flip, "signs")


def test_the_estimator_of_classifier(tmp_path, monkeypatch):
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
    assert_follows(suite_of(tmp_path, entry=entry), tmp_path, flip, "my_summing.py")


def test_a_component_in_a_list_counts_with_its_declared_files(tmp_path):
    (file := tmp_path / "sign.txt").write_text("1")
    inner = model(
        "inner",
        f"return ctypes.c_int(int(self.path.read_text())).value * ({POPULARITY})",
        "path: mdbench.SuitePath\n    def files(self): return [self.path]",
    )
    outer = model("mine", "return self.parts[0].score(train)", "parts: list[mdbench.ModelEntry]")
    entry = {"name": "mine", "parts": [{"name": "inner", "path": "sign.txt"}]}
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
results = mdbench.run(dict(datasets=[{{data}}], models=[Mine()], metrics=["auc"]), jobs=1)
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


def test_the_helper_of_a_program_is_caught_by_fitting_again(tmp_path):
    (helper := tmp_path / "its_helper.py").write_text("SIGN = 1")
    flip = lambda: helper.write_text("SIGN = -1")  # noqa: E731
    assert_follows(program(tmp_path), tmp_path, flip, "another process", watched=False)


def test_a_check_of_some_splits_does_not_vouch_for_older_ones(tmp_path):
    (helper := tmp_path / "its_helper.py").write_text("SIGN = 1")
    twice = [{**THREE_FOLDS, "repeats": 2}]
    before, _ = run(program(tmp_path, protocols=twice), tmp_path)
    helper.write_text("SIGN = -1")
    run(program(tmp_path), tmp_path)
    assert run(program(tmp_path, protocols=twice), tmp_path)[0] == pytest.approx(1 - before)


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
    assert run(suite, tmp_path)[0] == run(suite, tmp_path / "fresh")[0]


def test_a_file_that_is_edited_between_fits_fails_the_cell(tmp_path):
    (file := tmp_path / "sign.txt").write_text("1")
    suite = suite_of(tmp_path, signed(f"int(({HERE} / 'sign.txt').read_text())"))
    before, _ = run(suite, tmp_path / "before")
    save = mdbench.runner.store.Store.save

    def save_and_edit(store, key, stored):
        save(store, key, stored)
        file.write_text("-1")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mdbench.runner.store.Store, "save", save_and_edit)
        results = mdbench.run(suite, cache=tmp_path, jobs=1)
    assert "sign.txt was changed during the run" in reason(results, "mine")
    assert run(suite, tmp_path)[0] == pytest.approx(1 - before)


def test_a_copy_of_a_project_is_judged_by_its_own_files(tmp_path):
    (first := tmp_path / "first").mkdir()
    (first / "sign.txt").write_text("1")
    mine = signed(f"int(({HERE} / 'sign.txt').read_text())")
    before, _ = run(suite_of(first, mine), tmp_path)
    second = shutil.copytree(first, tmp_path / "second")
    (second / "sign.txt").write_text("-1")
    assert run(second / "suite.yaml", tmp_path)[0] == pytest.approx(1 - before)


def test_one_plugins_files_do_not_cost_another_its_fits(tmp_path):
    (file := tmp_path / "sign.txt").write_text("1")
    mine = signed(f"int(({HERE} / 'sign.txt').read_text())")
    suite = write_suite(
        tmp_path, mine, model("other", f"return {POPULARITY}"), models=["mine", "other"]
    )
    run(suite, tmp_path)
    file.write_text("-1")
    assert run(suite, tmp_path)[1].computed == 3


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


def test_built_in_models_are_never_checked_and_start_no_process(tmp_path, monkeypatch):
    suite = write_suite(tmp_path)
    run(suite, tmp_path)
    monkeypatch.setattr(subprocess, "Popen", None)
    assert run(suite, tmp_path)[1] == mdbench.runner.record.Reuse(computed=0, reused=6)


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
        "mdbench/runner/fitting.py",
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
