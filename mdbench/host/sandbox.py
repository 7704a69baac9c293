"""A worker process that may hang, exit or crash without harm to the run."""

import contextlib
import math
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, Self

import cloudpickle

from mdbench.errors import MdbenchError
from mdbench.host import plugin_files
from mdbench.host.fork_server import Fork
from mdbench.host.processes import ending, kill_tree, own_session
from mdbench.host.sandbox_process import restart_clock

# One thread each, whatever --jobs is: sums then add up in one order, and workers do not compete.
_ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR")
} | {"VECLIB_MAXIMUM_THREADS": "1"}
_FIXED = _ONE_THREAD | {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8",
    # A plugin may ask for a GPU as it is imported, and CUDA cannot be used in a fork once started.
    "PYTORCH_NVML_BASED_CUDA_CHECK": "1",
}
# glibc otherwise hands each freed matrix back to the system, and faults the next one in again.
_ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}
# -B: bytecode is dated to the second, so it could hide a quick edit of a plugin.
_PYTHON = [sys.executable, "-B", "-P", "-u", "-c"]
POLL_SECONDS = 0.25
_KEPT_CHARACTERS = 1_000_000


def search_path() -> list[str]:
    """Where a worker that is started now looks for modules."""
    return list(dict.fromkeys(str(Path(entry).absolute()) for entry in sys.path))


def worker_environment() -> dict[str, str]:
    return _ALLOCATOR | os.environ | _FIXED | {"PYTHONPATH": os.pathsep.join(search_path())}


@contextlib.contextmanager
def as_in_a_worker(variables: Mapping[str, str]) -> Iterator[None]:
    """Give this process one thread and `variables`, for the libraries that it has or will load."""
    from unittest.mock import patch

    from threadpoolctl import threadpool_limits

    with contextlib.ExitStack() as stack:
        if torch := sys.modules.get("torch"):  # It holds a BLAS that threadpoolctl cannot reach.
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        stack.enter_context(threadpool_limits(1))
        stack.enter_context(patch.dict(os.environ, {**_ONE_THREAD, **variables}))
        yield


class Sandbox:
    """Runs calls, one at a time, in a process that it starts again after a crash."""

    def __init__(
        self, plugins: Mapping[str, Path] | None = None, shares_stderr: bool = False
    ) -> None:
        """`plugins` has the file of each plugin module. The default is those that are loaded.

        With `shares_stderr` it prints straight to this process's terminal, as a progress bar must.
        """
        self._plugins, self._shares_stderr = plugins, shares_stderr
        self._worker: _Worker | None = None
        self._variables: Mapping[str, str] = {}
        self._closed = False
        self._lock = threading.Lock()
        self.holding: dict[str, object] = {}
        """What the caller has left in the process. It is empty again when that ends."""
        self.printed = ""
        """The end of what the latest call printed."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self.reset()

    def close(self) -> None:
        """End the process for good. Another thread may call this to break off a call."""
        with self._lock:
            self._closed = True
            if self._worker:
                kill_tree(self._worker.process.pid)

    def use(self, variables: Mapping[str, str]) -> None:
        """Have later calls run under these environment variables, in a new process if need be."""
        if variables != self._variables:
            self.reset()
            self._variables = variables

    def reset(self) -> None:
        """End the process. The next call starts another."""
        with self._lock:
            worker, self._worker, self.holding = self._worker, None, {}
        if worker:
            worker.end()

    def call[Result](
        self,
        function: Callable[..., Result],
        *arguments: object,
        time_limit: float | None = None,
        label: str = "",
    ) -> Result:
        """`function(*arguments)`. Whatever goes wrong there is an `MdbenchError` here.

        What it prints goes to stderr, with `label` before each line.
        """
        try:
            request = cloudpickle.dumps((function, arguments))
        except Exception as error:
            raise MdbenchError(f"It cannot be sent to a worker process: {error}.") from error
        worker = self._worker or self._start()
        worker.send(request)
        self.printed = ""
        kind, value = self._wait(worker, time_limit or math.inf, label)
        if kind == "value":
            return value  # type: ignore[no-any-return]
        if kind == "error":
            raise value
        self.reset()
        if kind == "late":
            failure = MdbenchError(
                f"It ran past the time limit of {time_limit:g} s (`time-limit`)."
            )
        else:
            failure = MdbenchError(f"The worker process {ending(worker.process.returncode)}.")
        failure.trace = self.printed
        raise failure

    def _start(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise MdbenchError("The run was stopped.")
            worker = self._worker = _Worker(self._variables, self._shares_stderr)
        plugins = plugin_files.loaded() if self._plugins is None else self._plugins
        self.call(plugin_files.import_on_demand, dict(plugins))
        return worker

    def _wait(self, worker: _Worker, time_limit: float, label: str) -> tuple[str, Any]:
        deadline = time.monotonic() + time_limit
        while True:
            try:
                kind, value = worker.replies.get(timeout=POLL_SECONDS)
            except queue.Empty:
                kind, value = "late" if time.monotonic() > deadline else "waiting", None
            going_on = kind in ("tick", "waiting")
            self._relay(worker.printed(whole_lines=going_on), label)
            if not going_on:
                return kind, value
            if kind == "tick":
                deadline = time.monotonic() + time_limit
            # If this process is itself a worker, waiting must not count against its time limit.
            restart_clock()

    def _relay(self, text: str, label: str) -> None:
        if text:
            self.printed = (self.printed + text)[-_KEPT_CHARACTERS:]
            opening = f"[{label}] " if label else ""
            sys.stderr.write("".join(f"{opening}{line}\n" for line in text.splitlines()))


def _start(environment: Mapping[str, str], stderr: int) -> Fork | subprocess.Popen[bytes]:
    if sys.platform == "linux":
        return Fork(_PYTHON, environment, stderr)
    return subprocess.Popen(
        [*_PYTHON, "from mdbench.host.sandbox_process import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=environment,
        **own_session(),
    )


class _Worker:
    def __init__(self, variables: Mapping[str, str], shares_stderr: bool) -> None:
        # A file, unlike a pipe, outlives a crash and is not held open by a stray descendant.
        self._folder = tempfile.TemporaryDirectory(prefix="mdbench-", ignore_cleanup_errors=True)
        output = Path(self._folder.name, "output")
        with output.open("ab") as writing:
            environment = {**worker_environment(), **variables}
            self.process = _start(environment, 2 if shares_stderr else writing.fileno())
        self._output = output.open(encoding="utf-8", errors="replace")
        self._unfinished = ""
        self.replies: queue.Queue[tuple[str, Any]] = queue.Queue()
        threading.Thread(target=self._listen, args=(self.process.stdout,), daemon=True).start()

    def send(self, request: bytes) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):  # If it has died, its reply says how.
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()

    def printed(self, whole_lines: bool) -> str:
        """What it has printed since this was last asked."""
        text = self._unfinished + self._output.read()
        end = text.rfind("\n") + 1 if whole_lines else len(text)
        self._unfinished = text[end:]
        return text[:end]

    def end(self) -> None:
        assert self.process.stdin
        kill_tree(self.process.pid)
        self.process.wait()
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        self._output.close()
        self._folder.cleanup()

    def _listen(self, replies: IO[bytes]) -> None:
        with replies, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                message = pickle.load(replies)
                try:
                    self.replies.put(pickle.loads(message))
                except Exception as error:
                    self.replies.put(("error", MdbenchError(f"Its result is unusable: {error}.")))
        self.replies.put(("died", None))
