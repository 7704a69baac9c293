"""Tables that are read by column."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mdbench.errors import InputError, suggest
from mdbench.tables.file_table import TOP_ROWS, FileTable, filled, mostly_numbers
from mdbench.tables.reading import read_table
from mdbench.tables.words import heading_key


@dataclass(frozen=True, eq=False)
class Columns:
    """The rows of a table from `start` on, under their headings if they have any."""

    table: FileTable
    start: int
    headings: Sequence[str] = ()

    def __post_init__(self) -> None:
        rows, width = self.table.rows, self.width
        if self.start >= len(rows):
            raise self.table.error("it has no rows below its header. Export it again.")
        for index in range(self.start, len(rows)):
            if len(rows[index]) > width and any(rows[index][width:]):
                raise self.table.error(
                    f"it has {len(rows[index])} fields, not {width}. Put names that hold the "
                    "separator in quotation marks, or separate the fields with tabs.",
                    index,
                )

    @classmethod
    def under(cls, table: FileTable, header: int) -> Columns:
        headings = table.rows[header]
        # R leaves out the heading of its column of row numbers.
        if table.width == len(headings) + 1 and mostly_numbers(table.column(0, header + 1)):
            headings = ["", *headings]
        return cls(table, header + 1, headings)

    @property
    def width(self) -> int:
        return len(self.headings) or self.table.width

    def __getitem__(self, column: str | int) -> list[str]:
        """The cells under a heading, or of the column with this 0-based index."""
        index = self.find(column) if isinstance(column, str) else column
        return self.table.column(index, self.start)

    def find(self, column: str | int) -> int:
        """The index of a column as a user gives it: by its heading, or counting from 1."""
        if isinstance(column, int):
            if not 1 <= column <= self.width:
                raise self.table.error(f"it has no column {column}. Use 1 to {self.width}.")
            return column - 1
        key = heading_key(column)
        found = [index for index, each in enumerate(self.headings) if heading_key(each) == key]
        if len(found) > 1:
            raise self.table.error(f"several columns are called '{column}'. Rename all but one.")
        if not found:
            remedy = "It has no header, so give the column's number."
            if self.headings:
                remedy = suggest(column, filter(None, self.headings))
            raise self.table.error(f"it has no column '{column}'. {remedy}")
        return found[0]

    def title(self, index: int) -> str:
        """What messages call a column."""
        named = self.headings and self.headings[index]
        return f"column '{named}'" if named else f"column {index + 1}"

    def option_for(self, index: int) -> str | int:
        """A column as a user gives it."""
        return (self.headings[index] if self.headings else "") or index + 1

    def error(self, problem: str, row: int) -> InputError:
        """An error at the `row`th row of data."""
        return self.table.error(problem, self.start + row)


def header_with(table: FileTable, names: Sequence[str]) -> int | None:
    """The first row near the top that has all of `names`."""
    wanted = set(map(heading_key, names))
    for index, row in enumerate(table.rows[:TOP_ROWS]):
        if filled(row) > 1 and wanted <= set(map(heading_key, row)):
            return index
    return None


def first_full_row(table: FileTable) -> int:
    """The row at which the table starts, below any titles and comments."""
    top = table.rows[:TOP_ROWS]
    usual = sorted(map(filled, top))[len(top) // 2]
    for index, row in enumerate(top):
        if filled(row) >= max(2, usual // 2) and not row[0].startswith("#"):
            return index
    return 0


def read_columns(
    path: Path, names: Sequence[str] = (), sheet: str | None = None, encoding: str | None = None
) -> Columns:
    """A table with a header, which is the first row that has all of `names`."""
    table = read_table(path, sheet, encoding)
    if table.numbers is not None:
        raise table.error("an array has no column names. Save it as csv, with a header.")
    header = header_with(table, names) if names else None
    columns = Columns.under(table, first_full_row(table) if header is None else header)
    for name in names:
        columns.find(name)
    return columns
