"""The public files, each with its address, checksum and credit."""

import csv
from functools import cache
from pathlib import Path

import numpy as np

from mdbench import Floats, Source


@cache
def _pinned() -> dict[str, Source]:
    with Path(__file__).with_name("sources.tsv").open(encoding="utf-8", newline="") as table:
        return {row["file"]: Source(**row) for row in csv.DictReader(table, delimiter="\t")}


def source(file: str) -> Source:
    """The pinned source of `file`, a path within the data folder."""
    return _pinned()[file]


def sources(*files: str) -> tuple[Source, ...]:
    return tuple(map(source, files))


def read_lines(file: str, encoding: str = "utf-8") -> list[str]:
    """The lines of a pinned file that are not blank, trimmed."""
    lines = source(file).fetch().read_text(encoding).split("\n")
    return [trimmed for line in lines if (trimmed := line.strip())]


def read_rows(file: str, encoding: str = "utf-8-sig", quoted: bool = True) -> list[list[str]]:
    """The rows of a pinned workbook's first sheet, or of a comma- or tab-separated file."""
    path = source(file).fetch()
    if path.suffix == ".xlsx":
        from python_calamine import CalamineWorkbook

        sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
        return [[str(cell) for cell in row] for row in sheet.to_python()]
    with path.open(encoding=encoding, newline="") as table:
        reader = csv.reader(
            table,
            delimiter="," if path.suffix == ".csv" else "\t",
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        )
        return [row for row in reader if row]


def read_matrix(file: str) -> tuple[list[str], list[str], Floats]:
    """The row names, column names and numbers of a pinned table."""
    header, *rows = read_rows(file)
    return [row[0] for row in rows], header[1:], np.array([row[1:] for row in rows], dtype=float)
