"""A real scheduler and real worker processes, on loopback."""

import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import mdbench
from mdbench.runner import connection
from tests.run.support import (
    CRASH,
    CRASHED,
    SMALL,
    alive,
    mock_gpus,
    model,
    reason,
    records,
    statuses,
    wait_until,
    write_suite,
)
from tests.systems import WINE

pytestmark = pytest.mark.skipif(WINE, reason="Dask never finishes calibrating Wine's clock")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def dask_cluster(tmp_path_factory, monkeypatch):
    mock_gpus(tmp_path_factory.mktemp("gpus"), monkeypatch)
    from distributed import Client

    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "5s")
    folder, port = tmp_path_factory.mktemp("cluster"), free_port()
    address = f"tcp://127.0.0.1:{port}"

    def launch(program, *arguments):
        module = f"distributed.cli.dask_{program}"
        command = [sys.executable, "-m", module, *arguments, *LOOPBACK]
        return psutil.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)

    scheduler = launch("scheduler", "--port", str(port))
    workers = [launch("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers, scheduler
    finally:
        for process in (*workers, scheduler):
            if alive(process):
                process.kill()
            process.wait()


def test_a_cluster_with_no_shared_disk_and_a_dying_worker_agrees_with_a_local_run(
    tmp_path, dask_cluster
):
    address, workers, _ = dask_cluster
    (project := tmp_path / "project").mkdir()
    (project / "helper_on_cluster.py").write_text("PAUSE = 0.05\n")
    (project / "power.txt").write_text("2")
    reads = model(
        "reads",
        "import helper_on_cluster as helper; time.sleep(helper.PAUSE)\n        "
        "return train.rng().random(train.shape) ** float(self.path.read_text())",
        "path: mdbench.SuitePath\n    def files(self): return [self.path]",
    )
    suite = write_suite(
        project,
        reads,
        model("crashes", CRASH),
        models=[{"name": "reads", "path": "power.txt", "order": "any"}, "nrlmf", "crashes"],
        similarities=["leak-free", "published"],
        protocols=[{"name": "kfold", "repeats": 5}],
    )
    local = mdbench.run(suite, cache=tmp_path / "local")
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(mdbench.run, suite, cache=tmp_path, scheduler=address)
        wait_until(lambda: records(tmp_path) or running.done())
        shutil.rmtree(project)
        wait_until(lambda: len(records(tmp_path)) > 20 or running.done())
        assert not running.done(), running.result()
        workers[0].kill()
        remote = running.result(timeout=300)
    assert statuses(remote) == {"crashes": "failed", "degree": "ok", "nrlmf": "ok", "reads": "ok"}
    assert CRASHED in reason(remote, "crashes")
    assert remote.splits.equals(local.splits)
    # All that may stay is the idle process from which Linux forks the sandboxes.
    may_stay = sys.platform == "linux"
    wait_until(lambda: len(workers[1].children(recursive=True)) <= may_stay, seconds=30)


@pytest.mark.parametrize("port", ["{free}", "", "port"])
def test_a_wrong_address_is_bad_input(tmp_path, monkeypatch, port):
    address = f"127.0.0.1:{port.format(free=free_port())}"
    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 1)
    with pytest.raises(mdbench.InputError, match="No Dask scheduler"):
        mdbench.run(write_suite(tmp_path), cache=tmp_path, scheduler=address)


def test_a_program_and_a_users_matrix_travel_to_the_cluster(tmp_path, dask_cluster):
    (tmp_path / "script.py").write_text(
        "import numpy as np\n"
        "a, s = (np.load(f'input/{name}.npy') for name in ('associations', 'mirna_similarity'))\n"
        "np.save('output/scores.npy', s @ a)\n"
    )
    np.save(tmp_path / "alike.npy", np.exp(-np.abs(np.subtract.outer(range(40), range(40)))))
    matrix = {"name": "matrix", "path": "alike.npy", "in_order": True, "independent": True}
    suite = write_suite(
        tmp_path,
        models=[{"name": "command", "run": [sys.executable, "script.py"], "format": "npy"}],
        similarities=[{"name": "mine", "mirna": matrix, "disease": "gip"}],
    )
    remote = mdbench.run(suite, cache=tmp_path / "remote", scheduler=dask_cluster[0])
    assert not remote.failed
    assert remote.splits.equals(mdbench.run(suite, cache=tmp_path / "local").splits)

    class Typed(mdbench.Model):
        name = "typed-in-a-notebook"

        def score(self, train):
            return train.associations

    typed = {"datasets": [SMALL], "models": [Typed()]}
    assert not mdbench.run(typed, cache=tmp_path, scheduler=dask_cluster[0]).failed


def test_gpus_are_shared_out_and_a_cluster_that_dies_ends_the_run(
    tmp_path, monkeypatch, dask_cluster, caplog
):
    address, workers, scheduler = dask_cluster
    monkeypatch.setenv("PATH", "")  # The machine that runs the suite has no GPU.
    (seen := tmp_path / "seen").mkdir()
    body = f"os.mkdir({str(seen)!r} + '/' + train.device + os.environ['CUDA_VISIBLE_DEVICES'])"
    # As a program, it does not depend on this environment's build of PyTorch.
    hangs = model("hangs", f"{body}; time.sleep(600)", "uses_gpu = runs_other_code = True")
    suite = write_suite(tmp_path, hangs, models=["hangs"])
    with ThreadPoolExecutor(1) as thread:
        monkeypatch.setenv("MDBENCH_WORKER_WAIT", "0.5")
        running = thread.submit(mdbench.run, suite, cache=tmp_path, scheduler=address)
        wait_until(lambda: len(list(seen.iterdir())) == 2 or running.done())
        for worker in workers:
            worker.kill()
        with pytest.raises(mdbench.MdbenchError, match="lost all its workers"):
            running.result(timeout=60)
        assert {each.name for each in seen.iterdir()} == {"cuda0", "cuda1"}

    monkeypatch.setenv("MDBENCH_WORKER_WAIT", "60")
    with (
        pytest.raises(mdbench.MdbenchError, match=r"scheduler at .* has stopped"),
        connection.connected(address) as cluster,
    ):
        never = cluster.client.submit(print)
        scheduler.kill()
        cluster.wait_for(never.result)
    assert "Traceback" not in caplog.text
