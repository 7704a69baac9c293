"""A run's own copy of its results, kept out of memory."""

import os
import pickle
import weakref
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

_Item = TypeVar("_Item")
_BYTES_IN_MEMORY = 8_000_000


class Shelf(Generic[_Item]):
    """Items by key, in a nameless file that lasts as long as this object.

    So a run holds only the results that it is working on, and needs nothing more of the store,
    which may be pruned meanwhile.
    """

    def __init__(self, folder: Path) -> None:
        # On the disk of `folder`, since the system's temporary folder may itself be memory.
        nearest = next(filter(os.path.isdir, (folder, *folder.parents)), folder)
        beside = str(nearest) if os.access(nearest, os.W_OK) else None
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY, dir=beside)  # noqa: SIM115
        self._starts: dict[str, int] = {}
        weakref.finalize(self, self._file.close)

    def put(self, key: str, item: _Item) -> None:
        self._starts[key] = self._file.seek(0, os.SEEK_END)
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)

    def get(self, key: str) -> _Item:
        self._file.seek(self._starts[key])
        item: _Item = pickle.load(self._file)
        return item
