import tomllib

import pandas as pd
import pytest

import mdbench


@pytest.mark.parametrize("kind", ["similarity", "dataset"])
def test_package_works_with_no_edit(shell, tmp_path, kind):
    # The tutorial's test does this for a model. YAML would read a bare `null` as nothing.
    name = "null" if kind == "dataset" else "shared_2-x"
    folder = mdbench.new(kind, name, tmp_path / "package")
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    assert "mdbench-mirna" in project["dependencies"] and "mdbench" not in project["dependencies"]
    assert " passed" in shell("pip install .; pytest; mdbench run --jobs 1", folder)
    table = pd.read_csv(folder / "results/quick/results.csv", keep_default_na=False)
    assert set(table["status"]) == {"ok"} and table[kind].str.contains(name).any()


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
