"""Plugins that misbehave, and runs that are cut short."""

import os
import random
import signal
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest

import mdbench
from tests.run.support import (
    CRASH,
    CRASHED,
    SHORT,
    SMALL,
    THREE_FOLDS,
    alive,
    command,
    mdbench_cli,
    model,
    reason,
    records,
    statuses,
    wait_until,
    write_plugin,
    write_suite,
)
from tests.systems import WINDOWS

FAULTS = {
    "raises": ("raise ValueError('no good')", "ValueError: no good (mine.py, line"),
    "undefined": ("return train.associations * np.nan", "NaN"),
    "transposed": ("return train.associations.T", "shape (30, 40)"),
    "nothing": ("pass", "NoneType"),
    "writes": ("train.associations[0, 0] = 1", "read-only"),
    "quits": ("sys.exit(0)", "SystemExit"),
    "exits": ("os._exit(3)", "exited with status 3"),
    "segfaults": (CRASH, CRASHED),
}
KILLED = signal.SIGTERM if WINDOWS else -signal.SIGKILL
SLOW = model("slow", "time.sleep(0.15); return train.rng().random(train.shape)")


def test_a_faulty_model_fails_its_own_cell_only(tmp_path):
    faulty = [model(name, body) for name, (body, _) in FAULTS.items()]
    chatty = model("chatty", "print('hello', sys.stdin.read()); return train.associations")
    suite = write_suite(tmp_path, *faulty, chatty, models=[*FAULTS, "chatty", "ncpmda"])
    done = mdbench_cli("run", suite, "--out", tmp_path / "out")
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    table = pd.read_csv(tmp_path / "out/results.csv").groupby("model").first()
    assert set(table.index[table.status == "ok"]) == {"chatty", "ncpmda", "degree"}
    for name, (_, cause) in FAULTS.items():
        assert cause in table.reason[name]


def test_a_hang_is_ended_once_with_all_that_it_started(tmp_path):
    sleeper = "[sys.executable, '-c', 'import time; time.sleep(600)']"
    start = f"__import__('subprocess').Popen({sleeper}, start_new_session=True).pid"
    hangs = model(
        "hangs", f"print({start}, file=open({str(tmp_path / 'pids')!r}, 'a')); time.sleep(600)"
    )
    suite = write_suite(tmp_path, hangs, models=["hangs"], **{"time-limit": SHORT})
    results = mdbench.run(suite, jobs=1, cache=tmp_path)
    assert statuses(results) == {"degree": "ok", "hangs": "failed"}
    assert f"time limit of {SHORT} s" in reason(results, "hangs")
    (pid,) = map(int, (tmp_path / "pids").read_text().split())
    wait_until(lambda: not psutil.pid_exists(pid) or not alive(psutil.Process(pid)))


@pytest.mark.parametrize(
    ("column", "source", "keys"),
    [
        ("dataset", "Dataset):\n def load(self)", {"datasets": ["bad", SMALL]}),
        ("protocol", "Protocol):\n def splits(self, *_)", {"protocols": ["bad", THREE_FOLDS]}),
        ("metric", "Metric):\n def measure(self, _)", {"metrics": ["bad", "auc"]}),
    ],
)
def test_other_kinds_of_plugin_may_crash_too(tmp_path, column, source, keys):
    crashing = f"class Bad(mdbench.{source}: {CRASH}\n name = 'bad'"
    results = mdbench.run(write_suite(tmp_path, crashing, **keys))
    assert sorted(statuses(results, column).values()) == ["failed", "ok"]
    assert CRASHED in reason(results, "bad", column)


def test_a_crashing_similarity_spares_the_models_that_do_not_use_it(tmp_path):
    crashing = "class Bad(mdbench.Similarity):\n name = 'bad'\n def compute(*_): os._exit(1)"
    recipe = {"name": "mine", "mirna": "bad", "disease": "gip"}
    results = mdbench.run(write_suite(tmp_path, crashing, similarities=[recipe]))
    assert statuses(results) == {"degree": "ok", "ncpmda": "failed"}


