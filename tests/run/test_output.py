import io
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from rich.cells import cell_len

import mdbench
from mdbench.cli.main import main
from mdbench.core import atomic
from mdbench.drawing.terminal import say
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


@pytest.mark.parametrize("name", ["../x", "/x", "a/../../x", "..\\x", "C:x", "//host/share/x"])
def test_nothing_is_written_outside(tmp_path, name):
    with pytest.raises(mdbench.MdbenchError, match="outside"):
        OutputFolder(tmp_path / "out").write({name: b""})


@pytest.mark.parametrize("name", ["con", "NUL", "aux.v2", "com1"])
def test_no_file_is_named_after_a_windows_device(name):
    assert mdbench.file_name(name).startswith("x-")


@pytest.mark.parametrize("encoding", ["gbk", "cp1252", "ascii"])
def test_redirected_output_holds_any_name_in_any_encoding(monkeypatch, tmp_path, encoding):
    suite = write_suite(tmp_path, models=[{"name": "ncpmda", "label": "β†"}])
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(written := io.BytesIO(), encoding))
    with pytest.raises(SystemExit, match="0"):
        main(["run", str(suite), "--dry-run"])
    rows = [row for row in written.getvalue().decode(encoding).splitlines() if "kfold" in row]
    assert "β†".encode(encoding, "backslashreplace").decode(encoding) in rows[0]
    assert len(set(map(cell_len, rows))) == 1
    say("β†")


def test_a_link_is_not_written_through(tmp_path):
    with suppress(OSError):
        (tmp_path / "a").symlink_to(tmp_path / "elsewhere")
    if not (tmp_path / "a").is_symlink():
        pytest.skip("no link can be made: Wine has none, and Windows asks for a privilege")
    with pytest.raises(mdbench.InputError):
        OutputFolder(tmp_path).write({"a": b""})


def test_two_runs_into_one_folder_leave_the_files_of_one(tmp_path, monkeypatch):
    def slowly(partial, path):
        time.sleep(0.002 if threading.current_thread().name.endswith("0") else 0)
        replace(partial, path)

    def write(content):
        start.wait()
        OutputFolder(tmp_path).write({f"file-{number}": content for number in range(50)})

    replace, start = atomic._replace, threading.Barrier(2)
    monkeypatch.setattr(atomic, "_replace", slowly)
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(write, [b"one", b"other"]))
    assert len({path.read_bytes() for path in tmp_path.glob("file-*")}) == 1


def test_a_full_disk_leaves_the_earlier_files_as_they_were(tmp_path, monkeypatch):
    OutputFolder(tmp_path).write({"a": b"old", "b": b"old"})
    write = Path.write_bytes

    def until_full(path, content):
        if content == b"too much":
            raise OSError(28, "No space left on device")
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", until_full)
    with pytest.raises(mdbench.MdbenchError, match="No space"):
        OutputFolder(tmp_path).write({"a": b"new", "b": b"too much"})
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == b"old"
