"""Starting workers on Linux as forks of one process that has imported the numeric libraries.

A new Python takes half a second to import them, and a run with a plugin starts five workers. The
server never runs a plugin or sees any data, so each fork is as clean as a new process.

multiprocessing has such a server, but it imports the user's script again in every worker.
"""

import importlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from mdbench.host import sandbox_process

_LIBRARIES = ("mdbench.runner.worker", "scipy.sparse", "scipy.linalg")
_servers: dict[int, tuple[subprocess.Popen[bytes], socket.socket]] = {}
"""By the process that started each, since a fork of that process needs one of its own."""
_asking = threading.Lock()


class Fork:
    """A worker, with the members of `subprocess.Popen` that a sandbox uses."""

    def __init__(self, python: Sequence[str], environment: Mapping[str, str], stderr: int) -> None:
        (its_input, requests), (replies, its_output) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        ours, its = socket.socketpair()
        with ours, its, _asking:
            descriptors = [its_input, its_output, stderr, its.fileno()]
            socket.send_fds(_server(python, environment), [b"."], descriptors)
            self._keeper = ours.makefile("rwb")
        os.close(its_input)
        os.close(its_output)
        pickle.dump((dict(environment), Path.cwd()), self._keeper)
        self._keeper.flush()
        self.pid: int = pickle.load(self._keeper)
        self.returncode = 0

    def wait(self) -> None:
        with self._keeper:
            self._keeper.write(b".")
            self._keeper.flush()
            self.returncode = pickle.load(self._keeper)


def _server(python: Sequence[str], environment: Mapping[str, str]) -> socket.socket:
    if os.getpid() not in _servers or _servers[os.getpid()][0].poll() is not None:
        ours, its = socket.socketpair()
        with its:
            command = [*python, f"import {__name__} as server; server.serve()"]
            process = subprocess.Popen(
                command,
                stdin=its.fileno(),
                stdout=subprocess.DEVNULL,
                env=environment,
                start_new_session=True,
            )
        _servers[os.getpid()] = process, ours
    return _servers[os.getpid()][1]


def serve() -> None:
    """Fork for each request, until the process that started this one has ended."""
    for library in _LIBRARIES:
        importlib.import_module(library)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # So that keepers leave no zombies.
    requests = socket.socket(fileno=os.dup(0))
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        if os.fork() == 0:
            try:
                requests.close()
                _keep(*descriptors)
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


def _keep(stdin: int, stdout: int, stderr: int, channel: int) -> None:
    """Start a worker, and report its exit status, which only a parent can learn."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with os.fdopen(channel, "rb") as asked, os.fdopen(os.dup(channel), "wb", 0) as answers:
        environment, folder = pickle.load(asked)
        for standard, descriptor in enumerate((stdin, stdout, stderr)):
            os.dup2(descriptor, standard)
            os.close(descriptor)
        if (pid := os.fork()) == 0:
            os.setsid()
            pickle.dump(os.getpid(), answers)
            asked.close()
            answers.close()
            _work(environment, folder)
        os.closerange(0, 3)
        # Until it is waited for, no other process can get the worker's number and be killed for it.
        asked.read(1)
        pickle.dump(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), answers)


def _work(environment: Mapping[str, str], folder: Path) -> NoReturn:
    import numpy as np

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:] = environment["PYTHONPATH"].split(os.pathsep)
    importlib.invalidate_caches()
    # Otherwise `verify` would miss a plugin that draws numbers as it is imported.
    np.random.seed()  # noqa: NPY002
    sandbox_process.serve()
