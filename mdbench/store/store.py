"""A folder of records, one file each, named by all that the record depends on."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from mdbench.core.arrays import Array
from mdbench.core.ranks import Counts, Ranks
from mdbench.errors import MdbenchError
from mdbench.files.archive import pack, unpack
from mdbench.files.atomic import write_atomically
from mdbench.store.record import Record

FORMAT = 1
_COLUMNS = ("mirna", "disease", "mirna_degree", "disease_degree")
_LISTS = ("overall", "in_disease", "in_mirna", "warm")
_SCALARS = ("known_pairs", "training_density", "negative_ratio", "pooled")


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
    ranks = record.ranks
    columns = [getattr(ranks, name) for name in _COLUMNS]
    columns += [column for name in _LISTS for column in getattr(ranks, name)]
    about = {
        "format": FORMAT,
        "ranks": {name: getattr(ranks, name) for name in _SCALARS},
        "record": {"seconds": record.seconds, "way": record.way, "tuned": dict(record.tuned)},
    }
    return {
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
        "counts": np.array(columns, dtype=np.int32),
        "score": ranks.score,
        **({} if record.scores is None else {"scores": record.scores}),
    }


def _decode(arrays: Mapping[str, Array]) -> Record:
    about = json.loads(arrays["about"].tobytes())
    columns = iter(arrays["counts"].astype(np.int64))
    fields = about["ranks"] | {name: next(columns) for name in _COLUMNS}
    fields |= {name: Counts(next(columns), next(columns), next(columns)) for name in _LISTS}
    return Record(Ranks(score=arrays["score"], **fields), **about["record"])
