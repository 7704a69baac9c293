"""Every table in a file of which nothing is known."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from mdbench.errors import InputError
from mdbench.tables import FileTable, read_table
from mdbench.tables.binary import ARRAYS, WORKBOOKS
from mdbench.tables.matlab import read_matlab


def tables_in(file: Path) -> Iterator[tuple[str, FileTable]]:
    """Each table, with where it is. Whatever is no table, or is too large, is passed over."""
    for sheet in _sheets(file):
        with suppress(InputError):
            yield f"'{sheet}' of {file}" if sheet else str(file), read_table(file, sheet)


def _sheets(file: Path) -> list[str | None]:
    """The names of its sheets or variables, or None alone for a file of one table."""
    suffix = file.suffix.lower()
    with suppress(Exception):  # Each reader has errors of its own for a damaged file.
        if suffix in WORKBOOKS:
            from python_calamine import CalamineWorkbook

            with CalamineWorkbook.from_path(file) as book:
                return list(book.sheet_names)
        if suffix == ".mat":
            return list(read_matlab(file))
        if suffix == ".npz":
            with np.load(file, allow_pickle=False) as arrays:
                is_sparse = "format" in arrays.files
                return [None] if is_sparse else list(arrays.files)
        with file.open("rb") as stream:
            start = stream.read(4096)
        is_text = b"\0" not in start or start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        if is_text or suffix in ARRAYS:
            return [None]
    return []
