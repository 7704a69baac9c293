"""Finding the two columns of a pair list."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mdbench.core.parts import AXES, Axis
from mdbench.tables.columns import Columns, first_full_row, header_with
from mdbench.tables.matrices import are_values
from mdbench.tables.table import TOP_ROWS, FileTable, filled, mostly_numbers, number
from mdbench.tables.words import headed, is_mirna, like_diseases, mostly_mirnas


@dataclass(frozen=True, eq=False)
class PairColumns:
    """The 0-based miRNA and disease columns of a pair list."""

    columns: Columns
    mirna: int
    disease: int
    told: bool = True
    """False if only their order says which is which."""

    @property
    def others(self) -> list[int]:
        return [i for i in range(self.columns.width) if i not in (self.mirna, self.disease)]


def is_pair_list(table: FileTable) -> bool:
    """Whether `table` has a row for each pair, rather than a cell."""
    if not table.rows:
        return False
    if _field_header(table) is not None or table.width <= 2:
        return True
    start = min(first_full_row(table) + 1, len(table.rows) - 1)
    sample = FileTable(table.path, table.rows[start : start + 200], ())
    first = [sample.column(index) for index in range(min(table.width, 12))]
    binary = [cells for cells in first if 2 * (cells.count("0") + cells.count("1")) > len(cells)]
    if len(binary) > 2:
        return False
    texts = sum(2 * filled(cells) > len(cells) and not are_values(cells) for cells in first)
    if texts:
        return texts > 1
    whole = all(cell.removesuffix(".0").isdigit() for cell in first[0] + first[1])
    return table.width == 3 and whole and any(float(cell) > 1 for cell in first[1])


def pair_columns(
    table: FileTable,
    mirna: str | int | None = None,
    disease: str | int | None = None,
    header: bool | None = None,
) -> PairColumns:
    """The columns given by heading or number, or else those that headings and names point to."""
    if table.width < 2:
        raise table.error("a pair list needs two columns, separated by commas, tabs or spaces.")
    columns = _columns(table, [each for each in (mirna, disease) if isinstance(each, str)], header)
    first = _headed(columns, "mirna") if mirna is None else columns.find(mirna)
    second = _headed(columns, "disease") if disease is None else columns.find(disease)
    if first is None:
        first = _only(columns, mostly_mirnas, second)
    if second is None:
        second = _only(columns, like_diseases, first)
    if first is None and second is None:
        return PairColumns(columns, 0, 1, told=False)
    if first is None:
        first = _remaining(columns, second, "mirna")
    if second is None:
        second = _remaining(columns, first, "disease")
    if first == second:
        raise table.error("`mirna_column` and `disease_column` are the same. Change one.")
    return PairColumns(columns, first, second)


def _field_header(table: FileTable) -> int | None:
    top = enumerate(table.rows[:TOP_ROWS])
    headers = [i for i, row in top if all(headed(row, axis) for axis in AXES)]
    # A title such as "miRNA, disease and evidence" can pass for a header, but is not as wide.
    wide = [index for index in headers if len(table.rows[index]) >= table.width - 1]
    return next(iter(wide or headers), None)


def _columns(table: FileTable, names: list[str], header: bool | None) -> Columns:
    row = header_with(table, names) if names else _field_header(table)
    if row is not None and header is not False:
        return Columns.under(table, row)
    first = first_full_row(table)
    if header is None:
        header = bool(names) or _is_header(table, first)
    return Columns.under(table, first) if header else Columns(table, first)


def _is_header(table: FileTable, index: int) -> bool:
    row = table.rows[index]
    if any(map(is_mirna, row)):
        return False
    below = [table.column(column, index + 1) for column in range(len(row))]
    columns = [(cell, cells) for cell, cells in zip(row, below, strict=True) if any(cells)]
    if any(cell and (number(cell) is not None) != mostly_numbers(cells) for cell, cells in columns):
        return True
    if any(cell and cell in cells for cell, cells in columns):
        return False
    if any(headed(row, axis) for axis in AXES) or re.fullmatch(r"(V|X|col\D*)1", row[0]):
        return True
    if all(number(cell) is not None for cell in row):
        return False
    if any(mostly_mirnas(cells) and not re.search(r"\d", cell) for cell, cells in columns):
        return True
    raise table.error("this may be a header or a pair. Set `header` to true or false.", index)


def _headed(columns: Columns, axis: Axis) -> int | None:
    found = headed(columns.headings, axis)
    if len(found) > 1:
        raise columns.table.error(
            f"{' and '.join(map(columns.title, found))} could each be the {axis}. "
            f"Set `{axis}_column`."
        )
    return found[0] if found else None


def _only(columns: Columns, test: Callable[[list[str]], bool], taken: int | None) -> int | None:
    found = [index for index in range(columns.width) if index != taken and test(columns[index])]
    return found[0] if len(found) == 1 else None


def _remaining(columns: Columns, taken: int | None, axis: Axis) -> int:
    """The only other column, or else the only other one with text."""
    others = [i for i in range(columns.width) if i != taken and any(columns[i])]
    texts = [i for i in others if not mostly_numbers(columns[i])]
    for found in (others, texts):
        if len(found) == 1:
            return found[0]
    raise columns.table.error(
        f"which column holds the {axis} cannot be told. "
        f"Set `{axis}_column` to its heading, or to its number from 1."
    )
