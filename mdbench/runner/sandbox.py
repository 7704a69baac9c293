"""A worker process that may hang, exit or crash without harm to the run."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self, TypeVar

import cloudpickle

from mdbench.errors import MdbenchError
from mdbench.host.plugin_files import import_file
from mdbench.runner.worker import kill_tree

_Result = TypeVar("_Result")

# One thread each, whatever --jobs is: sums then add up in one order, and workers do not compete.
_ENVIRONMENT = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR")
} | {"VECLIB_MAXIMUM_THREADS": "1", "PYTHONHASHSEED": "0"}
# glibc otherwise hands each freed matrix back to the system, and faults the next one in again.
_ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}
_SERVE = "from mdbench.runner.worker import serve; serve()"


class Sandbox:
    """Runs calls, one at a time, in a process that it starts again after a crash."""

    def __init__(
        self, plugin_files: Iterable[Path] = (), locate: Callable[[Path], Path] = Path
    ) -> None:
        self._plugins = [(Path(file), locate(Path(file))) for file in plugin_files]
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()
        self.holding: str | None = None
        """What the caller has left in the process. It is None again after a crash."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self._discard()

    def close(self) -> None:
        """End the process for good. Another thread may call this to break off a call."""
        with self._lock:
            self._closed = True
            if self._process:
                kill_tree(self._process.pid)

    def call(
        self, function: Callable[..., _Result], *arguments: object, time_limit: float | None = None
    ) -> _Result:
        """`function(*arguments)`. Whatever goes wrong there is an `MdbenchError` here."""
        if self._process is None:
            self._start()
        result: _Result = self._exchange(cloudpickle.dumps((function, arguments)), time_limit)
        return result

    def _start(self) -> None:
        paths = {"PYTHONPATH": os.pathsep.join(path or str(Path.cwd()) for path in sys.path)}
        with self._lock:
            if self._closed:
                raise MdbenchError("The run was stopped.")
            self._process = subprocess.Popen(
                # -B: bytecode is dated to the second, so it could hide a quick edit of a plugin.
                [sys.executable, "-B", "-P", "-c", _SERVE],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=_ALLOCATOR | os.environ | _ENVIRONMENT | paths,
                start_new_session=True,
            )
        self.call(_import_plugins, self._plugins)

    def _exchange(self, request: bytes, time_limit: float | None) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout
        with contextlib.suppress(OSError):  # If it has died, the read below says how.
            pickle.dump(request, process.stdin)
            process.stdin.flush()
        overdue = threading.Event()

        def expire() -> None:
            overdue.set()
            kill_tree(process.pid)

        kind = "tick"
        while kind == "tick":
            clock = threading.Timer(time_limit or threading.TIMEOUT_MAX, expire)
            clock.daemon = True
            clock.start()
            try:
                kind, value = pickle.load(process.stdout)
            except (EOFError, pickle.UnpicklingError):
                kind, value = "died", None
            finally:
                clock.cancel()
        if overdue.is_set():
            self._discard()
            raise MdbenchError(f"It ran past the time limit of {time_limit:g} s (`time-limit`).")
        if kind == "died":
            raise MdbenchError(f"The worker process {_ending(self._discard())}.")
        if kind == "error":
            raise value
        return value

    def _discard(self) -> int:
        with self._lock:
            process, self._process, self.holding = self._process, None, None
        if process is None:
            return 0
        kill_tree(process.pid)
        with contextlib.suppress(OSError), process:
            pass
        return process.wait()


def _ending(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"crashed with signal {-status} ({signal.strsignal(-status)})"


def _import_plugins(plugins: list[tuple[Path, Path]]) -> None:
    for path, copy in plugins:
        # A file that fails here fails the fits that name its classes, and no others.
        with contextlib.suppress(Exception, SystemExit):
            import_file(path, copy)
