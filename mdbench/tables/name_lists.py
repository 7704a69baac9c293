"""Lists of names, for the rows of a matrix or for indices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from mdbench.core.additions import NameFile as NameFile
from mdbench.core.parts import Axis
from mdbench.errors import InputError
from mdbench.tables.binary import BUNDLES
from mdbench.tables.file_table import TOP_ROWS, FileTable, mostly_numbers
from mdbench.tables.list_columns import NameColumn, list_tables, name_column
from mdbench.tables.list_tops import openings
from mdbench.tables.matrices import matrix_of
from mdbench.tables.reading import is_wide
from mdbench.tables.words import axis_named, axis_of


@dataclass(frozen=True)
class NameList:
    """One way to read a list."""

    names: tuple[str, ...]
    base: int | None = None
    """The first number, if the list is numbered from 0 or 1."""
    numbers: tuple[int, ...] | None = None
    """The number of each name, if the list is numbered in another way."""
    above: tuple[str, ...] = ()
    """The titles and the heading that were left out."""
    is_likeliest: bool = True
    """Whether the top of the list suggests this reading."""
    gap: int | None = None
    """The first empty line among names that are not numbered. It may have held one."""
    table: FileTable = field(default=FileTable(Path(), [], ()), compare=False, repr=False)

    @property
    def axis(self) -> Axis | None:
        """The side that its names, or else its heading, point to."""
        headings = map(axis_named, reversed(self.above))
        return axis_of(self.names) or next(filter(None, headings), None)

    @property
    def place(self) -> str:
        """What messages call it."""
        is_variable = self.table.path.suffix.lower() in BUNDLES
        return f"{self.table.path.name}{f', variable {self.table.sheet}' if is_variable else ''}"


def read_names(path: Path, encoding: str | None = None) -> NameList:
    """A list of names, with or without titles, a heading, running numbers and other columns."""
    readings = name_readings(NameFile.of(path, encoding))
    chosen = _only([each for each in readings if each.is_likeliest], None)
    _refuse_gap(chosen)
    return chosen


def name_readings(file: NameFile) -> list[NameList]:
    """Every way to read a file as a list. A count or the indices must choose among them."""
    tables = list_tables(file.path, file.sheet, file.encoding)
    if len(tables) == 1:
        return list(readings_of(tables[0], file.column, file.header))
    if not (readings := lists_among(tables, file.column, file.header)):
        raise InputError(f"{file.path}: none of its tables is a list of names. Check the path.")
    return readings


def lists_among(
    tables: Sequence[FileTable], column: int | str | None = None, header: bool | None = None
) -> list[NameList]:
    """The readings of those of `tables` that are lists of text."""
    found: list[NameList] = []
    for table in tables:
        if table.numbers is not None or (is_wide(table) and table.width > 12):
            continue
        try:
            readings = list(readings_of(table, column, header))
        except InputError:
            continue
        names = readings[0].names
        if 2 * len(set(names)) > len(names) and not mostly_numbers(names):
            found += readings
    return found


def readings_of(
    table: FileTable, column: int | str | None = None, header: bool | None = None
) -> Iterator[NameList]:
    if column is None and (labels := _labels_of_similarity(table)):
        yield NameList(labels, table=table)
        return
    found = name_column(table, column)
    if found.numbers is not None:
        yield _numbered(found, found.numbers)
        return
    table, cells = found.table, found.table.column(found.index)
    if header is False:
        starts = [0]
    else:
        top = found.start
        while top < len(cells) - 1 and not cells[top]:
            top += 1
        starts = [top + each for each in openings(cells[top:], table.lines[top:], top > 0)]
    if header:
        starts = [start for start in starts if start] or [1]
    for start in starts:
        steps = pairwise(table.lines[start:])
        yield NameList(
            _names(table, cells, start),
            above=tuple(filter(None, cells[:start])),
            is_likeliest=start == starts[0],
            gap=next((line + 1 for line, after in steps if after > line + 1), None),
            table=table,
        )


def _labels_of_similarity(table: FileTable) -> tuple[str, ...] | None:
    """A square matrix that has names is a list of them too."""
    height, width = table.shape
    if width < 4 or abs(height - width) > TOP_ROWS or height < 3:
        return None
    try:
        matrix = matrix_of(table)
    except InputError:
        return None
    return matrix.own_names() if matrix.is_symmetric() else None


def _numbered(found: NameColumn, numbers: Sequence[int]) -> NameList:
    cells = found.table.column(found.index)
    names, above = (
        _names(found.table, cells, found.start),
        tuple(filter(None, cells[: found.start])),
    )
    first = min(numbers)
    if max(numbers) - first != len(numbers) - 1:
        return NameList(names, numbers=tuple(numbers), above=above, table=found.table)
    in_order = tuple(name for _, name in sorted(zip(numbers, names, strict=True)))
    if first in (0, 1):
        return NameList(in_order, base=first, above=above, table=found.table)
    return NameList(in_order, numbers=tuple(sorted(numbers)), above=above, table=found.table)


def _names(table: FileTable, cells: Sequence[str], start: int) -> tuple[str, ...]:
    if start >= len(cells):
        raise table.error("it has no names below its heading. List one on each line.")
    for row in range(start, len(cells)):
        if not cells[row] or (table.width == 1 and "\t" in cells[row]):
            raise table.error("expected one name. List a name on every line.", row)
    return tuple(" ".join(cell.split()) for cell in cells[start:])


def of_length(readings: Sequence[NameList], count: int, axis: Axis | None) -> NameList | None:
    """The reading that has `count` names, if there is one."""
    fitting = [each for each in readings if len(each.names) == count]
    return _only(fitting, axis) if fitting else None


def reaching(readings: Sequence[NameList], count: int, axis: Axis | None) -> NameList:
    """The reading for indices that run over `count` names. The last names may have no pair."""
    fitting = [each for each in readings if len(each.names) >= count]
    exact = [each for each in fitting if len(each.names) == count]
    if likely := [each for each in exact if each.is_likeliest]:
        return _only(likely, axis)
    own = _of_side(fitting, axis)
    if len(own) > 1 and len({each.table.sheet for each in own}) == 1:
        longest = max(own, key=lambda each: len(each.names))
        raise longest.table.question(
            f"'{longest.names[0]}' may be a heading or the first name, and the indices fit "
            "either way. Give the list as `{path: FILE, header: true}`, or with false.",
            [{"header": True}, {"header": False}],
        )
    chosen = _only(fitting, axis)
    if chosen not in exact:
        _refuse_gap(chosen)
    return chosen


def _of_side(readings: Sequence[NameList], axis: Axis | None) -> Sequence[NameList]:
    """Of a file's several lists, those that could name `axis`."""
    if len({each.table.sheet for each in readings}) == 1:
        return readings
    plainly = [each for each in readings if each.axis == axis]
    return plainly or [each for each in readings if not each.axis] or readings


def _only(readings: Sequence[NameList], axis: Axis | None) -> NameList:
    chosen = _of_side(readings, axis) if axis else readings
    chosen = [each for each in chosen if each.is_likeliest] or chosen
    if len({each.names for each in chosen}) > 1:
        sheets = list(dict.fromkeys(str(each.table.sheet) for each in chosen))
        raise chosen[0].table.question(
            f"several of its lists could be the {axis or 'wanted'} names. Give the list as "
            f"`{{path: FILE, sheet: NAME}}`, with one of: {', '.join(sheets)}.",
            ({"sheet": sheet} for sheet in sheets),
        )
    return chosen[0]


def _refuse_gap(listed: NameList) -> None:
    if listed.gap:
        raise InputError(
            f"{listed.table.path}, line {listed.gap}: it is empty, so the names below it may be "
            "out of step. Remove the line, or restore its name."
        )
