import os
import shutil
import time
import tracemalloc

import pandas as pd
import pytest
from click.testing import CliRunner

import mdbench
from mdbench.api import runs
from mdbench.cli.main import main
from mdbench.results import measuring, summarize
from tests.run.support import SMALL, records

SUITE = {"datasets": [SMALL], "models": ["ncpmda"], "protocols": [{"name": "kfold", "folds": 3}]}
KEY = "0123456789abcdef" * 4


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MDBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def put(path, days=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"x" * 1000)
    return aged(path, days)


def aged(path, days):
    os.utime(path, (time.time() - days * 86_400,) * 2)
    return path


def test_pruning_removes_what_is_spare_and_nothing_else(cache):
    mdbench.run(SUITE)
    idle, *fresh = records(cache)
    spare = [
        aged(idle, 31),
        put(cache / f"records-1/01/{KEY}.npz", 31),
        put(cache / f"drawings/{KEY}.npz", 31),
        put(cache / f"parsed/{KEY}.npz", 31),
        put(idle.with_name(f".{KEY[:32]}.partial"), 2),
    ]
    needed = [
        *fresh,
        put(cache / "data/hmdd2/pairs.txt", 400),
        put(idle.with_name(f".{KEY[1:33]}.partial")),
        put(cache / "records-of-mine/01/notes.npz", 400),
        put(cache / "drawings/mine.png", 400),
        put(cache / "inputs-raw/20240101120000123.npz", 400),
        put(cache / "derived/20240101120000123.npz", 400),
        put(cache / f"records-0123abcd/01/{KEY}.npz"),  # Another installation used it today.
    ]
    before = mdbench.store().set_index("kind")
    assert before.spare_bytes.sum() == sum(path.stat().st_size for path in spare)
    assert list(before.files) == [6, 2, 2, 1, 1, 2]
    assert "--prune would remove" in CliRunner().invoke(main, ["store"]).output
    assert all(path.exists() for path in spare)

    assert "Removed" in CliRunner().invoke(main, ["store", "--prune"]).output
    assert not any(path.exists() for path in spare) and all(path.exists() for path in needed)
    assert mdbench.run(SUITE).fits.computed == 1


def test_a_fit_that_a_run_reuses_is_no_longer_spare(cache):
    mdbench.run(SUITE)
    for path in records(cache):
        aged(path, 100)
    mdbench.run(SUITE | {"models": []})
    assert mdbench.store(prune=True).removed_files.sum() == 3
    assert mdbench.run(SUITE | {"models": []}).fits.computed == 0


def test_a_run_outlives_the_pruning_of_all_its_fits(cache, tmp_path, monkeypatch):
    suite = SUITE | {"keep-scores": True}
    whole = mdbench.run(suite, out=tmp_path / "whole")
    measured = runs._measured

    def after_pruning(*arguments):
        assert mdbench.store(prune=True, days=0).removed_files[0] == 6 and not records(cache)
        return measured(*arguments)

    monkeypatch.setattr(runs, "_measured", after_pruning)
    assert mdbench.run(suite, out=tmp_path / "pruned").table.equals(whole.table)
    one, other = (sorted(tmp_path.glob(f"{out}/scores/**/*.npy")) for out in ("whole", "pruned"))
    assert len(one) == 6 and [p.read_bytes() for p in one] == [p.read_bytes() for p in other]


def test_a_rerun_measures_again_only_if_something_has_changed(cache, monkeypatch):
    calls, summarized = [], summarize.summarize
    monkeypatch.setattr(summarize, "summarize", lambda *a: calls.append(1) or summarized(*a))
    first, again = mdbench.run(SUITE), mdbench.run(SUITE)
    assert len(calls) == 1 and first.files() == again.files()
    records(cache)[0].unlink()  # Its time will differ.
    changes = [{}, {"focus": "ncpmda"}, {"models": [{"name": "ncpmda", "label": "other"}]}]
    changes += [{"metrics": [{"name": "hits", "label": "top", "k": k}]} for k in (1, 2)]
    for number, change in enumerate(changes, 2):
        kept = mdbench.run(SUITE | change)
        assert len(calls) == number
    assert kept.table.equals(mdbench.run(SUITE | change, refit=True).table)


def test_a_mistyped_store_is_refused(tmp_path):
    with pytest.raises(mdbench.InputError, match="is not a folder"):
        mdbench.store(tmp_path / "absent", prune=True)


def test_no_table_depends_on_how_many_splits_are_measured_at_once(cache, monkeypatch):
    protocols = [{"name": "kfold", "folds": 4, "repeats": 3}, {"name": "new-disease", "folds": 3}]
    metrics = ["auc", "ap", "disease-auc", "optimistic-classification"]
    suite = SUITE | {"protocols": protocols, "metrics": metrics, "seeds": 2}
    together = mdbench.run(suite)
    monkeypatch.setattr(measuring, "PAIRS_AT_ONCE", 1)
    shutil.rmtree(cache / "derived")
    one_by_one = mdbench.run(suite)
    for name, table in vars(together).items():
        if isinstance(table, pd.DataFrame):
            pd.testing.assert_frame_equal(table, getattr(one_by_one, name), rtol=1e-9, atol=1e-12)


@pytest.mark.real_data
def test_a_record_is_small_and_memory_hardly_grows_with_the_splits(cache, monkeypatch):
    monkeypatch.setattr(measuring, "PAIRS_AT_ONCE", 5000)

    def peak(repeats):
        protocol = {"name": "kfold", "repeats": repeats}
        suite = {"datasets": ["hmdd2"], "models": ["ncpmda"], "protocols": [protocol]}
        mdbench.run(suite)
        shutil.rmtree(cache / "derived")
        tracemalloc.start()
        mdbench.run(suite)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    # With fewer than two batches of splits, the peak is still rising for another reason.
    few, many = peak(3), peak(7)
    # A split's own pairs take 25 kB, and the ranks of its two models would take 400 kB.
    assert (many - few) / 20 < 100_000
    assert max(path.stat().st_size for path in records(cache)) < 45_000
