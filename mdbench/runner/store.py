"""A folder of finished fits, one file each, named by all that is known of them beforehand."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mdbench.core.archive import bytes_array, cached, pack, under, unpack
from mdbench.core.atomic import note_use, write_atomically
from mdbench.core.fitted import Fitted
from mdbench.core.sources import user_cache
from mdbench.errors import MdbenchError
from mdbench.host.fingerprint import Fingerprints


@dataclass(frozen=True)
class Stored:
    record: bytes | None = field(repr=False)
    """As `pack_record` made it. None for a fit that was not tested, such as that of `predict`."""
    fitted: Fitted | None = field(default=None, repr=False)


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

    def load(self, key: str) -> Stored | None:
        """None if it is absent or damaged."""
        if not (arrays := unpack(path := self.path(key))):
            return None
        note_use(path)
        fitted = under("fitted/", arrays)
        return Stored(
            arrays["record"].tobytes() if "record" in arrays else None,
            Fitted.from_arrays(fitted) if fitted else None,
        )

    def save(self, key: str, stored: Stored) -> None:
        arrays = {"record": bytes_array(stored.record)} if stored.record else {}
        if stored.fitted:
            arrays |= {f"fitted/{name}": each for name, each in stored.fitted.arrays().items()}
        try:
            write_atomically(self.path(key), pack(arrays))
        except OSError as error:
            raise self.failure(error) from error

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

    def failure(self, error: OSError) -> MdbenchError:
        return MdbenchError(
            f"{self.folder}: could not store a result ({error.strerror}). Finished work is "
            "kept. Make room, or choose another --cache, and run again."
        )
