"""Opening the files in which a run's results are stored."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mdbench.errors import InputError

STORED = "results.json.gz"
FORMAT = 5
MAX_STORED_BYTES = 500_000_000
_OF_FILE = (OSError, EOFError, zlib.error, RecursionError)
_OF_CONTENT = (ValueError, LookupError, TypeError, AttributeError, OverflowError)


def results_in(folder: Path) -> dict[str, Any]:
    """The parsed `results.json.gz`, of this format or an older one."""
    if not (folder / STORED).is_file():
        raise InputError(f"{folder} has no {STORED}. Name the --out folder of `mdbench run`.")
    return stored_json(folder / STORED, FORMAT)


@contextmanager
def reading(path: Path, *also: type[Exception]) -> Iterator[None]:
    """Report whatever goes wrong with a stored file's content as damage to it."""
    faults: tuple[type[Exception], ...] = (*_OF_FILE, *_OF_CONTENT, *also)
    try:
        yield
    except faults as error:
        cause = " ".join(str(error).splitlines()[:3])[:200]
        raise InputError(
            f"{path} is damaged ({cause}). Run the suite again to rewrite it."
        ) from error


def stored_json(path: Path, newest: int) -> dict[str, Any]:
    """The content of a gzipped file whose format is at most `newest`."""
    with reading(path):
        with gzip.open(path) as file:
            text = file.read(MAX_STORED_BYTES + 1)
        if len(text) > MAX_STORED_BYTES:
            raise InputError(f"{path} unpacks to over {MAX_STORED_BYTES:,} bytes. Run less.")
        stored: dict[str, Any] = json.loads(text)
        if stored["format"] > newest:
            raise InputError(
                f"{path} has format {stored['format']}, and this mdbench reads {newest}. "
                "Upgrade mdbench."
            )
    return stored
