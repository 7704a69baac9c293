"""Finding the two columns of a pair list."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mdbench import AXES, Axis
from mdbench.tables import (
    TOP_ROWS,
    Columns,
    FileTable,
    Question,
    are_sequences,
    are_values,
    axis_named,
    axis_of,
    counts_up,
    filled,
    first_full_row,
    headed,
    header_with,
    heading_key,
    is_rna,
    like_diseases,
    mostly_mirnas,
    mostly_numbers,
    number,
    numbers_rows,
    table_of_numbers,
    whole_number,
)

_DETAILS = re.compile(
    r"(pmid|pubmed(id)?|doi|reference|paper|year|date|score|label|weight|count|degree|title|"
    r"description|evidence|note|remark|category|organism|family|chromosome|strand|accession|"
    r"source|method|regulation|expression|(.*seq(uence)?))s?|species|pvalue"
)
_IDENTIFIERS = re.compile(r"doid|mesh|omim|mim|umls|icd|hpo|entrez|geneid")
_FEWEST_TO_TELL = 20
_ORDINAL = r"[\W_]*[12]$|[\W_]+[abxyAB]$|(?<=[a-z])[AB]$"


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
    top = table.rows[first_full_row(table)]
    has_only_details = all(_DETAILS.fullmatch(heading_key(cell)) for cell in top[1:])
    if _field_header(table) is not None or (has_only_details and axis_named(top[0])):
        return True
    if table.width <= 2:
        # Two columns of nothing but 0 and 1 are the matrix of two diseases.
        return not all(len(row) == 2 and {*row} <= {"0", "1"} for row in table.rows)
    start = min(first_full_row(table) + 1, len(table.rows) - 1)
    sample = FileTable(table.path, table.rows[start : start + 200], ())
    first = [sample.column(index) for index in range(min(table.width, 12))]
    binary = [cells for cells in first if 2 * (cells.count("0") + cells.count("1")) > len(cells)]
    if len(binary) > 2:
        return False
    texts = sum(2 * filled(cells) > len(cells) and not are_values(cells) for cells in first)
    if texts:
        return texts > 1
    # Indices, perhaps after row numbers and before a label.
    used = [cells for cells in first if any(cells)]
    ends = [list(map(whole_number, cells)) for cells in used[: max(2, len(used) - 1)]]
    if len(used) not in (2, 3, 4) or any(None in each for each in ends):
        return False
    return all(max(filter(None, each), default=0) > 1 for each in ends[1:])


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
    if first is None:
        first = _only(columns, lambda names: axis_of(names) == "mirna", second)
    if second is None:
        second = _only(columns, like_diseases, first)
    if first is None and second is None:
        first, second = _first_two(columns)
        _refuse_one_side(columns, first, second)
        _refuse_name_list(columns, [first, second])
        return PairColumns(columns, first, second, told=False)
    if first is None:
        first = _remaining(columns, second, "mirna")
    if second is None:
        second = _remaining(columns, first, "disease")
    if first == second:
        raise table.error("`mirna_column` and `disease_column` are the same. Change one.")
    is_headed = all(headed(columns.headings, axis) for axis in AXES)
    if (mirna is None or disease is None) and not is_headed:
        _refuse_one_side(columns, first, second)
    return PairColumns(columns, first, second)


def pairs_in_rows(table: FileTable) -> FileTable | None:
    """An index array with a column for each pair, as graph libraries save it, turned upright."""
    if table.shape[0] not in (2, 3) or table.shape[1] <= table.shape[0]:
        return None
    values = table.numbers
    if values is None:
        if any(len(row) != table.width for row in table.rows):
            return None
        values = np.array([list(map(number, row)) for row in table.rows], dtype=float)
    ends = values[:2]
    are_indices = (
        np.isfinite(ends).all() and (ends >= 0).all() and (ends % 1 == 0).all() and ends.max() > 1
    )
    # Three rows of two columns with a label, or a matrix under the header that pandas adds.
    is_labelled = values.shape == (2, 3) and np.isin(values[:, 2], (0, 1)).all()
    has_header = (values[0] == np.arange(values.shape[1])).all() and values[1:].max() <= 1
    if not are_indices or is_labelled or has_header or not np.isin(values[2:], (-1, 0, 1)).all():
        return None
    return replace(table_of_numbers(table.path, values.T), sheet=table.sheet)


def are_twin_headings(columns: Columns, first: int, second: int) -> bool:
    """Whether two headings name one side, as Disease1 and Disease2 do."""
    if not columns.headings:
        return False
    left, right = (re.sub(_ORDINAL, "", columns.headings[index]) for index in (first, second))
    return heading_key(left) == heading_key(right) and bool(axis_named(left))


def _refuse_one_side(columns: Columns, first: int, second: int) -> None:
    left, right = set(columns[first]) - {""}, set(columns[second]) - {""}
    are_shared = 2 * len(left & right) > min(len(left), len(right))
    are_names = not mostly_numbers(columns[first][:TOP_ROWS])
    if are_twin_headings(columns, first, second) or (are_names and are_shared):
        raise columns.table.error(
            f"{columns.title(first)} and {columns.title(second)} name the same kind of thing, so "
            "it holds no associations. Give a similarity to `matrix`, in a recipe."
        )


def _refuse_name_list(columns: Columns, indices: list[int]) -> None:
    """Associations repeat their names, and a list of names does not."""
    cells = [columns[index] for index in indices]
    is_numbered = any(counts_up(each) for each in cells) and not all(map(mostly_numbers, cells))
    is_distinct = all(10 * len(set(each)) > 9 * len(each) for each in cells)
    if is_distinct and (is_numbered or len(cells[0]) >= _FEWEST_TO_TELL):
        raise columns.table.error(
            "it has one row for each name, so it is a list of names and holds no associations. "
            "Give the file of pairs, or the matrix."
        )


def _first_two(columns: Columns) -> tuple[int, int]:
    """The first two columns that are not empty and do not just number the rows."""
    found = [index for index in range(columns.width) if any(columns[index])]
    while len(found) > 2 and _numbers_the_rows(columns, found[0], found[2]):
        del found[0]
    if len(found) < 2:
        raise columns.table.error("only one of its columns is filled. Give every row both names.")
    return found[0], found[1]


def _numbers_the_rows(columns: Columns, index: int, third: int) -> bool:
    cells = columns[index]
    if None in map(whole_number, cells) or len(set(cells)) < len(cells):
        return False
    if columns.headings:
        return not columns.headings[index] or numbers_rows(columns.headings[index])
    in_turn = np.all(np.diff([float(cell) for cell in cells]) == 1)
    return bool(in_turn) and not {*map(number, columns[third])} <= {-1, 0, 1}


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
    if any(is_rna(cell) and not axis_named(cell) for cell in row):
        return False
    below = [table.column(column, index + 1) for column in range(len(row))]
    columns = [(cell, cells) for cell, cells in zip(row, below, strict=True) if any(cells)]
    if _is_automatic_header(table, index):
        return True
    differs = [
        (number(cell) is not None) != mostly_numbers(cells) for cell, cells in columns if cell
    ]
    # Beside an index, one cell that is no number is a mistake in a pair.
    has_index = any(number(cell) is not None and mostly_numbers(cells) for cell, cells in columns)
    if any(differs):
        return not has_index
    if any(cell and cell in cells for cell, cells in columns):
        return False
    if any(headed(row, axis) for axis in AXES) or re.fullmatch(r"(V|X|col\D*)1", row[0]):
        return True
    if all(number(cell) is not None for cell in row):
        return False
    if any(mostly_mirnas(cells) and not re.search(r"\d", cell) for cell, cells in columns):
        return True
    raise _header_or_pair(table, index)


def _is_automatic_header(table: FileTable, index: int) -> bool:
    """Whether a row is the 0, 1 that pandas writes above unnamed columns, and not that pair."""
    row, below = table.rows[index], table.rows[index + 1 :]
    cells = row if row[0] else row[1:]
    if len(cells) < 2 or cells != list(map(str, range(len(cells)))):
        return False
    if not row[0] or len(cells) > 2 or (below and not mostly_numbers(below[0])):
        return True
    if len(below) < _FEWEST_TO_TELL:
        return False
    pairs = [[number(cell) or 0 for cell in each[:2]] for each in table.rows[index:]]
    if not any(0 in pair for pair in pairs[1:]):
        return True
    turned = [pair[::-1] for pair in pairs]
    if sorted(pairs) == pairs or sorted(turned) == turned:
        return False
    raise _header_or_pair(table, index)


def _header_or_pair(table: FileTable, index: int) -> Question:
    row = ", ".join(table.rows[index])
    problem = f"'{row}' may be a header or a pair. Set `header` to true or false."
    return table.question(problem, [{"header": True}, {"header": False}], index)


def _which_column(columns: Columns, problem: str, axis: Axis, found: list[int]) -> Question:
    answers = ({f"{axis}_column": columns.option_for(index)} for index in found)
    return columns.table.question(problem, answers)


def _headed(columns: Columns, axis: Axis) -> int | None:
    found = headed(columns.headings, axis)
    if len(found) > 1:
        titles = " and ".join(map(columns.title, found))
        problem = f"{titles} could each be the {axis}. Set `{axis}_column`."
        raise _which_column(columns, problem, axis, found)
    return found[0] if found else None


def _only(columns: Columns, test: Callable[[list[str]], bool], taken: int | None) -> int | None:
    found = [index for index in range(columns.width) if index != taken and test(columns[index])]
    return found[0] if len(found) == 1 else None


def _remaining(columns: Columns, taken: int | None, axis: Axis) -> int:
    """The only other column that could name `axis`, or else the only such one with text."""
    assert taken is not None
    others = [i for i in range(columns.width) if i != taken and any(columns[i])]
    others = [index for index in others if not _holds_something_else(columns, index)]
    if not others:
        raise columns.table.error(
            f"it has no {axis} column: beside {columns.title(taken)} there are only PMIDs, scores "
            "or other details. Export it again with both names."
        )
    texts = [i for i in others if not mostly_numbers(columns[i])]
    if len(texts) == 1:
        return texts[0]
    # Beside names, a column of numbers may be anything, unless its heading says what.
    heading = heading_key(columns.headings[others[0]]) if columns.headings else ""
    if len(others) == 1 and (mostly_numbers(columns[taken]) or _IDENTIFIERS.match(heading)):
        return others[0]
    _refuse_name_list(columns, [taken, *others])
    titles = " or ".join(map(columns.title, texts or others))
    problem = (
        f"which column holds the {axis} cannot be told. If {titles} identifies it, set "
        f"`{axis}_column` to that heading, or to its number from 1."
    )
    raise _which_column(columns, problem, axis, texts or others)


def _holds_something_else(columns: Columns, index: int) -> bool:
    if columns.headings and _DETAILS.fullmatch(heading_key(columns.headings[index])):
        return True
    cells = [cell for cell in columns[index][:1000] if cell]
    # A Disease Ontology number of seven digits starts with a zero, and a PMID never does.
    details = sum(
        bool(re.fullmatch(r"[1-9]\d{6,7}(\.0)?|-?\d*\.0*[1-9]\S*", cell)) for cell in cells
    )
    return 2 * details > len(cells) or are_sequences(cells)
