"""The gate as a maintainer meets it: the command, pytest and the workflow."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import mdbench
from mdbench.cli.main import main

MODEL = """
import mdbench

class Spread(mdbench.Model):
    name = "spread"

    def score(self, train):
        known = train.associations
        by_mirna, by_disease = train.mirna_similarity @ known, known @ train.disease_similarity
        return by_mirna + by_disease

@mdbench.hookimpl
def mdbench_models():
    return [Spread]
"""
SUITE = """
plugins: [spread.py]
suites:
  small:
    datasets: [{name: simulated, mirnas: 60, diseases: 40}]
    similarities: [gip]
    models: [spread]
    protocols: [{name: kfold, folds: 3, repeats: 1}]
    metrics: [auc]
    expect:
      - {model: spread, metric: auc, value: 0.7, tolerance: 0.2}
      - {model: degree, metric: auc, value: 0.99, tolerance: 0.001, known-miss: other data}
"""


def check(*arguments):
    return CliRunner().invoke(main, ["check", "--jobs", "1", *arguments], catch_exceptions=False)


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


@pytest.fixture(scope="module")
def pinned_project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "spread.py").write_text(MODEL)
    (folder / "benchmarks.yaml").write_text(SUITE)
    outcome = mdbench.check(folder / "benchmarks.yaml", jobs=1, update=True)
    assert list(outcome.verdicts["verdict"]) == ["pass", "miss", "updated", "updated"]
    return folder


@pytest.fixture
def project(pinned_project, tmp_path, monkeypatch):
    shutil.copytree(pinned_project, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_a_subtly_broken_model_fails_its_pin_until_that_is_updated(project):
    assert check("--junit", "junit.xml").exit_code == 0
    edit("spread.py", "known @ train.disease_similarity", "0.5 * known @ train.disease_similarity")

    broken = check("--junit", "junit.xml")
    assert broken.exit_code == 1
    assert all(word in broken.output for word in ("FAIL", "expected", "measured", "difference"))
    [failed] = ElementTree.parse("junit.xml").findall(".//testcase[failure]")
    assert failed.get("classname") == "small.pin" and "spread" in failed.get("name")
    assert "Check failed" in Path("results/small/check.md").read_text()

    assert check("--update").exit_code == 0
    assert mdbench.check().passed
    assert Path("benchmarks.yaml").read_text() == SUITE


def test_another_processors_rounding_passes(project):
    rounded = "(by_mirna + by_disease) * (1 + 1e-6 * train.rng().normal(size=train.shape))"
    edit("spread.py", "by_mirna + by_disease", rounded)
    assert mdbench.check(jobs=1).passed


def test_a_failed_run_is_not_pinned(project):
    before = Path("benchmarks.pins.json").read_bytes()
    edit("spread.py", "by_mirna + by_disease", "1 / 0")
    failed = check("--update")
    assert failed.exit_code == 1 and "Nothing was pinned" in failed.output
    assert Path("benchmarks.pins.json").read_bytes() == before


def test_updating_does_not_excuse_a_published_figure(project):
    edit("benchmarks.yaml", "tolerance: 0.2", "tolerance: 0")
    assert not mdbench.check(jobs=1, update=True).passed


def test_bad_input_is_refused_before_the_run(project):
    slip = check("--junit", "benchmarks.yaml")
    assert slip.exit_code == 2 and Path("benchmarks.yaml").read_text() == SUITE
    Path("bare.yaml").write_text(SUITE.partition("    expect:")[0])
    bare = check("bare.yaml")
    assert bare.exit_code == 2 and "nothing to check" in bare.output
    assert check("bare.yaml", "--update", "--dry-run").exit_code == 0
    assert not Path("results").exists() and not Path("bare.pins.json").exists()


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "mdbench.api.pytest_plugin", *arguments]
    only_ours = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, capture_output=True, text=True, env=only_ours).stdout


def test_pytest_makes_a_test_of_each_figure(project):
    edit("benchmarks.yaml", "tolerance: 0.2", "tolerance: 0")
    output = run_pytest("--mdbench", "benchmarks.yaml")
    assert "FAILED benchmarks.yaml::small-expect[*/*/spread/*/auc]" in output
    assert "1 failed, 3 passed, 1 xfailed" in output
    assert "Did you mean 'small'?" in run_pytest("--mdbench", "--mdbench-suite", "smal")


def test_the_pytest_plugin_is_inert_unless_asked(project):
    Path("test_light.py").write_text("import sys\ndef test(): assert 'numpy' not in sys.modules")
    assert "1 passed" in run_pytest()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow_passes_actionlint():
    workflow = Path(__file__).parents[2] / "examples/ci/github-actions.yml"
    linted = subprocess.run(["actionlint", workflow], capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout
