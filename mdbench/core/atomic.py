"""Files that several runs may share: each is either whole or absent."""

import contextlib
import os
import sys
import time
import uuid
from collections.abc import Iterable
from pathlib import Path

DAY = 86_400
_HOUR = 3600
# Windows cannot replace a file while another run, or a virus scanner, is reading it.
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()


def write_atomically(path: Path, content: bytes) -> None:
    write_together([(path, content)])


def write_together(files: Iterable[tuple[Path, bytes]]) -> None:
    """None is replaced until all are written, so a full disk leaves no mix of old and new."""
    partials: dict[Path, Path] = {}
    try:
        for path, content in files:
            path.parent.mkdir(parents=True, exist_ok=True)
            partials[path] = path.with_name(f".{uuid.uuid4().hex}.partial")
            partials[path].write_bytes(content)
        for path, partial in partials.items():
            _replace(partial, path)
    finally:
        for partial in partials.values():
            partial.unlink(missing_ok=True)


def note_use(path: Path) -> None:
    """Date a cached file to this hour, since pruning goes by when it was last used."""
    with contextlib.suppress(OSError):  # A cache may be read-only.
        if time.time() - path.stat().st_mtime > _HOUR:
            os.utime(path)


def _replace(partial: Path, path: Path) -> None:
    for pause in _PAUSES:
        try:
            partial.replace(path)
            return
        except PermissionError:
            time.sleep(pause)
    partial.replace(path)
