from dataclasses import replace
from xml.etree import ElementTree

import pytest

from mdbench import InputError
from mdbench.report import gate_output as formats
from mdbench.results.pins import pinned_file, read_pins, update_pins
from mdbench.results.verdicts import Verdict, verdicts
from mdbench.runner.cell import Cell
from mdbench.suite.read import read_suite
from mdbench.suite.schema import Expectation
from tests.summary.cells import cell, summary

RESULTS = summary(
    cell("a", 2),
    cell("a", 5, dataset="other", leaks=True),
    Cell("third", "leak-free", "a", "kfold", "skipped", "needs expression"),
)
AUC = RESULTS.table["mean"][0]


@pytest.fixture(scope="module")
def suite():
    return read_suite({"datasets": ["simulated"], "models": ["degree"]})


def judged(suite, **changes):
    entry = {"dataset": "toy", "model": "a", "metric": "auc", "value": AUC, "tolerance": 0.01}
    return verdicts(RESULTS, replace(suite, expect=[Expectation(**entry | changes)]))


@pytest.mark.parametrize(
    ("changes", "verdict", "reason"),
    [
        ({"value": AUC + 0.01}, "pass", ""),
        ({"tolerance": 0}, "pass", ""),
        ({"value": AUC + 0.011}, "fail", ""),
        ({"value": AUC - 0.011}, "fail", ""),
        ({"value": 0.99, "known_miss": "other data"}, "miss", ""),
        ({"known_miss": "other data"}, "fail", "now holds"),
        ({"metric": "acu"}, "fail", "no metric 'acu'. Did you mean 'auc'?"),
        ({"model": "b", "known_miss": "other data"}, "fail", "matches no result"),
        ({"dataset": "third"}, "fail", "needs expression"),
    ],
)
def test_an_expectation_gets_its_verdict(suite, changes, verdict, reason):
    [row] = judged(suite, **changes).itertuples()
    assert row.verdict == verdict
    assert reason in row.reason


def test_a_label_left_out_holds_every_measured_match_to_the_figure(suite):
    table = judged(suite, dataset=None, source="Table 1")
    shown = table[["dataset", "verdict", "leaks", "source"]].to_numpy().tolist()
    assert shown == [["toy", "pass", False, "Table 1"], ["other", "fail", True, "Table 1"]]
    assert list(table["difference"]) == list(table["measured"] - AUC)


def test_a_failed_pairing_fails_though_nothing_is_expected_of_it(suite):
    table = verdicts(summary(Cell("toy", "gip", "b", "kfold", "failed", "crashed")), suite)
    assert set(zip(table.kind, table.verdict, table.reason, strict=True)) == {
        ("run", "fail", "crashed")
    }


def test_updating_keeps_other_suites_and_edited_tolerances(suite, tmp_path):
    first = replace(suite, path=tmp_path / "b.yaml", name="first")
    update_pins(first.path, first, RESULTS)
    pinned = pinned_file(first.path)
    pinned.write_text(pinned.read_text().replace("0.0005}", "0.02}", 1))
    before = read_pins(first)
    update_pins(first.path, replace(suite, name="second"), summary(cell("a", 0)))
    assert read_pins(first) == before
    after = update_pins(first.path, first, summary(cell("a", 1)))
    assert [pin.tolerance for pin in after] == [0.02, 0.002, 0.002, 0.0005]
    assert after[0].value != before[0].value


def test_a_pin_without_a_result_fails_and_a_result_without_a_pin_is_shown(suite, tmp_path):
    pins = update_pins(tmp_path / "b.yaml", suite, summary(cell("a", 2), cell("gone", 2)))
    table = verdicts(RESULTS, suite, pins)
    assert list(table["verdict"]) == ["pass"] * 4 + ["fail"] * 4 + ["unpinned"] * 4


def test_a_metric_with_no_tolerance_is_pinned_to_the_last_decimal(suite, tmp_path, monkeypatch):
    monkeypatch.setattr(type(suite.metrics["auc"]), "pin_tolerance", 0)
    pins = update_pins(tmp_path / "b.yaml", suite, RESULTS)
    assert {pin.tolerance for pin in pins if pin.metric == "auc"} == {1e-6}
    assert set(verdicts(RESULTS, suite, pins)["verdict"]) == {"pass"}


@pytest.mark.parametrize(
    "text", ["<<<<<<< HEAD", '{"format": 2, "suites": {}}', '{"format": 1, "suites": {"s": [{}]}}']
)
def test_a_damaged_pinned_file_is_refused_and_left_alone(suite, text, tmp_path):
    (tmp_path / "b.pins.json").write_text(text)
    with pytest.raises(InputError, match=r"b\.pins\.json: .* Mend it"):
        update_pins(tmp_path / "b.yaml", suite, RESULTS)
    assert (tmp_path / "b.pins.json").read_text() == text


def test_labels_stay_text_in_every_format():
    odd = Verdict(
        "expect", "<b>|\x1b[2J", "s", "m", "p", "auc", "fail", reason="a\nb\0", leaks=True
    )
    odd = odd._replace(suite="\x01&")
    rows = [odd, odd._replace(verdict="miss"), odd._replace(verdict="pass")]
    [xml] = ElementTree.fromstring(formats.junit(rows))
    assert [xml.get(count) for count in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert xml[0].get("name") == "<b>| [2J / s / m / p / auc (LEAKS)"
    assert rb"| fail | \<b\>\| \[2J / s" in formats.markdown(rows)
    assert "\x1b" not in formats.plain_text(rows)
