"""Results that a release stored must open in every later one. Never rewrite these folders."""

import gzip
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import mdbench


@pytest.mark.parametrize(
    "stored", sorted(Path(__file__).parent.glob("format-*")), ids=lambda p: p.name
)
def test_stored_results_open_whole_and_can_be_redrawn(tmp_path, stored):
    results = mdbench.redraw(shutil.copytree(stored, tmp_path / "run"))
    columns = ["model", "protocol", "status", "mean", "std", "n"]
    written = pd.read_csv(stored / "results.csv")[columns]
    pd.testing.assert_frame_equal(results.table[columns], written, check_dtype=False, atol=1e-6)
    assert len(results.splits) == written.n.sum()
    assert "ncpmda" in (tmp_path / "run/report.html").read_text()


def test_format_2_keeps_every_value_and_gains_what_follows_from_them():
    folder = Path(__file__).parent / "format-2"
    before = json.loads(gzip.decompress((folder / "results.json.gz").read_bytes()))
    results = mdbench.Results.open(folder)
    after = json.loads(gzip.decompress(results.files()["results.json.gz"]))
    for name, columns in before["tables"].items():
        assert {column: after["tables"][name][column] for column in columns} == columns
    assert results.measured_in == 2 and results.histories.empty and results.ablations.empty
    assert set(results.table.seeds) == {1} and not results.table.optimistic.any()
    assert list(results.tests.quoted) == list(results.tests.against == "degree")
    assert list(results.times.seconds_per_fit) == list(results.times.seconds_per_record)


@pytest.mark.parametrize("stored", ["format-2", "format-3"])
def test_a_redrawn_report_says_that_its_tests_are_the_earlier_ones(tmp_path, stored):
    folder = shutil.copytree(Path(__file__).parent / stored, tmp_path / "run")
    assert "clustered-t" in set(mdbench.redraw(folder).table.interval)
    for name in ("report.html", "report.md", "paper/methods.tex"):
        text = (folder / name).read_text()
        assert "a test that it no longer uses" in text
        assert "logit" not in text and "cameron" not in text


def test_format_1_keeps_every_value_and_is_described_as_what_it_is(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "run")
    before = json.loads(gzip.decompress((folder / "results.json.gz").read_bytes()))
    saved = mdbench.redraw(folder).files()["results.json.gz"]
    after = json.loads(gzip.decompress(saved))
    assert after["format"] == 5 and after["manifest"] == before["manifest"]
    for name, columns in before["tables"].items():
        assert {column: after["tables"][name][column] for column in columns} == columns

    (folder / "results.json.gz").write_bytes(saved)
    redrawn = mdbench.redraw(folder)
    assert redrawn.leaks.empty and redrawn.matched.empty
    for name in ("report.html", "report.md", "paper/methods.tex"):
        text = (folder / name).read_text()
        assert "An earlier mdbench" in text and "Nadeau" in text and "clustered" not in text
        assert "matched-auc" not in text
