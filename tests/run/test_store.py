import errno
import shutil
import zipfile
from pathlib import Path

import pytest

import mdbench
from tests.run.support import SMALL, model, records, write_plugin, write_suite

PLAIN = model("mine", "return train.associations.cumsum(axis=0)")


def to_fit(suite, cache):
    return dict(mdbench.dry_run(suite, cache=cache, reuse=True).groupby("model").to_fit.sum())


def test_only_what_is_missing_is_computed(tmp_path):
    mdbench.run(write_suite(tmp_path), cache=tmp_path)
    longer = write_suite(tmp_path, protocols=[{"name": "kfold", "folds": 3, "repeats": 2}])
    assert to_fit(longer, tmp_path) == {"degree": 3, "ncpmda": 3}
    relabelled = write_suite(tmp_path, models=[{"name": "ncpmda", "label": "x"}], metrics=["mrr"])
    assert to_fit(relabelled, tmp_path) == {"degree": 0, "x": 0}


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"datasets": [{**SMALL, "seed": 1}]},
        {"similarities": ["published"]},
        {"models": [{"name": "ncpmda", "variant": "epsilon"}]},
        {"protocols": [{"name": "kfold", "folds": 3, "negatives": "1:1"}]},
    ],
)
def test_whatever_could_change_a_figure_changes_the_key(tmp_path, change):
    mdbench.run(write_suite(tmp_path), cache=tmp_path, jobs=1)
    assert to_fit(write_suite(tmp_path, **change), tmp_path)["ncpmda"] == 3


def test_editing_a_plugin_or_what_it_imports_recomputes_its_cells_only(tmp_path):
    helper = tmp_path / "helper_of_mine.py"
    helper.write_text("SIGN = +1\n")
    body = "import helper_of_mine; return helper_of_mine.SIGN * train.associations.cumsum(axis=0)"
    suite = write_suite(tmp_path, model("mine", body), models=["mine"], metrics=["auc"])
    before = mdbench.run(suite, cache=tmp_path).table["mean"][0]
    helper.write_text("SIGN = -1\n")
    assert to_fit(suite, tmp_path) == {"degree": 0, "mine": 3}
    assert mdbench.run(suite, cache=tmp_path).table["mean"][0] == pytest.approx(1 - before)
    write_plugin(tmp_path, PLAIN)
    assert to_fit(suite, tmp_path) == {"degree": 0, "mine": 3}


def test_a_moved_project_keeps_its_results(tmp_path):
    (here := tmp_path / "here").mkdir()
    mdbench.run(write_suite(here, PLAIN, models=["mine"]), cache=tmp_path)
    shutil.move(here, tmp_path / "there")
    assert to_fit(tmp_path / "there/suite.yaml", tmp_path) == {"degree": 0, "mine": 0}


def test_damaged_records_are_computed_again_and_the_rest_kept(tmp_path):
    suite = write_suite(tmp_path)
    whole = mdbench.run(suite, cache=tmp_path).table
    cut, emptied, flipped, *kept = records(tmp_path)
    cut.write_bytes(cut.read_bytes()[:-200])
    emptied.write_bytes(b"")
    content = bytearray(flipped.read_bytes())
    largest = max(zipfile.ZipFile(flipped).infolist(), key=lambda member: member.compress_size)
    content[largest.header_offset + largest.compress_size] ^= 1
    flipped.write_bytes(content)
    written = [path.stat().st_mtime_ns for path in kept]
    assert sum(to_fit(suite, tmp_path).values()) == 3
    assert mdbench.run(suite, cache=tmp_path).table.equals(whole)
    assert [path.stat().st_mtime_ns for path in kept] == written


# A fit is written twice: to the store, and to the run's own folder.
@pytest.mark.parametrize(("writes", "kept"), [(8, 4), (16, 6)], ids=["in the store", "in --out"])
def test_a_full_disk_loses_nothing(tmp_path, monkeypatch, writes, kept):
    suite, cache, out = write_suite(tmp_path), tmp_path / "cache", tmp_path / "out"
    write_bytes, room = Path.write_bytes, iter(range(writes))

    def filling(path, content):
        if next(room, None) is None:
            write_bytes(path, content[: len(content) // 2])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", filling)
        with pytest.raises(mdbench.MdbenchError, match="No space left"):
            mdbench.run(suite, out=out, cache=cache, jobs=1)
    assert len(records(cache)) == kept
    assert not list(tmp_path.rglob("*.partial"))
    mdbench.run(suite, out=out, cache=cache)
    undisturbed = mdbench.run(suite, cache=tmp_path / "other").files()["results.csv"]
    assert (out / "results.csv").read_bytes() == undisturbed


def test_two_projects_in_one_process_each_get_their_own_helper(tmp_path):
    figures = []
    for sign in (1, -1):
        (project := tmp_path / str(sign)).mkdir()
        (project / "same_name.py").write_text(f"SIGN = {sign}")
        mine = model("mine", "return same_name.SIGN * train.associations.cumsum(axis=0)")
        suite = write_suite(project, "import same_name", mine, models=["mine"], metrics=["auc"])
        figures.append(mdbench.run(suite, cache=tmp_path).table["mean"][0])
    assert figures[0] == pytest.approx(1 - figures[1])


def test_a_class_made_in_a_function_is_keyed_by_the_variables_that_it_reads(tmp_path):
    def suite(sign):
        class Signed(mdbench.Model):
            name = "signed"

            def score(self, train):
                return sign * train.associations.cumsum(axis=0)

        return {"datasets": [SMALL], "models": [Signed()], "metrics": ["auc"]}

    up, down = (mdbench.run(suite(sign), cache=tmp_path).table["mean"][0] for sign in (1, -1))
    assert up == pytest.approx(1 - down)
    assert to_fit(suite(1), tmp_path)["signed"] == 0
