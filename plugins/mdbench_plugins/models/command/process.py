"""Running another program so that none of its processes outlives the fit."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from mdbench import MdbenchError

_MARK = "MDBENCH_TASK"
_QUOTED_CHARACTERS = 2000
_KEPT_BYTES = 500_000


def run_program(
    arguments: Sequence[str], folder: Path, variables: Mapping[str, str], time_limit: float
) -> tuple[str, str]:
    """Run `arguments` in `folder`, and return the end of its stdout and of its stderr."""
    # MDBENCH_DATA and MDBENCH_CACHE would lead the program to the held-out pairs.
    inherited = {name: text for name, text in os.environ.items() if not name.startswith("MDBENCH_")}
    environment = {**inherited, **variables, "PWD": str(folder), _MARK: str(folder)}
    name = Path(arguments[0]).name
    if sys.platform == "win32":
        environment = {key.upper(): text for key, text in environment.items()}
        arguments = _for_windows(arguments, environment.get("PATH"))
    # Files, because a pipe stays open for as long as any descendant lives.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        earlier = set(psutil.pids())
        try:
            # It stays in our process group, which the host kills when a run is interrupted.
            program = subprocess.Popen(
                arguments,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            )
        except OSError as error:
            raise MdbenchError(
                f"Could not start {arguments[0]}: {error.strerror}. The first item of `run` must "
                "be a program on PATH, or the path of one. Each argument is an item of its own."
            ) from error
        try:
            status = program.wait(time_limit)
            problem = f"{name} exited with status {status}." if status else ""
        except subprocess.TimeoutExpired:
            problem = f"{name} was stopped after {time_limit:g} s. Raise `time_limit`."
        finally:
            _end(program, str(folder), earlier)
        printed = _tail(stdout), _tail(stderr)
    if problem:
        raise failure(problem, *printed)
    return printed


def _for_windows(arguments: Sequence[str], path: str | None) -> list[str]:
    """Windows reads no "#!" line, and alone finds neither conda.bat nor a program on a new PATH."""
    program, *rest = arguments
    if program.lower().endswith(".py"):
        return [shutil.which("py", path=path) or sys.executable, program, *rest]
    return [shutil.which(program, path=path) or program, *rest]


def failure(problem: str, stdout: str, stderr: str) -> MdbenchError:
    """An error that quotes the program's last words, and keeps the rest for the log."""
    stream, text = ("stderr", stderr.strip()) if stderr.strip() else ("stdout", stdout.strip())
    quoted = f" Its {stream} ends:\n{text[-_QUOTED_CHARACTERS:]}" if text else ""
    error = MdbenchError(problem + quoted)
    error.trace = stdout + stderr
    return error


def _end(program: subprocess.Popen[bytes], mark: str, earlier: set[int]) -> None:
    doomed = []
    if program.poll() is None:
        with suppress(psutil.Error):
            doomed = psutil.Process(program.pid).children(recursive=True)
        program.kill()
        program.wait()
    # A descendant whose parent has gone is no longer in the tree, but it still carries the mark.
    for pid in set(psutil.pids()) - earlier:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if process.environ().get(_MARK) == mark:
                doomed += [process, *process.children(recursive=True)]
    for process in doomed:
        with suppress(psutil.Error):
            process.kill()


def _tail(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _KEPT_BYTES))
    return file.read().decode(errors="replace").replace("\r\n", "\n")
