"""Starting and ending a worker with all its descendants, as each operating system does it."""

import contextlib
import os
import signal
import subprocess
import sys
from typing import Any

import psutil

_FIRST_WINDOWS_ERROR = 0xC0000000


def own_session() -> dict[str, Any]:
    """Options for `Popen` that keep the terminal's Ctrl-C from a process. The run ends it."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def kill_tree(pid: int) -> None:
    """End a worker and everything that it started."""
    with contextlib.suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            kill_group(child.pid)
            with contextlib.suppress(psutil.Error):
                child.kill()
    kill_group(pid)


def kill_group(pid: int) -> None:
    """End a process that leads a group, with those of the group whose parents have gone."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def ending(status: int) -> str:
    """What an exit status says of how a process ended."""
    if status >= _FIRST_WINDOWS_ERROR:
        return f"crashed with code 0x{status:X}"
    if status < 0:
        return f"crashed with signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"
