"""Named arrays in one checksummed, pickle-free file."""

import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mdbench.core.arrays import Array

MAX_BYTES = 8_000_000_000


def pack(arrays: Mapping[str, Array]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpack(path: Path) -> dict[str, Array] | None:
    """The arrays, or None if the file is absent, damaged or too big."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_BYTES:
                return None
            # Reading a member whole checks its CRC before any of it is trusted.
            members = {name: io.BytesIO(archive.read(name)) for name in archive.namelist()}
        return {name.removesuffix(".npy"): np.load(member) for name, member in members.items()}
    except (OSError, ValueError, EOFError, RuntimeError, MemoryError, zipfile.BadZipFile):
        return None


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
