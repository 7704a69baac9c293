import importlib
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

import mdbench
from mdbench.suite.read import read_suite, suite_bodies
from tests.models.support import needs_torch
from tests.report.made_up import cell, results_of

ROOT = Path(__file__).parents[2]
SUITES, REPORTS = ROOT / "benchmarks.yaml", ROOT / "reports"


@pytest.fixture
def record(monkeypatch):
    monkeypatch.syspath_prepend(REPORTS)
    return lambda name: importlib.import_module(f"record.{name}")


@pytest.mark.parametrize("name", list(suite_bodies(SUITES)))
@needs_torch
def test_each_suite_is_valid_and_keeps_to_the_stated_tolerances(name):
    suite = read_suite(SUITES, name)
    assert suite.description and suite.seed == 0
    for entry in suite.expect:
        assert entry.source and entry.model in suite.models and entry.metric in suite.metrics
        assert entry.tolerance == (0.005 if entry.metric == "auc" else 0.02)


@needs_torch
def test_the_record_says_what_was_not_run(tmp_path):
    command = [sys.executable, REPORTS / "regenerate.py", "--out", tmp_path]
    subprocess.run([*command, "--pages-only"], check=True, capture_output=True)
    overview = re.findall(r"^\| \[.*\| (.*) \|$", (tmp_path / "replication.md").read_text(), re.M)
    assert set(overview) == {"not run"}
    assert (tmp_path / "README.md").read_text().count("not run") == len(list(suite_bodies(SUITES)))
    wrong = subprocess.run([*command, "hmdd"], capture_output=True, text=True)
    assert wrong.returncode == 2 and "Did you mean 'hmdd2'" in wrong.stderr


def test_marks_follow_the_measurements(tmp_path, record):
    body = {
        "datasets": ["simulated"],
        "models": ["rwrmda", {"name": "rwrmda", "label": "stationary", "variant": "stationary"}],
        "metrics": ["auc"],
    }
    results = mdbench.run(body, out=tmp_path / "hmdd2", jobs=1)
    auc = dict(zip(results.table["model"], results.table["mean"], strict=True))
    entry = {"metric": "auc", "tolerance": 0.005, "source": "Figure 2"}
    body["expect"] = [
        {**entry, "model": "degree", "value": auc["degree"] + 0.004, "known-miss": "stale"},
        {**entry, "model": "stationary", "value": auc["stationary"]},
        {**entry, "model": "rwrmda", "value": auc["stationary"], "known-miss": "a|b"},
    ]
    (tmp_path / "suites.yaml").write_text(yaml.safe_dump({"suites": {"hmdd2": body}}))
    stored = record("stored").Stored(tmp_path / "suites.yaml", tmp_path)
    section = record("section").Section()
    section.findings(record("claims").expected(stored, "hmdd2", "Figure 2"))
    assert section.tally() == "1 reproduced, 1 met by a degraded variant, 1 missed"
    assert f"| {auc['rwrmda']:.4f} | **missed** (1) |" in section.blocks[0]
    assert section.blocks[1] == r"1. a\|b"
    page = record("replication").replication_page(stored)
    assert "is an inference" in page and f"| stationary | {auc['stationary']:.4f} |" in page


@needs_torch
def test_the_reports_folder_is_small_current_and_whole(record):
    assert sum(file.stat().st_size for file in REPORTS.rglob("*") if file.is_file()) < 20_000_000
    stored = record("stored").Stored(SUITES, REPORTS)
    for name, text in record("index").pages_of(stored).items():
        assert (REPORTS / name).read_text("utf-8") == text, "run reports/regenerate.py --pages-only"
        for link in re.findall(r"\]\(([^#)]+)\)", text):
            assert (REPORTS / link).is_file(), link


@needs_torch
def test_the_readme_and_the_manual_quote_the_stored_results(record):
    pages = record("quotes").quoting_pages(record("stored").Stored(SUITES, REPORTS), ROOT)
    assert ROOT / "README.md" in pages
    for path, text in pages.items():
        assert path.read_text("utf-8") == text, "run reports/regenerate.py --pages-only"


def test_the_stored_results_bear_out_what_is_said_of_them(record):
    quotes, stored = record("quotes"), record("stored").Stored(SUITES, REPORTS)

    def ahead(suite, protocol, floor="degree", metrics=("auc", "ap")):
        tests = quotes.against(stored, suite, protocol, floor).reset_index()
        return set(tests.query("metric in @metrics and difference > 0 and p_holm < 0.05").model)

    for suite, protocol in quotes.FORECASTS.values():
        assert quotes.means(stored, suite, protocol).ap.idxmax() == "mdstack"
    winners = ahead("board-hmdd2", "kfold") | ahead("board-hmdd2", "by-paper")
    winners |= ahead("board-hmdd2", "temporal")
    networks = {"nimcgcn", "mmgcn", "gaemda", "agaemd", "minimda", "mkgat", "lagcn"}
    assert "mdstack" in winners
    assert not networks & {label.removesuffix("-early") for label in winners}


def test_a_lead_is_over_the_strongest_floor_and_stands_beside_its_interval(record):
    skills = {"degree": 0, "paper-count": 1.45, "near": 1.5, "far": 3}
    cells = [cell(model, skill, seed=seed) for seed, (model, skill) in enumerate(skills.items())]
    results = results_of(cells)
    far, near = record("leads").leads(results, "kfold", "auc").values()
    test = results.tests.query("model == 'far' and against == 'paper-count' and metric == 'auc'")
    difference, low, high = test[["difference", "ci_low", "ci_high"]].iloc[0]
    expected = f"{difference:+.3f} [{low:+.3f}, {high:+.3f}] against `paper-count`, significant"
    assert str(far).startswith(expected) and far.is_significant
    assert "not significant" in str(near) and not near.is_significant
    untested = replace(results, tests=results.tests[:0])
    assert str(record("leads").leads(untested, "kfold", "auc")["far"]).endswith("not tested")


@pytest.mark.real_data
def test_ncpmda_gives_six_figures_of_the_pmfmda_papers_table_1_to_four_decimals(record):
    published = {
        "Melanoma": 0.6785,
        "Breast Neoplasms": 0.7866,
        "Colorectal Neoplasms": 0.5714,
        "Glioblastoma": 0.4779,
        "Pancreatic Neoplasms": 0.6269,  # The paper's "stomach".
        "Prostatic Neoplasms": 0.5505,  # Its "bladder".
    }
    areas = record("ncpmda_table1").areas(list(published))["area"]
    assert areas.tolist() == pytest.approx(list(published.values()), abs=0.00005)
