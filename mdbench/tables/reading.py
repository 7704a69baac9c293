"""From a file of any supported format to its cells."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from mdbench.errors import InputError
from mdbench.tables.binary import ARRAYS, WORKBOOKS, read_sheets, read_variables
from mdbench.tables.file_table import (
    MAX_ARRAY_BYTES,
    MAX_FILE_BYTES,
    FileTable,
    check_bytes,
    check_cells,
    filled,
)

# Among all code pages, a few accents are too little to go by: è would pass for a Czech letter.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030"),
)
_SEPARATORS = "\t;,|"
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+([eE][-+]?\d+)?")

_STAND_INS = {
    (b"version https://git-lfs",): (
        "it is a Git LFS pointer, not the data. Run `git lfs pull` in a clone of its repository, "
        "or download the file itself."
    ),
    (b"/annex/objects/",): "it is a git-annex pointer, not the data. Run `git annex get`.",
    (b"<!doctype html", b"<html"): "it is a web page, not the data. Download the raw file.",
}


def read_table(path: Path, sheet: str | None = None, encoding: str | None = None) -> FileTable:
    """The cells of a file. `sheet` picks a sheet of a workbook, or a variable of npz or .mat."""
    return only_table(read_tables(path, sheet, encoding))


def read_tables(
    path: Path, sheet: str | None = None, encoding: str | None = None
) -> list[FileTable]:
    """Every table of a file, or the one that `sheet` names."""
    suffix = path.suffix.lower()
    if suffix in WORKBOOKS:
        _check_file(path, MAX_FILE_BYTES)
        tables = list(read_sheets(path, sheet))
    elif suffix in ARRAYS:
        _check_file(path, MAX_ARRAY_BYTES)
        tables = list(read_variables(path, sheet))
    else:
        text, read_as = decode(path, encoding)
        tables = [replace(split(path, text, _separator(text)), encoding=read_as)]
    if not (tables := [table for table in tables if table.shape[0]]):
        raise InputError(f"{path}: it is empty. Export it again.")
    return tables


def only_table(tables: Sequence[FileTable]) -> FileTable:
    """The one table among `tables`. Notes and lists have a single column, or a single row."""
    chosen = [table for table in tables if is_wide(table)] or tables
    if len(chosen) > 1:
        sheets = [str(table.sheet) for table in chosen]
        problem = f"it holds several tables. Set `sheet` to one of: {', '.join(sheets)}."
        raise chosen[0].question(problem, ({"sheet": sheet} for sheet in sheets))
    return chosen[0]


def is_wide(table: FileTable) -> bool:
    if table.numbers is not None:
        return min(table.shape) > 1
    return sum(filled(row) > 1 for row in table.rows) > 1


def read_text(path: Path, encoding: str | None = None) -> str:
    """The text of a file, with plain line ends and spaces. A usual encoding need not be given."""
    return decode(path, encoding)[0]


def decode(path: Path, encoding: str | None) -> tuple[str, str]:
    """`read_text`, and the encoding that it was read as."""
    import chardet

    _check_file(path, MAX_FILE_BYTES)
    content = path.read_bytes()
    read_as = encoding or chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, compat_names=False
    ).get("encoding")
    if not read_as:
        raise InputError(
            f"{path}: this is not text in UTF-8, UTF-16, Windows-1252 or GBK. Unpack it, set "
            "`encoding` if it is text in another, or save it as UTF-8 csv, xlsx, npy or .mat."
        )
    try:
        text = content.decode(read_as)
    except (LookupError, ValueError) as error:
        raise InputError(
            f"{path}: it cannot be read as {read_as} ({error}). Correct `encoding`: "
            "utf-8, utf-16, gbk and cp1252 are usual."
        ) from error
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\0", "").replace("\xa0", " "), read_as


def _check_file(path: Path, limit: int) -> None:
    try:
        with path.open("rb") as file:
            start = file.read(100).lstrip().lower()
            check_bytes(path, file.seek(0, io.SEEK_END), limit)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error
    for openings, problem in _STAND_INS.items():
        if start.startswith(openings):
            raise InputError(f"{path}: {problem}")


def split(path: Path, text: str, separator: str) -> FileTable:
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
