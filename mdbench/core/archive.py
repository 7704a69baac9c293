"""Named arrays in one checksummed, pickle-free file."""

import contextlib
import io
import json
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mdbench.core.arrays import Array
from mdbench.core.atomic import note_use, write_atomically

MAX_BYTES = 8_000_000_000
_COUNT_OF_MEMBERS = slice(-12, -10)
"""Where a zip file with no comment has it."""


def pack(arrays: Mapping[str, Array], compress: bool = False) -> bytes:
    buffer = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def read_whole(path: Path) -> bytes | None:
    """The content of an archive, or None if it is absent, damaged or too big."""
    try:
        content = path.read_bytes() if path.stat().st_size <= MAX_BYTES else b""
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            listed = archive.infolist()
            # A damaged directory can hide members from zipfile, which does not compare its list
            # with the count that the file ends with.
            count = int.from_bytes(content[_COUNT_OF_MEMBERS], "little")
            is_listed = count == min(len(listed), 0xFFFF)
            fits = sum(each.file_size for each in listed) <= MAX_BYTES
            return content if is_listed and fits and archive.testzip() is None else None
    except Exception:  # Each decompressor that a damaged file may name has errors of its own.
        return None


def unpack(path: Path) -> dict[str, Array] | None:
    """The arrays, or None if the file is absent, damaged or too big, or holds pickles."""
    with contextlib.suppress(ValueError, EOFError):
        if content := read_whole(path):
            return dict(np.load(io.BytesIO(content)))
    return None


def cached(path: Path, make: Callable[[], dict[str, Array]], afresh: bool) -> dict[str, Array]:
    """The arrays in `path`. If it lacks them, or `afresh` says so, they are made and saved."""
    if afresh or (arrays := unpack(path)) is None:
        arrays = make()
        with contextlib.suppress(OSError, ValueError):  # The cache only saves time.
            write_atomically(path, pack(arrays))
    note_use(path)
    return arrays


def bytes_array(content: bytes) -> Array:
    return np.frombuffer(content, np.uint8)


def json_array(value: object) -> Array:
    return bytes_array(json.dumps(value).encode())


def json_of(array: Array) -> Any:
    return json.loads(array.tobytes())


def under(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """The arrays whose names start with `prefix`, without it."""
    return {
        name.removeprefix(prefix): array
        for name, array in arrays.items()
        if name.startswith(prefix)
    }
