"""A dataset of other things than miRNAs."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from mdbench.cli.main import main

pytestmark = pytest.mark.usefixtures("scratch")

SUITE = """
suites:
  mine:
    datasets: [{name: file, path: pairs.csv, label: drugs, entities: [drug, disease]}]
    models: [ncpmda]
    protocols: [{name: kfold, folds: 3, repeats: 1}, {name: new-mirna, folds: 3, repeats: 1}]
"""


def test_the_report_and_the_candidates_of_drugs_never_say_mirna(tmp_path):
    pairs = np.argwhere(np.random.default_rng(0).random((40, 20)) < 0.25)
    rows = [(f"Drug{drug}ol", f"Ailment {disease}") for drug, disease in pairs]
    pd.DataFrame(rows, columns=["drug", "disease"]).to_csv(tmp_path / "pairs.csv", index=False)
    (suite := tmp_path / "benchmarks.yaml").write_text(SUITE)
    out = tmp_path / "out"
    question = ["--dataset", "drugs", "--model", "ncpmda", "--disease", "Ailment 3"]
    texts = {}
    for command in (
        ["run", suite, "--out", out, "--jobs", "1"],
        ["predict", "--file", suite, *question, "--out", out / "candidates.html"],
    ):
        done = CliRunner().invoke(main, list(map(str, command)))
        assert done.exit_code == 0, done.output
        texts[command[0]] = done.output
    for suffix in ("html", "md", "tex", "svg"):
        texts |= {path.name: path.read_text("utf-8") for path in out.rglob(f"*.{suffix}")}
    assert [name for name, text in texts.items() if "miRNA" in text] == []
    assert "drugs and 20 diseases" in texts["methods.tex"] and "New drugs" in texts["report.md"]
    assert ">mirna<" not in texts["candidates.html"] and ">drug<" in texts["candidates.html"]
