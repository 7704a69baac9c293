"""Matrices, with or without names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

import numpy as np

from mdbench.core.arrays import Floats
from mdbench.errors import InputError
from mdbench.tables.columns import first_full_row
from mdbench.tables.file_table import (
    TOP_ROWS,
    FileTable,
    filled,
    mostly_numbers,
    number,
    whole_number,
)
from mdbench.tables.reading import read_table
from mdbench.tables.words import are_automatic, axis_named, numbers_rows

_MISSING = {"", "na", "nan", "n/a", "#n/a", "null"}
_TRUTH = {"true": 1.0, "false": 0.0}
_TOTALS = re.compile(r"(row|grand)?[ _]?(totals?|sums?)|degree|count", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Matrix:
    """Numbers, with NaN for blank and NA cells, and the names that the file gives them."""

    table: FileTable
    values: Floats
    rows: tuple[str, ...] | None = None
    columns: tuple[str, ...] | None = None
    corner: str = ""
    start: int = 0
    unread: tuple[str, ...] = ()
    """The columns that were left out, each with the reason."""

    def own_names(self) -> tuple[str, ...] | None:
        """The names of a square matrix's entities, from either edge, unless they only count."""
        edges = (names for names in (self.rows, self.columns) if names)
        return next((names for names in edges if not are_automatic(names)), None)

    def is_symmetric(self) -> bool:
        """Whether it is square, and its triangles agree nearly as a similarity's do."""
        height, width = self.values.shape
        if height != width:
            return False
        values = np.nan_to_num(self.values[:500, :500], posinf=0, neginf=0)
        apart = np.abs(values - values.T).sum()
        return bool(apart <= 0.2 * np.abs(values).sum())

    def error(self, problem: str, row: int, column: int) -> InputError:
        """An error at a cell of `values`."""
        return self.table.error(f"column {self.title(column)} {problem}", self.start + row)

    def title(self, column: int) -> str:
        return f"'{self.columns[column]}'" if self.columns else str(column + 1)


def read_matrix(path: Path, sheet: str | None = None, encoding: str | None = None) -> Matrix:
    """A matrix of numbers, as the file has it: nothing is transposed."""
    return matrix_of(read_table(path, sheet, encoding))


def matrix_of(table: FileTable) -> Matrix:
    if table.numbers is not None:
        return Matrix(table, table.numbers)
    table, strays = _without_strays(table)
    table, annotations = _without_annotations(table)
    start = _first_numbers(table)
    if _is_numeric_header(table, start):
        start += 1
    body = table.rows[start:]
    if len(body) > 1 and body[-1][0].casefold() in ("total", "totals", "sum"):
        body = body[:-1]
    header = table.rows[start - 1] if start and _is_header(table.rows[start - 1], body[0]) else []
    first = [row[0] for row in body]
    has_corner = bool(header and (not header[0] or axis_named(header[0])))
    labelled = has_corner or counts_up(first) or not are_values(first)
    width = max(map(_used, [*body, header]))
    margin = 1 if labelled else 0
    headings = _headings(table, start - 1, width, margin) if header else []
    for index, row in enumerate(body, start):
        if len(row) < width:
            raise table.error(f"it has {len(row)} fields, not {width}. Complete it.", index)
        if labelled and not row[0]:
            raise table.error("the row has no name. Name it or remove it.", index)
    matrix = Matrix(
        table,
        np.empty((len(body), width - margin)),
        rows=_names(first) if labelled else None,
        columns=_names(headings[margin:]),
        corner=headings[0] if labelled and headings else "",
        start=start,
        unread=(*strays, *(f"column {index + 1}, which holds text" for index in annotations)),
    )
    _fill(matrix, [row[margin:width] for row in body])
    return matrix


def _without_strays(table: FileTable) -> tuple[FileTable, list[str]]:
    """`table` without the columns of row numbers or of totals that were saved with it."""
    top = first_full_row(table)
    header, body = table.rows[top], table.rows[top + 1 :]
    if len(body) < 2 or len(header) != table.width:
        return table, []
    strays = {}
    for index, heading in enumerate(header):
        if _is_row_numbers(table, top, index):
            strays[index] = f"column {index + 1}, which numbers the rows"
        elif _TOTALS.fullmatch(heading) and index > 0 and _sums_the_rows(body, index):
            strays[index] = f"column '{heading}', which sums the rows"
    if not strays:
        return table, []
    rows = [[cell for i, cell in enumerate(row) if i not in strays] or [""] for row in table.rows]
    return replace(table, rows=rows), list(strays.values())


def _sums_the_rows(body: Sequence[Sequence[str]], index: int) -> bool:
    """A column that is headed "count" or "degree" may be a feature like any other."""
    for row in body[:TOP_ROWS]:
        values = [_TRUTH.get(cell.casefold(), number(cell)) or 0 for cell in row]
        # The first column may hold names or row numbers, or be the first of the values.
        others = np.array([sum(values), sum(values[1:])]) - sum(values[index : index + 1])
        if not np.isclose(sum(values[index : index + 1]), others, rtol=1e-3).any():
            return False
    return True


