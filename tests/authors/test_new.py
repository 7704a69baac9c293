import shutil
import tomllib

import pandas as pd
import pytest

import mdbench
from tests.authors.test_examples import EXAMPLES

RUN = """
import mdbench, pandas
suites = ("similarity", "dataset", "example")
tables = [mdbench.run(f"{each}/benchmarks.yaml", jobs=1).table for each in suites]
pandas.concat(tables).to_csv("all.csv")
"""


def test_generated_packages_and_the_example_package_work_once_installed(shell, tmp_path):
    # The tutorial's test does this for a model. YAML would read a bare `null` as nothing.
    for kind, name in {"similarity": "shared_2-x", "dataset": "null"}.items():
        folder = mdbench.new(kind, name, tmp_path / kind)
        needs = tomllib.loads((folder / "pyproject.toml").read_text())["project"]["dependencies"]
        assert "mdbench-mirna" in needs and "mdbench" not in needs
    shutil.copytree(EXAMPLES / "package", tmp_path / "example")
    (tmp_path / "run.py").write_text(RUN)
    printed = shell("pip install ./similarity ./dataset ./example; pytest; python run.py", tmp_path)

    assert "11 passed, 1 skipped" in printed
    table = pd.read_csv(tmp_path / "all.csv", keep_default_na=False)
    assert set(table["status"]) == {"ok"}
    labels = table[["dataset", "similarity", "model", "metric"]].to_numpy().ravel()
    assert {"null", "with-shared_2-x", "example-low-rank", "example-top-decile"} <= set(labels)


@pytest.mark.parametrize("name", ["", "../up", "My Model", "2fast", 'a"b', "a" * 41, "pmfmda"])
def test_bad_names_are_refused(tmp_path, name):
    with pytest.raises(mdbench.InputError, match="name"):
        mdbench.new("model", name, tmp_path / "package")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("out", [".", "README.md"])
def test_nothing_is_overwritten(tmp_path, out):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(mdbench.InputError, match="--out"):
        mdbench.new("model", "mine", tmp_path / out)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
