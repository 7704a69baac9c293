"""The process in which plugins run. `Sandbox` starts it and sends it calls."""

import contextlib
import faulthandler
import os
import pickle
import queue
import sys
import threading
from pathlib import Path
from typing import BinaryIO, NoReturn

from mdbench.errors import contained
from mdbench.host import windows
from mdbench.host.processes import kill_tree

_replies: BinaryIO | None = None
_replying = threading.Lock()


def restart_clock() -> None:
    """Say that the work so far has ended, so that what follows has a time limit of its own."""
    _reply("tick", None)


def _reply(kind: str, value: object) -> None:
    if _replies:
        message = pickle.dumps((kind, value), protocol=5)
        with _replying:
            pickle.dump(message, _replies, protocol=5)
            _replies.flush()


def _listen(requests: BinaryIO, inbox: queue.Queue[bytes]) -> None:
    # The pipe closes when the parent dies, however it dies.
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(requests))
    kill_tree(os.getpid())


def serve() -> NoReturn:
    global _replies
    if sys.platform == "win32":
        windows.bind_descendants()
        windows.crash_quietly()
    # Plugins may print or read, so the pipes move away from the standard streams.
    requests, _replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable(all_threads=False)
    inbox: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    home = Path.cwd()
    while True:
        try:
            function, arguments = pickle.loads(inbox.get())
            restart_clock()  # Unpickling imported the plugin, which is no part of a fit.
            _reply("value", function(*arguments))
        except BaseException as error:
            _reply("error", contained(error))
        with contextlib.suppress(OSError):
            os.chdir(home)
