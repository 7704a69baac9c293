"""Results that a release stored must open in every later one. Never rewrite these folders."""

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
