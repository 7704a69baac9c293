"""A folder of finished fits, one file each, named by all that is known of them beforehand."""

import contextlib
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from mdbench.core.archive import bytes_array, cached, read_whole
from mdbench.core.atomic import note_use, write_atomically
from mdbench.core.sources import user_cache
from mdbench.errors import MdbenchError
from mdbench.host.fingerprint import Fingerprints


class Store:
    """Safe to share between runs: a file appears whole or not at all."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or user_cache()).absolute()

    @cached_property
    def version(self) -> str:
        """Names the folders of this mdbench and its libraries, which can use no other's fits."""
        return Fingerprints().built_in[:8]

    def path(self, key: str) -> Path:
        return self.folder.joinpath(f"records-{self.version}", key[:2], f"{key}.npz")

    def load(self, key: str) -> bytes | None:
        """None if it is absent or damaged."""
        if content := read_whole(path := self.path(key)):
            note_use(path)
        return content

    def save(self, key: str, content: bytes) -> None:
        try:
            write_atomically(self.path(key), content)
        except OSError as error:
            raise MdbenchError(
                f"{self.folder}: could not store a result ({error.strerror}). Finished work is "
                "kept. Make room, or choose another --cache, and run again with --reuse."
            ) from error

    def discard(self, key: str) -> None:
        with contextlib.suppress(OSError):  # A store may be read-only.
            self.path(key).unlink(missing_ok=True)

    def derived(
        self, key: str, make: Callable[[], Mapping[str, bytes]], afresh: bool = False
    ) -> dict[str, bytes]:
        """The files that `make` returns, such as tables or figures, made only once for a key."""
        path = self.folder / "derived" / f"{key}.npz"
        arrays = cached(path, lambda: {n: bytes_array(c) for n, c in make().items()}, afresh)
        return {name: content.tobytes() for name, content in arrays.items()}
