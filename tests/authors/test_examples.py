import shutil
from pathlib import Path

import pytest

import mdbench

EXAMPLES = Path(__file__).parents[2] / "examples"


def means(table):
    assert set(table["status"]) == {"ok"}
    return table.pivot(index="metric", columns="model", values="mean")


def run(example):
    return means(mdbench.run(EXAMPLES / example / "benchmarks.yaml", jobs=1).table)


def test_local_model():
    assert len((EXAMPLES / "local/two_step.py").read_text().splitlines()) <= 15
    assert run("local").loc["auc", "two-step"] > 0.6


def test_classifiers():
    assert run("classifier").loc["auc", ["logistic", "forest"]].min() > 0.6


@pytest.mark.real_data
def test_the_network_over_genes_learns():
    pytest.importorskip("torch")
    suite = {
        "plugins": [str(EXAMPLES / "genes/gene_network.py")],
        "datasets": ["hmdd2"],
        "models": ["gene-network"],
        "protocols": ["holdout"],
        "metrics": ["auc"],
    }
    assert means(mdbench.run(suite, jobs=1).table).loc["auc", "gene-network"] > 0.8


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_octave_and_its_python_twin_give_the_same_figures():
    figures = run("octave")
    assert figures.loc["auc", "propagate-octave"] > 0.6
    twin = figures["propagate-python"].to_numpy()
    assert figures["propagate-octave"].to_numpy() == pytest.approx(twin, abs=1e-9)
