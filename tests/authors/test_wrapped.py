"""`command` and `classifier` can do what a plugin can."""

import sys

import pytest

import mdbench
from mdbench.host.fingerprint import Fingerprints
from mdbench.suite.read import read_suite
from tests.models.support import build

PROGRAM = """
import json, numpy as np
sign = json.load(open('input/task.json'))['settings']['scale']['sign']
known = np.load('input/associations.npy')
np.save('output/scores.npy', sign * np.outer(known.sum(1), known.sum(0)))
"""
CITATION = "@misc{counting, title = {Counting pairs}}"


def suite(model):
    return {"datasets": ["simulated"], "models": [model], "protocols": ["holdout"]}


@pytest.mark.parametrize("grid", [{"settings.C": [0.1, 1]}, {"settings": {"C": [0.1, 1]}}])
def test_a_grid_reaches_inside_settings_and_keeps_the_rest(grid):
    entry = {"name": "classifier", "settings": {"max_iter": 50}, "grid": grid}
    models = read_suite(suite(entry)).models
    for value in (0.1, 1):
        settings = models[f"classifier[settings.C={value}]"].model.settings
        assert settings == {"max_iter": 50, "C": value}


@pytest.mark.parametrize(
    ("key", "message"),
    [("C", r"Write settings\.C"), ("settings.D", "do not fit"), ("components.x", "no mapping")],
)
def test_a_wrong_key_says_what_is_wrong(key, message):
    entry = {"name": "classifier", "settings": {"C": 1}, "grid": {key: [1, 2]}}
    with pytest.raises(mdbench.InputError, match=message):
        read_suite(suite(entry))


def test_a_tuned_program_with_a_citation_and_development_data(tmp_path):
    (tmp_path / "count.py").write_text(PROGRAM)
    entry = {
        "name": "command",
        "label": "counting",
        "run": [sys.executable, str(tmp_path / "count.py")],
        "format": "npy",
        "citation": CITATION,
        "developed-on": ["simulated"],
        "tune": {"over": {"settings.scale.sign": [-1, 1]}, "folds": 2},
    }
    results = mdbench.run(suite(entry), out=tmp_path / "out", jobs=1)

    row = results.table.query("model == 'counting' and metric == 'auc'").iloc[0]
    assert row["mean"] > 0.6 and row["development"]
    written = "".join(file.read_text("utf-8") for file in (tmp_path / "out").glob("paper/*.bib"))
    assert CITATION in written
    assert str(tmp_path) not in (tmp_path / "out/report.md").read_text("utf-8")


def test_a_citation_refits_nothing():
    plain, cited, other = (
        Fingerprints().component(build("classifier", **parameters))
        for parameters in ({}, {"citation": CITATION}, {"negative_ratio": 2})
    )
    assert plain == cited != other


def test_a_classifier_gives_probabilities_and_its_history():
    estimator = {"estimator": "sklearn.neural_network.MLPClassifier", "settings": {"tol": 0.1}}
    train = mdbench.training_view("simulated", "classifier")
    assert build("classifier").score(train).min() < 0
    assert 0 <= build("classifier", scores="probabilities").score(train).min() < 0.5
    losses = build("classifier", **estimator).fit(train).history["loss"]
    assert losses.iloc[-1] < losses.iloc[0]
