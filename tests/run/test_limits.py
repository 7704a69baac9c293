"""Input past a limit is refused under a cap on memory and processor time."""

import psutil
import pytest
import yaml

import mdbench
from mdbench.runner.plan import make_plan
from mdbench.runner.resources import affordable_workers, estimate, free_memory, usable_cores
from mdbench.runner.views import Views
from mdbench.suite.read import read_suite
from tests.run.support import SMALL, mdbench_cli, write_suite
from tests.systems import WINDOWS


def suite(**keys):
    return yaml.safe_dump({"suites": {"a": {"datasets": [SMALL], "models": ["degree"], **keys}}})


LAUGHS = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20)
)
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99))
WIDE = {"name": "pmfmda", "grid": {"rank": list(range(1, 1000))}}
TOO_MUCH = {
    "bytes": "#" * 2_000_000,
    "nesting": "suites: " + "[" * 100_000,
    "aliases": LAUGHS,
    "nested aliases": CHAIN,
    "recursion": "suites: &a {a: *a}",
    "side": suite(datasets=[{"name": "simulated", "mirnas": 10**7, "diseases": 3}]),
    "cells": suite(datasets=[{"name": "simulated", "mirnas": 19_000, "diseases": 19_000}]),
    "splits": suite(protocols=[{"name": "kfold", "folds": 10, "repeats": 1000}]),
    "grid": suite(
        models=[{"name": "pmfmda", "grid": dict.fromkeys("abcdefghij", tuple(range(10)))}]
    ),
    "fits": suite(models=[WIDE], protocols=[{"name": "kfold", "repeats": 200}]),
}


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize("name", TOO_MUCH)
def test_input_past_a_limit_is_refused(tmp_path, name):
    (tmp_path / "benchmarks.yaml").write_text(TOO_MUCH[name])
    done = mdbench_cli("run", cwd=tmp_path, preexec_fn=None if WINDOWS else capped, timeout=120)
    assert done.returncode == 2, done.stderr
    assert "limit" in done.stderr


def test_scarce_memory_lowers_the_worker_count_or_refuses(tmp_path, monkeypatch):
    path = write_suite(tmp_path)
    plan = make_plan(read_suite(path))
    setups = [cell.all_tasks[0].setup for cell in plan.cells]
    views = Views.of(plan.datasets[setups[0].dataset], setups)
    each = max(estimate(setup, views) for setup in setups) / 1e9
    monkeypatch.setenv("MDBENCH_MEMORY_GB", str(2.5 * each))
    assert [affordable_workers(setups, {"simulated": views}, n) for n in (1, 8)] == [1, 2]
    monkeypatch.setenv("MDBENCH_MEMORY_GB", str(each / 2))
    with pytest.raises(mdbench.InputError, match="needs about"):
        mdbench.run(path, cache=tmp_path)


GROUPS = {
    "v2, on a parent": {
        "proc/self/cgroup": "0::/job/task\n",
        "sys/fs/cgroup/job/task/memory.max": "max\n",
        "sys/fs/cgroup/job/memory.max": "9000\n",
        "sys/fs/cgroup/job/memory.current": "8000\n",
        "sys/fs/cgroup/job/memory.stat": "anon 5000\nactive_file 1000\ninactive_file 2000\n",
    },
    "v1, in a container": {
        "proc/self/cgroup": "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n0::/\n",
        "sys/fs/cgroup/memory/memory.limit_in_bytes": "9000\n",
        "sys/fs/cgroup/memory/memory.usage_in_bytes": "8000\n",
        "sys/fs/cgroup/memory/memory.stat": "inactive_file 1\ntotal_inactive_file 3000\n",
    },
}


@pytest.mark.parametrize("case", GROUPS)
def test_a_containers_limit_is_respected(tmp_path, case):
    for name, text in GROUPS[case].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert free_memory(tmp_path) == 4000


@pytest.mark.parametrize(
    "variables", [{"MEM_PER_NODE": "6"}, {"MEM_PER_CPU": "2", "CPUS_ON_NODE": "3"}]
)
def test_a_slurm_jobs_limit_is_respected(tmp_path, monkeypatch, variables):
    used = psutil.Process().memory_info()._replace(rss=2**20)
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: used)
    for name, value in variables.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    assert free_memory(tmp_path) == 5 * 2**20


def test_memory_that_slurm_gives_by_the_gpu_counts_too(tmp_path, monkeypatch):
    variables = {"MEM_PER_GPU": "3", "GPUS_ON_NODE": "2"}
    test_a_slurm_jobs_limit_is_respected(tmp_path, monkeypatch, variables)


@pytest.mark.parametrize(
    ("variables", "cores"),
    [({}, 64), ({"CPUS_ON_NODE": 8}, 8), ({"CPUS_ON_NODE": 8, "CPUS_PER_TASK": 2}, 2)],
)
def test_a_slurm_jobs_cores_are_respected(monkeypatch, variables, cores):
    monkeypatch.setattr("joblib.cpu_count", lambda: 64)
    for name, value in variables.items():
        monkeypatch.setenv(f"SLURM_{name}", str(value))
    assert usable_cores() == cores
