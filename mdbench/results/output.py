"""An output folder, in which mdbench replaces only what it wrote itself."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath

from mdbench.core.atomic import write_atomically, write_together
from mdbench.core.sources import sha256_of
from mdbench.errors import InputError, MdbenchError

LEDGER = ".mdbench-files.json"
LOCK = ".mdbench-lock"
_Ledger = dict[str, dict[str, list[str]]]


class OutputFolder:
    """Keeps the checksums of its files, so that one that the user made or edited is left alone."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs from writing here, so that all the files are of one run."""
        from filelock import FileLock

        lock = FileLock(self.path.absolute() / LOCK, is_singleton=True)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except OSError as error:
            raise self._failure(error) from error
        try:
            yield
        finally:
            lock.release()

    def checksums(self) -> dict[str, str]:
        """The SHA-256 of each file that mdbench wrote here, as it wrote it."""
        by_owner = self._read_ledger().values()
        return {name: sums[-1] for written in by_owner for name, sums in written.items()}

    def check(self, names: Iterable[str]) -> None:
        """Refuse if writing these files would destroy something that is not ours."""
        ledger = self._read_ledger()
        for name in names:
            target = self._target(name)
            blocked = [each for each in target.parents if each.exists() and not each.is_dir()]
            if blocked or (os.path.lexists(target) and not self._is_ours(name, ledger)):
                raise InputError(
                    f"{blocked[0] if blocked else target}: mdbench did not write this file, or "
                    "it was changed since, so it is left as it is. Move it, or choose another "
                    "folder with --out."
                )

    def holds(self, name: str, content: bytes) -> bool:
        return self._sum(name) == hashlib.sha256(content).hexdigest()

    def write(
        self,
        files: Mapping[str, bytes],
        owner: str = "run",
        replacing: tuple[str, ...] = ("",),
    ) -> None:
        """Write `files`, and remove those that `owner` wrote before and no longer has.

        Only those are removed whose paths start with one of `replacing`.
        """
        self.write_lazily(files.items, owner, replacing)

    def write_lazily(
        self,
        files: Callable[[], Iterable[tuple[str, bytes]]],
        owner: str,
        replacing: tuple[str, ...] = ("",),
    ) -> None:
        """As `write`, holding one file at a time. `files` is called twice."""
        sums = {name: hashlib.sha256(content).hexdigest() for name, content in files()}
        with self.locked():
            changed = {name for name in sums if self._sum(name) != sums[name]}
            self.check(sorted(changed))
            ledger = self._read_ledger()
            before = ledger.get(owner, {})
            kept = {name: own for name, own in before.items() if not name.startswith(replacing)}
            gone = before.keys() - sums.keys() - kept.keys()
            stale = [name for name in gone if self._is_ours(name, ledger)]
            try:
                # Both versions count as ours until the end, in case the writing is cut short.
                during = {name: [*before.get(name, []), sums[name]] for name in sums}
                self._write_ledger({**ledger, owner: before | during})
                wanted = (each for each in (files() if changed else ()) if each[0] in changed)
                write_together((self._target(name), content) for name, content in wanted)
                for name in stale:
                    self._target(name).unlink(missing_ok=True)
                    with suppress(OSError):  # It stops at the first folder that is not empty.
                        os.removedirs(self._target(name).parent)
                self._write_ledger({**ledger, owner: kept | {name: [sums[name]] for name in sums}})
            except OSError as error:
                raise self._failure(error) from error

    def _failure(self, error: OSError) -> MdbenchError:
        remedy = "Make room"
        if isinstance(error, PermissionError):
            remedy = "Close any program that has it open, check its permissions"
        return MdbenchError(
            f"{error.filename2 or self.path}: could not write ({error.strerror}). Finished work "
            f"is kept. {remedy}, or choose another --out, and run again."
        )

    def _target(self, name: str) -> Path:
        # Read as Windows reads it, where "/x" and "C:x" are not absolute and still lead away.
        path = PureWindowsPath(name)
        if path.anchor or ".." in path.parts:
            raise MdbenchError(f"'{name}' would lie outside {self.path}.")
        return self.path / name

    def _sum(self, name: str) -> str | None:
        target = self._target(name)
        return sha256_of(target) if target.is_file() and not target.is_symlink() else None

    def _is_ours(self, name: str, ledger: _Ledger) -> bool:
        checksum = self._sum(name)
        return any(checksum in written.get(name, ()) for written in ledger.values())

    def _read_ledger(self) -> _Ledger:
        try:
            ledger: _Ledger = json.loads((self.path / LEDGER).read_bytes())
        except OSError, ValueError:
            return {}
        return ledger

    def _write_ledger(self, ledger: _Ledger) -> None:
        write_atomically(self.path / LEDGER, json.dumps(ledger, indent=1, sort_keys=True).encode())
