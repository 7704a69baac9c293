"""What the store and the cache hold, and removing what is of no more use."""

import contextlib
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mdbench.core.atomic import DAY
from mdbench.core.sources import user_cache
from mdbench.runner.fit_store import Store

FITS = "fits"
OTHER_FITS = "fits of other versions"
DERIVED = "tables and figures"
PARSED = "parsed datasets"
DOWNLOADS = "downloads"
LEFTOVERS = "temporary files"
KINDS = (FITS, OTHER_FITS, DERIVED, PARSED, DOWNLOADS, LEFTOVERS)

# --cache may be any folder, so only files that are named as mdbench names them are its own.
_NAMED_BY_DIGEST = re.compile(r"[0-9a-f]{64}\.(npz|json)")
_FOLDER_OF_FITS = re.compile(r"(records|inputs)-([0-9a-f]{8}|[0-9])")
_PARTIAL = re.compile(r"\.[0-9a-f]{32}\.partial")


class Kept(NamedTuple):
    kind: str
    path: Path
    size: int
    idle_days: float

    def is_spare(self, days: float) -> bool:
        """Whether pruning removes it, if what was used within `days` is to stay."""
        if self.kind == LEFTOVERS:
            return self.idle_days > 1  # A run may still be writing or reading a younger one.
        if self.kind == DOWNLOADS:
            # A download is always kept, since its source may have gone offline.
            return False
        # Fits of other versions also go by their last use, since that version may still be
        # installed.
        return self.idle_days >= days


def contents(store: Store) -> Iterator[Kept]:
    now = time.time()
    for kind, path in _files(store):
        with contextlib.suppress(OSError):  # Another command may have removed it just now.
            status = path.stat()
            yield Kept(kind, path, status.st_size, max(now - status.st_mtime, 0) / DAY)


def remove(kept: Kept) -> bool:
    """Whether it is gone. Its folder stays, since a run may be about to write there."""
    try:
        kept.path.unlink(missing_ok=True)
    except OSError:  # It is read-only or, on Windows, being read.
        return False
    return True


def _files(store: Store) -> Iterator[tuple[str, Path]]:
    for pattern in ("records-*/??", "inputs-*"):
        for folder in store.folder.glob(pattern):
            top = folder.relative_to(store.folder).parts[0]
            if _FOLDER_OF_FITS.fullmatch(top):
                yield from _own(FITS if top.endswith(f"-{store.version}") else OTHER_FITS, folder)
    for name in ("derived", "drawings"):  # The second is what 0.1.0 called it.
        yield from _own(DERIVED, store.folder / name)
    cache = user_cache()
    yield from _own(PARSED, cache / "parsed")
    yield from ((DOWNLOADS, path) for path in cache.glob("data/**/*") if path.is_file())
    frames = cache.glob(f"frames/{'[0-9a-f]' * 16}/DataFrame.csv")
    yield from ((LEFTOVERS, path) for path in frames)


def _own(kind: str, folder: Path) -> Iterator[tuple[str, Path]]:
    for path in folder.glob("*"):
        if _NAMED_BY_DIGEST.fullmatch(path.name):
            yield kind, path
        elif _PARTIAL.fullmatch(path.name):
            yield LEFTOVERS, path