def _is_row_numbers(table: FileTable, top: int, index: int) -> bool:
    if index == 0:
        # Unless names follow them, they are the rows' only labels.
        beside = table.column(1, top + 1)
        is_spare = not are_values(beside) and 2 * len(set(beside)) > len(beside)
    else:
        is_spare = numbers_rows(table.rows[top][index])
    values = list(map(whole_number, table.column(index, top + 1))) if is_spare else [None]
    return None not in values and len(set(values)) == len(values)


def _without_annotations(table: FileTable) -> tuple[FileTable, tuple[int, ...]]:
    """`table` with its names first, and without blank or further text columns at its edges."""
    below = FileTable(table.path, table.rows[len(table.rows) // 2 :][:TOP_ROWS], ())
    width = max(map(_used, table.rows[:TOP_ROWS] + below.rows))

    def is_text(index: int) -> bool:
        cells = below.column(index)
        return len(cells) > 1 and 2 * sum(not are_values([cell]) for cell in cells) > len(cells)

    blank = next(index for index in range(width) if any(table.column(index)))
    left = list(takewhile(is_text, range(blank, width)))
    right = list(takewhile(is_text, reversed(range(blank + len(left), width))))
    texts = left + right
    if (not blank and texts in ([], [0])) or blank + len(texts) == width:
        return table, ()
    rows = [row[blank + len(left) : width - len(right)] for row in table.rows]
    if texts:
        rows = [[name, *row] for name, row in zip(table.column(texts[0]), rows, strict=True)]
    return replace(table, rows=[row or [""] for row in rows]), tuple(texts[1:])


def _headings(table: FileTable, index: int, width: int, margin: int) -> list[str]:
    headings = table.rows[index][: _used(table.rows[index])]
    if margin and len(headings) == width - 1 and headings[0]:
        headings = ["", *headings]
    names = headings[margin:]
    if len(headings) != width or not all(names) or 2 * len(set(names)) <= len(names):
        raise table.error(
            f"as the row above the numbers, it should name each of {width - margin} columns. "
            "Remove it if it is not the header, and put names that hold the separator in "
            "quotation marks.",
            index,
        )
    return headings


def are_values(cells: Sequence[str]) -> bool:
    return mostly_numbers(cells) or all(cell.casefold() in {*_MISSING, *_TRUTH} for cell in cells)


def _first_numbers(table: FileTable) -> int:
    for index, row in enumerate(table.rows[:TOP_ROWS]):
        below_header = _is_below_full_row(table, index)
        wide = filled(row) > 1 and 2 * len(row) > table.width
        if (wide or below_header) and not row[0].startswith("#") and are_values(row[1:]):
            return index
    raise table.error("no matrix of numbers was found in it. Check the file.")


def _is_below_full_row(table: FileTable, index: int) -> bool:
    """Whether the row above has every cell, or all but a corner."""
    return index > 0 and table.width > 2 and filled(table.rows[index - 1]) >= table.width - 1


def _is_header(row: Sequence[str], below: Sequence[str]) -> bool:
    """Whether the row above the numbers names them, or is a title."""
    comment = row[0].startswith("#") and len(row) != len(below)
    return filled(row) > 1 and not comment


def _is_numeric_header(table: FileTable, index: int) -> bool:
    """Whether the first row of numbers is itself the header: identifiers, or 0, 1, 2 and so on."""
    row, rest = table.rows[index], table.rows[index + 1 :]
    if not rest or _is_below_full_row(table, index):
        return False
    no_corner = len(row) + 1 == len(rest[0]) and not are_values([each[0] for each in rest])
    empty_corner = not row[0] and all(row[1:]) and all(each[0] for each in rest)
    return no_corner or empty_corner or counts_up(row) or bool(axis_named(row[0]))


def counts_up(cells: Sequence[str], least: int = 3) -> bool:
    """Whether `cells` run 0, 1, 2 or 1, 2, 3, as the labels that pandas and R add."""
    return len(cells) >= least and any(
        all(cell == str(index) for index, cell in enumerate(cells, base)) for base in (0, 1)
    )


def _names(cells: Sequence[str]) -> tuple[str, ...] | None:
    return None if counts_up(cells, least=0) else tuple(" ".join(cell.split()) for cell in cells)


def _used(row: Sequence[str]) -> int:
    """The length of `row` without the blanks at its end."""
    return next((index + 1 for index in reversed(range(len(row))) if row[index]), 0)


def _fill(matrix: Matrix, cells: list[list[str]]) -> None:
    for index, row in enumerate(cells):
        try:
            matrix.values[index] = row
        except ValueError:
            matrix.values[index] = [_value(matrix, index, *each) for each in enumerate(row)]


def _value(matrix: Matrix, row: int, column: int, cell: str) -> float:
    if cell.casefold() in _MISSING:
        return np.nan
    value = _TRUTH.get(cell.casefold(), number(cell))
    if value is None:
        raise matrix.error(f"holds '{cell}'. Write a plain number, such as 1 or 0.5.", row, column)
    return value
