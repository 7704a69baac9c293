import pytest

import mdbench
from mdbench.results.output import OutputFolder
from tests.run.support import mdbench_cli, records, write_suite


def test_a_users_file_in_the_way_stops_the_run_before_any_work(tmp_path):
    (tmp_path / "report.md").write_text("my notes")
    done = mdbench_cli("run", write_suite(tmp_path), "--out", tmp_path, "--cache", tmp_path)
    assert done.returncode == 2
    assert "report.md" in done.stderr
    assert (tmp_path / "report.md").read_text() == "my notes"
    assert not records(tmp_path)


def test_only_our_own_unchanged_files_are_replaced_or_removed(tmp_path):
    folder = OutputFolder(tmp_path)
    folder.write({"a": b"1", "old/b": b"1", "edited": b"1"})
    (tmp_path / "edited").write_text("mine now")
    (tmp_path / "old/theirs").write_text("mine")
    folder.write({"a": b"2"})
    assert (tmp_path / "a").read_bytes() == b"2"
    assert not (tmp_path / "old/b").exists()
    assert (tmp_path / "old/theirs").exists()
    with pytest.raises(mdbench.InputError, match="edited"):
        folder.write({"a": b"3", "edited": b"3"})
    assert (tmp_path / "a").read_bytes() == b"2"
    assert (tmp_path / "edited").read_text() == "mine now"


@pytest.mark.parametrize("name", ["../x", "/x", "a/../../x"])
def test_nothing_is_written_outside(tmp_path, name):
    with pytest.raises(mdbench.MdbenchError, match="outside"):
        OutputFolder(tmp_path / "out").write({name: b""})


def test_a_link_is_not_written_through(tmp_path):
    (tmp_path / "a").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(mdbench.InputError):
        OutputFolder(tmp_path).write({"a": b""})
