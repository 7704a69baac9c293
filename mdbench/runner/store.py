"""A folder of records, one file each, named by all that the record depends on."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from mdbench.core.archive import pack, unpack
from mdbench.core.arrays import Array
from mdbench.core.atomic import write_atomically
from mdbench.errors import MdbenchError
from mdbench.runner.record import Record
from mdbench.runner.stored_ranks import ranks_from_arrays, ranks_to_arrays

FORMAT = 1


class Store:
    """Safe to share between runs: a record appears whole or not at all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self, key: str) -> Record | None:
        """The record without its score matrix, or None if it is absent or damaged."""
        arrays = unpack(self.path(key))
        return _decode(arrays) if arrays and {"about", "counts", "score"} <= arrays.keys() else None

    def save(self, key: str, record: Record) -> None:
        self._write(self.path(key), _encode(record))

    def scores(self, key: str) -> Array:
        """The score matrix of a record that was made under `keep-scores`."""
        if (arrays := unpack(self.path(key))) is None:
            raise MdbenchError(f"{self.path(key)} was removed or damaged just now. Run again.")
        return arrays["scores"]

    def path(self, key: str) -> Path:
        return self.folder / f"records-{FORMAT}" / key[:2] / f"{key}.npz"

    def files(self, key: str, make: Callable[[], Mapping[str, bytes]]) -> dict[str, bytes]:
        """The files that `make` returns, made only once for a key."""
        path = self.folder / "drawings" / f"{key}.npz"
        if (arrays := unpack(path)) is None:
            arrays = {name: np.frombuffer(content, np.uint8) for name, content in make().items()}
            self._write(path, arrays)
        return {name: content.tobytes() for name, content in arrays.items()}

    def _write(self, path: Path, arrays: Mapping[str, Array]) -> None:
        try:
            write_atomically(path, pack(arrays))
        except OSError as error:
            raise MdbenchError(
                f"{self.folder}: could not store a result ({error.strerror}). Finished work is "
                "kept. Make room, or choose another --cache, and run again."
            ) from error


def _encode(record: Record) -> dict[str, Array]:
    about = {"seconds": record.seconds, "way": record.way, "tuned": dict(record.tuned)}
    return {
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
        **ranks_to_arrays(record.ranks),
        **({} if record.scores is None else {"scores": record.scores}),
    }


def _decode(arrays: Mapping[str, Array]) -> Record:
    return Record(ranks_from_arrays(arrays), **json.loads(arrays["about"].tobytes()))
