"""Public files, pinned by checksum."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from mdbench.errors import InputError, MdbenchError


def user_cache() -> Path:
    """Where downloads, parsed datasets and, by default, records are kept."""
    return Path(os.environ.get("MDBENCH_CACHE") or platformdirs.user_cache_path("mdbench"))


def sha256_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error


def files_in(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return sorted(path for path in found if path.is_file())


@dataclass(frozen=True)
class Source:
    """A file that is looked for under MDBENCH_DATA, and otherwise downloaded once."""

    file: str
    """Its path within the data folder."""
    url: str
    sha256: str
    credit: str = ""

    def at_hand(self) -> bool:
        """Whether there is a copy on this machine. It is not verified."""
        return self._local() is not None or self._cached().is_file()

    def fetch(self) -> Path:
        """The path of a verified copy."""
        if local := self._local():
            if sha256_of(local) != self.sha256:
                raise InputError(
                    f"{local}: its SHA-256 is not the pinned {self.sha256}. "
                    f"Replace it with an unchanged copy of {self.url}"
                )
            return local
        return self._download()

    def _local(self) -> Path | None:
        folder = os.environ.get("MDBENCH_DATA")
        if folder and (local := Path(folder).expanduser() / self.file).is_file():
            return local
        return None

    def _cached(self) -> Path:
        return user_cache() / "data" / self.file

    def _download(self) -> Path:
        from mdbench.core.download import download

        try:
            return download(self.url, self.sha256, self._cached())
        except MdbenchError as error:
            raise InputError(
                f"Could not download {self.url}: {error}. Try again or, on any machine, "
                f"save it as {self.file} in a folder, and set MDBENCH_DATA to that folder. "
                f"Its SHA-256 must be {self.sha256}."
            ) from error


def fetch_all(files: Iterable[Path | Source]) -> dict[Source, Path]:
    """Fetch the sources among `files`. If one cannot be had, say which others are missing too."""
    sources = [file for file in dict.fromkeys(files) if isinstance(file, Source)]
    fetched: dict[Source, Path] = {}
    try:
        for source in sources:
            fetched[source] = source.fetch()
    except InputError as error:
        later = (each for each in sources[len(fetched) + 1 :] if not each.at_hand())
        missing = "".join(f"\n  {each.file} from {each.url}" for each in later)
        raise InputError(f"{error}{missing and ' That folder also needs:'}{missing}") from error
    return fetched
