"""The gate passes only when it has checked."""

import json
from xml.etree import ElementTree

import pandas as pd
import pytest
import yaml

import mdbench
from tests.run.support import CRASH, SHORT, SMALL, mdbench_cli, model, write_suite

BODY = {"datasets": [SMALL], "models": ["degree"], "metrics": ["auc"]}


@pytest.fixture
def two_suites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    suites = {"quick": BODY, "unpinned": {"models": ["no-such"]}, "real": BODY | {"seed": 1}}
    (tmp_path / "benchmarks.yaml").write_text(yaml.safe_dump({"suites": suites}, sort_keys=False))
    for name in ("quick", "real"):
        mdbench.check(suite=name, update=True)
    pins = json.loads((path := tmp_path / "benchmarks.pins.json").read_text())
    pins["suites"]["real"][0]["value"] = 0.99
    path.write_text(json.dumps(pins))
    return tmp_path


def test_every_suite_with_pins_is_checked(two_suites):
    done = mdbench_cli("check", "--out", "results", "--junit", "junit.xml")
    assert done.returncode == 1 and "FAIL     pin    real: " in done.stdout
    table = pd.read_csv("results/check.csv")
    assert dict(zip(table.suite, table.verdict, strict=True)) == {"quick": "pass", "real": "fail"}
    assert "Check failed" in (two_suites / "results/check.md").read_text()
    assert [each.get("failures") for each in ElementTree.parse("junit.xml").getroot()] == ["0", "1"]
    assert mdbench.Results.open("results/suites/real").manifest["seed"] == 1
    assert mdbench.check(suite="quick").passed
    mdbench.check(update=True)
    assert list(mdbench.check().verdicts.verdict) == ["pass", "pass"]


def test_pins_of_a_suite_that_was_renamed_are_not_passed_over(two_suites):
    file = two_suites / "benchmarks.yaml"
    file.write_text(file.read_text().replace("real:", "renamed:"))
    with pytest.raises(mdbench.InputError, match="pins for the suite 'real'"):
        mdbench.check()


PLAIN = "return train.associations"
EXPECT = [{"model": "degree", "metric": "auc", "value": 0, "tolerance": 0}]
EXITS_IN_SIDE_DATA = """
class Mine(mdbench.Dataset):
    name = "mine"
    def load(self): return mdbench.load("simulated")
    def side_data(self): os._exit(0)
"""


@pytest.mark.parametrize(
    ("member", "cause"),
    [
        ("def model_post_init(self, _): sys.exit()", "SystemExit"),
        (f"def model_post_init(self, _): {CRASH}", "crashed"),
        ("def files(self): time.sleep(600)", "time limit"),
        ("def inputs(self): os._exit(0)", "exited with status 0"),
        (None, "exited with status 0"),
    ],
)
def test_a_component_that_does_not_survive_being_set_up_is_named(tmp_path, member, cause):
    keys = {"models": ["mine"]} if member else {"datasets": ["mine"]}
    source = model("mine", PLAIN, member) if member else EXITS_IN_SIDE_DATA
    suite = write_suite(tmp_path, source, expect=EXPECT, **keys, **{"time-limit": SHORT})
    with pytest.raises(mdbench.InputError, match=f"line .* 'mine' did not survive .*{cause}"):
        mdbench.check(suite)


@pytest.mark.parametrize(
    "member",
    [
        "def memory(self, mirnas, diseases): return os._exit(0) if mirnas == 40 else 1",
        "__import__('atexit').register(os._exit, 0)",
    ],
)
def test_no_plugin_chooses_the_commands_exit_status(tmp_path, member):
    suite = write_suite(tmp_path, model("mine", PLAIN, member), models=["mine"], expect=EXPECT)
    assert mdbench_cli("check", suite, "--out", tmp_path / "out").returncode == 1
