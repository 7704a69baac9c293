"""Named arrays in one checksummed, pickle-free file."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def pack(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpack(path: Path) -> dict[str, NDArray[Any]] | None:
    """The arrays, or None if the file is absent or damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            # Reading a member whole checks its CRC before any of it is trusted.
            members = {name: io.BytesIO(archive.read(name)) for name in archive.namelist()}
        return {name.removesuffix(".npy"): np.load(member) for name, member in members.items()}
    except (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile):
        return None
