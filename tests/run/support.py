"""Throwaway suites and plugins."""

import os
import subprocess
import sys
import textwrap
import time

import psutil
import yaml

from mdbench.runner.plan import make_plan
from mdbench.runner.views import Views
from mdbench.runner.worker import Worker
from mdbench.suite.read import read_suite
from tests.systems import WINDOWS

SMALL = {"name": "simulated", "mirnas": 40, "diseases": 30, "associations": 240}
THREE_FOLDS = {"name": "kfold", "folds": 3}

SHORT = 30 if WINDOWS else 4
"""A time limit that a quick fit keeps to. Windows is slow to start processes."""
CRASH = "ctypes.cast(8, ctypes.py_object).value"
CRASHED = "code 0xC0000005" if WINDOWS else "signal 11"

_PLUGIN = """
import ctypes, os, sys, time
import numpy as np
import mdbench

{classes}

for plural, base in dict(
    models=mdbench.Model, similarities=mdbench.Similarity, datasets=mdbench.Dataset,
    protocols=mdbench.Protocol, metrics=mdbench.Metric,
).items():
    found = [c for c in list(globals().values()) if isinstance(c, type) and issubclass(c, base)]
    found = [c for c in found if c is not base and c.__module__ == __name__]
    globals()[f"mdbench_{{plural}}"] = mdbench.hookimpl((lambda f: lambda: f)(found))
"""


def model(name, body, extra=""):
    """The source of a model whose `score` is one line."""
    return (
        f"class M_{name}(mdbench.Model):\n    name = {name!r}\n    needs = ()\n    {extra}\n"
        f"    def score(self, train):\n        {body}\n"
    )


def write_plugin(folder, *classes, name="mine.py"):
    (folder / name).write_text(_PLUGIN.format(classes="\n".join(map(textwrap.dedent, classes))))
    return name


def write_suite(folder, *classes, **keys):
    suite = {"datasets": [SMALL], "models": ["ncpmda"], "protocols": [THREE_FOLDS], **keys}
    plugins = [write_plugin(folder, *classes)] if classes else []
    path = folder / "suite.yaml"
    path.write_text(yaml.safe_dump({"plugins": plugins, "suites": {"trial": suite}}))
    return path


def command(*arguments):
    return [sys.executable, "-m", "mdbench", *map(str, arguments)]


def mdbench_cli(*arguments, **options):
    return subprocess.run(command(*arguments), capture_output=True, text=True, **options)


def mock_gpus(folder, monkeypatch, name="Mock A"):
    """Put an nvidia-smi on PATH that lists two GPUs."""
    lines = [f"GPU {number}: {name} (UUID: GPU-{name[-1]}{number})" for number in range(2)]
    (programs := folder / "programs").mkdir(exist_ok=True)
    if WINDOWS:
        (programs / "nvidia-smi.bat").write_text("".join(f"@echo {line}\n" for line in lines))
    else:
        script = programs / "nvidia-smi"
        script.write_text("#!/bin/sh\n" + "".join(f"echo '{line}'\n" for line in lines))
        script.chmod(0o755)
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


def mock_torch(folder, monkeypatch, version="9+cuda", code=""):
    """Put a PyTorch first on the path that can do a sum on "cuda", after running `code`."""
    about = folder / f"library/torch-{version}.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text(f"Name: torch\nVersion: {version}\n")
    ones = "import numpy\ndef ones(size, device): return numpy.ones(size)\n"
    (folder / "library/torch.py").write_text(f"{code}\n{ones}")
    monkeypatch.syspath_prepend(folder / "library")


def statuses(results, by="model"):
    return dict(results.table.groupby(by).status.first())


def reason(results, label, by="model"):
    return results.table.set_index(by).reason[[label]].iloc[0]


def records(cache):
    return sorted(cache.glob("records-*/*/*.npz"))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def first_fit(suite):
    """Make a suite's first fit in this process, and return its `Fitted` if that is kept."""
    plan = make_plan(read_suite(suite))
    task = plan.cells[0].all_tasks[0]
    return Worker(Views.of(plan.datasets[task.setup.dataset], [task.setup])).fit([task])[1]
