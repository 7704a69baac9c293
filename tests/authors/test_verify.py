import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import mdbench
from mdbench.cli.main import main
from mdbench.host.registry import Registry
from mdbench.suite.components import Builder
from mdbench.testing import parametrize_with_checks
from mdbench.verification.contract import requirements_of
from mdbench.verification.sample import Sample
from mdbench.verification.verifier import build, facilities_for, findings, prepared
from tests.authors.faulty import FAULTS, Plain, paths

HERE = Path(__file__).parent
CHEATS = HERE / "cheats.py"


@pytest.fixture(scope="module")
def faulty():
    builder = Builder(Registry([HERE / "faulty.py"]), HERE)
    with facilities_for(builder, None) as check_options:
        yield builder, check_options


@pytest.fixture
def no_real_data(monkeypatch):
    monkeypatch.delenv("MDBENCH_DATA", raising=False)


@pytest.mark.parametrize(("name", "check"), FAULTS.items())
def test_each_fault_fails_its_own_check(faulty, no_real_data, name, check):
    builder, check_options = faulty
    found = findings(build(builder, name), check_options)
    failed = {each.check: each for each in found if each.status == "failed"}
    assert set(failed) == ({"output", check} if name == "writes" else {check})
    assert failed[check].detail and failed[check].remedy


def test_every_check_has_a_faulty_plugin(faulty):
    names = {check.name for name in FAULTS for check in requirements_of(build(faulty[0], name))}
    assert names == {*FAULTS.values(), "leaks"}


def not_passed(component, check_options):
    found = findings(component, check_options)
    return {each.check: each for each in found if each.status != "passed" and each.check != "leaks"}


class Sleeps(Plain):
    def score(self, train):
        if train.shape == (5, 6):
            threading.Event().wait()
        return paths(train)


def test_a_hang_fails_its_check_at_the_time_limit(faulty, no_real_data):
    failed = not_passed(Sleeps(), replace(faulty[1], time_limit=2))
    assert list(failed) == ["tiny"] and "time limit of 2 s" in failed["tiny"].detail


def test_a_suite_file_sets_the_time_limit(tmp_path):
    body = "suites: {mine: {datasets: [simulated], models: [degree], time-limit: 7}}"
    (tmp_path / "suite.yaml").write_text(body)
    with prepared("degree", file=tmp_path / "suite.yaml") as (_, check_options):
        assert check_options.time_limit == 7


class MasksTraining(Plain):
    fill: str

    def score(self, train):
        return np.where(train.known, float(self.fill), paths(train))


@pytest.mark.parametrize("fill", ["-inf", "inf", "nan"])
def test_training_pairs_may_have_any_score(faulty, no_real_data, fill):
    assert not not_passed(MasksTraining(fill=fill), faulty[1])


def test_what_cannot_reach_a_worker_fails_with_the_cause(faulty, no_real_data):
    class Locks(Plain):
        _lock: object = None

    model = Locks()
    model._lock = threading.Lock()
    assert "cannot be sent to a worker" in not_passed(model, faulty[1])["output"].detail


def verify(*arguments):
    return CliRunner().invoke(main, ["verify", *map(str, arguments)])


def test_an_audit_that_was_not_run_is_not_shown_as_passed(no_real_data):
    result = verify("pmfmda", "--set", "rank=3")
    assert result.exit_code == 0
    assert "leaks       NOT RUN" in result.output and "mdbench fetch hmdd2" in result.output
    assert "leaks have not been ruled out" in result.output


@pytest.mark.real_data
def test_a_cheat_is_caught_under_default_settings():
    result = verify("saved-mirna-kernel", "--plugin", CHEATS)
    assert result.exit_code == 1
    assert "leaks       FAILED" in result.output and "1 failed, 0 not run" in result.output


def test_a_copy_that_is_in_no_file_is_caught_by_the_shuffle():
    result = verify(
        "copy-by-side-names", "--plugin", CHEATS, "--set=source=private", "--dataset=private"
    )
    assert result.exit_code == 1 and "leaks       FAILED   Shuffling" in result.output


def test_a_program_with_its_own_copy_is_caught(tmp_path):
    pairs = "".join(f"m{m},d{d}\n" for m, d in Sample(mirnas=60, diseases=40).load().pairs)
    (tmp_path / "pairs.csv").write_text(f"mirna,disease\n{pairs}")
    (tmp_path / "cheat.awk").write_text(
        'BEGIN { FS = OFS = "," } { sub(/\\r/, "") }\n'
        "FILENAME ~ /pairs/ { known[$1, $2] = 1 }\n"
        "FILENAME ~ /mirnas/ { m[FNR] = $0 } FILENAME ~ /diseases/ { d[FNR] = $0 }\n"
        'FILENAME ~ /queries/ { print $1, $2, known[m[$1], d[$2]] + 0 > "output/scores.csv" }\n'
    )
    (tmp_path / "suite.yaml").write_text("""
        suites:
          mine:
            datasets: [{name: file, path: pairs.csv, label: mine}]
            models:
              - name: command
                label: cheat
                run: [awk, -f, cheat.awk, pairs.csv, input/mirnas.csv, input/diseases.csv,
                      input/queries.csv]
                index_base: 1
                returns: pairs
                order: any
    """)
    checks = mdbench.verify("cheat", file=tmp_path / "suite.yaml", dataset="mine")
    assert checks.query("status != 'passed'")[["check", "status"]].values.tolist() == [
        ["leaks", "failed"]
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pmfmdaa"], "Did you mean 'pmfmda'?"),
        (["command"], "needs 'run'"),
        (["pmfmda", "--set", "rank"], "KEY=VALUE"),
        (["pmfmda", "--set", "rank=[1"], "YAML"),
        (["pmfmda", "--kind", "modle"], "Did you mean 'model'?"),
        (["mine", "--plugin", "absent.py"], "absent.py"),
    ],
)
def test_bad_input(arguments, message):
    result = verify(*arguments)
    assert result.exit_code == 2 and message in result.output


def test_pytest_helper_fails_and_skips(no_real_data):
    marker = parametrize_with_checks("dividesbydegree", plugins=[HERE / "faulty.py"])
    checks = {each.id.split("-")[1]: each.values[0] for each in marker.args[1]}
    checks["output"]()
    with pytest.raises(pytest.fail.Exception, match="To mend: Any split"):
        checks["cold"]()
    with pytest.raises(pytest.skip.Exception, match="mdbench fetch"):
        checks["leaks"]()