def test_a_protocol_that_tests_on_training_pairs_is_refused(tmp_path):
    leaky = """
    class Leaky(mdbench.Protocol):
        name = "leaky"
        def splits(self, data, seed):
            yield mdbench.Split("all", data.pairs, data.pairs[:9], ~data.known)
    """
    results = mdbench.run(write_suite(tmp_path, leaky, protocols=["leaky"]))
    assert "both trains and tests" in reason(results, "ncpmda")


def test_a_broken_plugin_is_named_and_stops_nothing(tmp_path):
    suite = write_suite(tmp_path, SLOW)
    write_plugin(tmp_path, "import no_such_library")
    done = mdbench_cli("run", suite, "--out", tmp_path / "out")
    assert done.returncode == 0
    assert "mine.py" in done.stderr
    assert "no_such_library" in done.stderr


def test_two_components_of_one_name_are_an_error(tmp_path):
    with pytest.raises(mdbench.InputError, match=r"mine\.py both define a model named 'pmfmda'"):
        mdbench.run(write_suite(tmp_path, model("pmfmda", "pass")))


@pytest.fixture
def long_suite(tmp_path):
    protocol = {"name": "kfold", "repeats": 6}
    suite = write_suite(tmp_path, SLOW, models=["slow", "ncpmda"], protocols=[protocol])
    return suite, mdbench.run(suite, cache=tmp_path / "undisturbed", jobs=4).files()["results.csv"]


def start(suite, out):
    arguments = command("run", suite, "--reuse", "--out", out, "--cache", suite.parent, "--jobs", 2)
    if WINDOWS:
        options = {"creationflags": subprocess.CREATE_NO_WINDOW}  # A console of its own.
    else:
        # A shell's background job inherits an ignored SIGINT, and would never be interrupted.
        options = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    return psutil.Popen(
        arguments, stderr=subprocess.PIPE, text=True, start_new_session=True, **options
    )


PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def interrupt(run):
    """As a terminal does: the whole group, or on Windows the whole console, gets Ctrl-C."""
    if WINDOWS:
        subprocess.run([sys.executable, "-c", PRESS_CTRL_C, str(run.pid)], check=True)
    else:
        os.killpg(run.pid, signal.SIGINT)


def kill(run):
    run.kill()


def test_interrupted_runs_keep_their_work_and_leave_no_worker(tmp_path, long_suite):
    suite, undisturbed = long_suite
    moments, finished = random.Random(0), {}
    for stop in (interrupt, kill, kill, interrupt):
        run = start(suite, tmp_path / "out")
        wait_until(lambda: len(records(tmp_path)) > len(finished))
        workers = run.children(recursive=True)
        time.sleep(moments.uniform(0, 0.15))
        stop(run)
        assert "Traceback" not in run.communicate()[1]
        assert workers
        assert run.returncode == (130 if stop is interrupt else KILLED)
        wait_until(lambda workers=workers: not any(map(alive, workers)))
        for path in records(tmp_path):
            finished.setdefault(path, path.stat().st_mtime_ns)
    last = start(suite, tmp_path / "out")
    last.communicate()
    assert (tmp_path / "out/results.csv").read_bytes() == undisturbed
    assert finished == {path: path.stat().st_mtime_ns for path in finished}


@pytest.mark.parametrize("stop", [interrupt, kill])
def test_a_worker_in_mid_fit_does_not_outlive_the_run(tmp_path, stop):
    began = tmp_path / "began"
    spins = model("spins", f"open({str(began)!r}, 'w').close()\n        while True: pass")
    run = start(write_suite(tmp_path, spins, models=["spins"]), tmp_path / "out")
    wait_until(began.exists)
    workers = run.children(recursive=True)
    stop(run)
    run.communicate()
    assert workers
    wait_until(lambda: not any(map(alive, workers)))


def test_two_runs_may_share_a_store(tmp_path, long_suite):
    suite, undisturbed = long_suite
    for name, run in [(name, start(suite, tmp_path / name)) for name in "ab"]:
        run.communicate()
        assert (tmp_path / name / "results.csv").read_bytes() == undisturbed
