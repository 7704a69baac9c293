import gzip
import io
from dataclasses import replace

import pandas as pd
import pytest

from mdbench import InputError, Results
from mdbench.core import stored_results
from mdbench.core.stored_results import STORED
from mdbench.results.table_columns import COLUMNS
from mdbench.runner.cell import Cell
from tests.summary.cells import cell, summary

ON_REQUEST = ("ablations", "seeds", "thresholds", "histories")


@pytest.fixture(scope="module")
def results():
    return summary(
        *(cell(model, 1, dataset=dataset) for model in ("NA", "007") for dataset in ("a", "é")),
        cell("=1+1", 2, splits=1, grid="g", point={"rank": 2}, leaks=True),
        replace(cell("NA", 2, dataset="a", honest_recipe="leak-free"), similarity="all"),
        Cell("a", "gip", "b", "kfold", "failed", 'two\nlines, "quoted"'),
    )


@pytest.mark.parametrize("empty", [False, True])
def test_the_stored_file_restores_everything_exactly(results, empty, tmp_path):
    results = summary() if empty else results
    (tmp_path / STORED).write_bytes(results.files()[STORED])
    restored = Results.open(tmp_path)
    for name in COLUMNS:
        assert getattr(results, name).empty == (empty or name in ON_REQUEST)
        pd.testing.assert_frame_equal(
            getattr(restored, name), getattr(results, name), check_exact=True
        )
    assert restored.files() == replace(results, board=None).files()


def test_results_csv_has_the_promised_columns_and_no_formula(results):
    table = pd.read_csv(io.BytesIO(results.files()["results.csv"]))
    assert (
        " ".join(table.columns[:9]) == "dataset similarity model protocol metric mean std n status"
    )
    assert "'=1+1" in set(table["model"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "has no results.json.gz"),
        (b"<html>", "damaged"),
        (gzip.compress(b'{"format": 1}' * 9)[:-12], "damaged"),
        (gzip.compress(b"[]"), "damaged"),
        (gzip.compress(b'{"format": 1, "tables": {}}'), "damaged"),
        (gzip.compress(b'{"format": 99}'), "Upgrade mdbench"),
        (gzip.compress(b" " * 2000), "unpacks to over 1,000 bytes"),
    ],
    ids=["missing", "not-gzip", "cut-short", "a-list", "no-tables", "newer", "too-large"],
)
def test_a_bad_stored_file_is_bad_input(content, message, tmp_path, monkeypatch):
    monkeypatch.setattr(stored_results, "MAX_STORED_BYTES", 1000)
    if content is not None:
        (tmp_path / STORED).write_bytes(content)
    with pytest.raises(InputError, match=message):
        Results.open(tmp_path)
