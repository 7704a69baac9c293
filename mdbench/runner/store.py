"""A folder of finished fits, one file each, named by all that is known of them beforehand."""

import contextlib
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from mdbench.core.archive import bytes_array, json_array, json_of, pack, under, unpack
from mdbench.core.atomic import note_use, write_atomically
from mdbench.core.fitted import Fitted
from mdbench.core.sources import user_cache
from mdbench.errors import MdbenchError
from mdbench.host.fingerprint import Fingerprints
from mdbench.runner.provenance import Inputs


@dataclass(frozen=True)
class Origin:
    """How a fit that ran a plugin's code came about."""

    inputs: str
    """The digest of what it was seen to read."""
    place: list[str]
    """The working folder, and then those of its plugin files."""
    result: str
    """The digest of what it gave."""
    batch: str
    """Shared by the fits that one spot check answers for."""
    time: float


@dataclass(frozen=True)
class Stored:
    record: bytes | None = field(repr=False)
    """As `pack_record` made it. None for a fit that was not tested, such as that of `predict`."""
    fitted: Fitted | None = field(default=None, repr=False)
    origin: Origin | None = None


class Store:
    """Safe to share between runs: a file appears whole or not at all."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or user_cache()).absolute()
        self._inputs: dict[str, Inputs | None] = {}

    @cached_property
    def version(self) -> str:
        """Names the folders of this mdbench and its libraries, which can use no other's fits."""
        return Fingerprints().built_in[:8]

    def path(self, key: str) -> Path:
        return self.folder.joinpath(f"records-{self.version}", key[:2], f"{key}.npz")

    def load(self, key: str) -> Stored | None:
        """None if it is absent or damaged."""
        arrays = unpack(path := self.path(key))
        if not arrays or "about" not in arrays:
            return None
        about = json_of(arrays["about"])
        # A damaged directory can hide a member, which no checksum would miss.
        if about["members"] != len(arrays) - 1:
            return None
        note_use(path)
        fitted = under("fitted/", arrays)
        return Stored(
            arrays["record"].tobytes() if "record" in arrays else None,
            Fitted.from_arrays(fitted) if fitted else None,
            about["origin"] and Origin(**about["origin"]),
        )

    def save(self, key: str, stored: Stored) -> None:
        arrays = {"record": bytes_array(stored.record)} if stored.record else {}
        if stored.fitted:
            arrays |= {f"fitted/{name}": each for name, each in stored.fitted.arrays().items()}
        about = {"members": len(arrays), "origin": stored.origin and asdict(stored.origin)}
        self._write(self.path(key), pack({"about": json_array(about), **arrays}))

    def inputs(self, digest: str) -> Inputs | None:
        if digest not in self._inputs:
            try:
                found = Inputs(**json.loads(self._inputs_path(digest).read_bytes()))
                note_use(self._inputs_path(digest))
                self._inputs[digest] = found if found.digest == digest else None
            except (OSError, ValueError, TypeError):
                self._inputs[digest] = None
        return self._inputs[digest]

    def save_inputs(self, inputs: Inputs) -> None:
        if not self.inputs(inputs.digest):
            self._write(self._inputs_path(inputs.digest), inputs.text)
            self._inputs[inputs.digest] = inputs

    def derived(self, key: str, make: Callable[[], Mapping[str, bytes]]) -> dict[str, bytes]:
        """The files that `make` returns, such as tables or figures, made only once for a key."""
        path = self.folder / "derived" / f"{key}.npz"
        if (arrays := unpack(path)) is None:
            arrays = {name: bytes_array(content) for name, content in make().items()}
            with contextlib.suppress(OSError):  # This only saves time.
                write_atomically(path, pack(arrays))
        note_use(path)
        return {name: content.tobytes() for name, content in arrays.items()}

    def _inputs_path(self, digest: str) -> Path:
        return self.folder / f"inputs-{self.version}" / f"{digest}.json"

    def _write(self, path: Path, content: bytes) -> None:
        try:
            write_atomically(path, content)
        except OSError as error:
            raise self.failure(error) from error

    def failure(self, error: OSError) -> MdbenchError:
        return MdbenchError(
            f"{self.folder}: could not store a result ({error.strerror}). Finished work is "
            "kept. Make room, or choose another --cache, and run again."
        )
