"""From a file of any supported format to its cells."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from mdbench.errors import InputError
from mdbench.tables.binary import ARRAYS, WORKBOOKS, read_arrays, read_workbook
from mdbench.tables.table import (
    MAX_ARRAY_BYTES,
    MAX_FILE_BYTES,
    FileTable,
    check_bytes,
    check_cells,
)

# Among all code pages, a few accents are too little to go by: è would pass for a Czech letter.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030"]
_SEPARATORS = "\t;,|"
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+([eE][-+]?\d+)?")


def read_table(path: Path, sheet: str | None = None) -> FileTable:
    """The cells of a file. `sheet` picks a sheet of a workbook, or a variable of npz or .mat."""
    suffix = path.suffix.lower()
    if suffix in WORKBOOKS:
        _check_file(path, MAX_FILE_BYTES)
        table = read_workbook(path, sheet)
    elif suffix in ARRAYS:
        _check_file(path, MAX_ARRAY_BYTES)
        table = read_arrays(path, sheet)
    else:
        table = _split(path, read_text(path))
    if not table.rows and table.numbers is None:
        raise table.error("it is empty. Export it again.")
    return table


def read_text(path: Path) -> str:
    """The text of a file in any usual encoding, with plain line ends and spaces."""
    from charset_normalizer import from_bytes

    _check_file(path, MAX_FILE_BYTES)
    decoded = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS).best()
    if decoded is None:
        raise InputError(
            f"{path}: this is not text in UTF-8, UTF-16, Windows-1252 or GBK. "
            "Unpack it, or save it as UTF-8 csv, xlsx, npy or .mat."
        )
    text = unicodedata.normalize("NFC", str(decoded)).replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\0", "").replace("\xa0", " ")


def _check_file(path: Path, limit: int) -> None:
    try:
        with path.open("rb") as file:
            check_bytes(path, file.seek(0, io.SEEK_END), limit)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error


def _split(path: Path, text: str) -> FileTable:
    separator = _separator(text)
    if separator == " ":
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    check_cells(path, text.count(separator) + text.count("\n"))
    try:
        rows = dict(_rows(path, text, separator, quoted=True))
    except InputError:
        if separator != "\t":
            raise
        # Databases write tab-separated titles with their quotation marks unescaped.
        rows = dict(_rows(path, text, separator, quoted=False))
    if separator == ";":
        for row in rows.values():
            row[:] = [c.replace(",", ".") if _DECIMAL_COMMA.fullmatch(c) else c for c in row]
    return FileTable(path, list(rows.values()), list(rows))


def _separator(text: str) -> str:
    """The separator that cuts most of the first lines into the same number of fields."""
    sample = list(islice(filter(str.strip, io.StringIO(text)), 200))
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in sample]

    def agreement(separator: str) -> tuple[int, int]:
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        return counts.total(), max(counts.values(), default=0)

    best = max(_SEPARATORS, key=agreement)
    return best if 2 * agreement(best)[0] > len(sample) else " "


def _rows(path: Path, text: str, separator: str, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quotechar='"' if quoted else None,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells) and not cells[0].startswith("```"):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: {error}. Check that its quotation marks are paired."
        ) from error
