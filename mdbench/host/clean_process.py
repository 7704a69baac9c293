"""Starting each fit of outside code from a process that has made no other.

One split's training pairs are another's answers, so a kernel that a plugin keeps in a global
would leak. On Linux a fit runs in a fork of the worker, which has imported the plugin and its
libraries and has fitted nothing. Elsewhere it runs in a new process.
"""

import contextlib
import importlib
import os
import pickle
import sys
import tempfile
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import cloudpickle

from mdbench.errors import MdbenchError, contained
from mdbench.host.fingerprint import is_built_in_package
from mdbench.host.processes import ending, kill_group
from mdbench.host.sandbox import Sandbox
from mdbench.host.sandbox_process import restart_clock

_WORKER_THREADS = 2
"""One works, and one listens for the end of the run."""

_time_limit: ContextVar[float | None] = ContextVar("time_limit", default=None)
"""Set only while fits are kept apart."""
_libraries_to_import: list[str] = []


def keeping_fits_apart[Result](work: Callable[[], Result], time_limit: float) -> Result:
    """`work()`, during which `apart` gives each call a clean process."""
    token = _time_limit.set(time_limit)
    try:
        return work()
    finally:
        _time_limit.reset(token)


def are_fits_apart() -> bool:
    return _time_limit.get() is not None


def apart[Result](work: Callable[[], Result]) -> Result:
    """`work()`. If fits are kept apart, nothing of it stays in this process but its result."""
    if not are_fits_apart():
        return work()
    _import_libraries()
    if _can_fork():
        return _in_fork(work)
    with Sandbox() as sandbox:
        return sandbox.call(work, time_limit=_time_limit.get())


def _can_fork() -> bool:
    """A fork has no copy of other threads, so a library that started one could hang in it."""
    if sys.platform != "linux":
        return False
    try:
        names = [(task / "comm").read_bytes() for task in Path("/proc/self/task").iterdir()]
    except OSError:
        return False
    # pandas imports PyArrow, whose allocator jemalloc starts a thread. That one survives a fork.
    return sum(not name.startswith(b"jemalloc") for name in names) <= _WORKER_THREADS


def _in_fork[Result](work: Callable[[], Result]) -> Result:
    # A file, unlike a pipe, is not held open by a process that the fit leaves behind.
    with tempfile.TemporaryFile() as reply:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            pid = os.fork()
        if pid == 0:
            try:
                os.setpgid(0, 0)
                reply.write(_outcome(work))
                reply.flush()
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        kill_group(pid)
        if status or not reply.tell():
            raise MdbenchError(f"The worker process {ending(status)}.")
        reply.seek(0)
        result, error, libraries = pickle.load(reply)
    _libraries_to_import.extend(libraries)
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def _outcome(work: Callable[[], Any]) -> bytes:
    # Fits within this one, as in tuning, stay in this process.
    _time_limit.set(None)
    before = set(sys.modules)
    try:
        result = work()
        imported = [name for name in list(sys.modules) if name not in before and _is_library(name)]
        return bytes(cloudpickle.dumps((result, None, imported)))
    except BaseException as error:
        return pickle.dumps((None, contained(error), []))


def _is_library(module: str) -> bool:
    top = module.partition(".")[0]
    file = getattr(sys.modules.get(top), "__dict__", {}).get("__file__") or ""
    is_installed = any(part.endswith("-packages") for part in Path(file).parts)
    return is_installed or top in sys.stdlib_module_names or is_built_in_package(top)


def _import_libraries() -> None:
    """Those that earlier fits imported, so that later ones need not."""
    while _libraries_to_import:
        with contextlib.suppress(Exception):  # The next fit then imports it for itself.
            importlib.import_module(_libraries_to_import.pop(0))
    restart_clock()
