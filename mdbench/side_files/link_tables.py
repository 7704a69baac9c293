"""A file of links: a row for each link, or a matrix."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mdbench.core.additions import LinkFile, NameFile
from mdbench.core.arrays import Floats, Ints
from mdbench.core.parts import AXES
from mdbench.side_files.entities import Entities, listed_names
from mdbench.tables.binary import read_sparse, table_of_numbers
from mdbench.tables.columns import Columns, first_full_row, header_with
from mdbench.tables.file_table import FileTable, number, whole_number
from mdbench.tables.list_tops import is_heading
from mdbench.tables.matrices import are_values, counts_up, matrix_of
from mdbench.tables.name_lists import name_readings, reaching
from mdbench.tables.reading import read_table
from mdbench.tables.words import heading_key

_SAMPLE = 200
_WEIGHT = re.compile(r".*(weight|score|value|label|confidence|similarity)s?")
_END = re.compile(r"(source|src|from|to|dst|head|tail|node|protein|gene)(id|name|symbol)?[12ab]?")
Names = Sequence[str]


class Links(NamedTuple):
    """Each member has one part for each kind of `between`, but for the weights."""

    names: tuple[Names, Names]
    ends: tuple[Ints, Ints]
    """For each link, where its nodes are in `names`."""
    weights: Floats

    def names_of(self, kind: str, file: LinkFile) -> list[str]:
        sides = zip(file.between, self.names, strict=True)
        return [name for own, names in sides if own == kind for name in reversed(names)]


def read_links(file: LinkFile, entities: Entities) -> Links:
    if (sparse := read_sparse(file.path)) is not None:
        return _from_matrix(sparse, (None, None), file, entities)
    table = read_table(file.path, file.sheet, file.encoding)
    if table.numbers is not None and table.shape[0] == 2 and table.numbers.max() > 1:
        table = table_of_numbers(file.path, table.numbers.T)  # As graph libraries save edges.
    if table.rows and (file.columns or table.width <= 3 or len(_text_columns(table)) > 1):
        return _from_list(table, file, entities)
    matrix = matrix_of(table)
    values = np.where(np.isnan(matrix.values), 0, matrix.values)
    return _from_matrix(values, (matrix.rows, matrix.columns), file, entities)


def _from_matrix(
    values: Any, labels: Sequence[Names | None], file: LinkFile, entities: Entities
) -> Links:
    from scipy.sparse import coo_array

    matrix = coo_array(values)
    matrix.eliminate_zeros()
    problem = FileTable(file.path, [], ()).error
    if not np.isfinite(matrix.data).all():
        raise problem("it holds NaN or infinity. Write 0 where there is no link.")
    if _matches(labels[::-1], file, entities) > _matches(labels, file, entities):
        matrix, labels = matrix.T, labels[::-1]
    # A matrix with no names is turned only if its lists fit no other way.
    for turned in (matrix, matrix.T)[: 1 if any(labels) else 2]:
        rows, columns = (
            _names_by_position(kind, count, own, file, entities)
            for kind, count, own in zip(file.between, turned.shape, labels, strict=True)
        )
        if rows and columns:
            return Links((rows, columns), (turned.row, turned.col), turned.data.astype(float))
    raise problem(
        f"its {matrix.shape[0]:,} x {matrix.shape[1]:,} matrix has no names that fit. Give lists "
        f"of them, as in `names: {{{file.between[0]}: FILE}}`, or set `in_order: true` if it is "
        "in the order of the dataset's file."
    )


def _names_by_position(
    kind: str, count: int, own: Names | None, file: LinkFile, entities: Entities
) -> Names | None:
    if kind in file.names:
        return listed_names(NameFile.of(file.names[kind], file.encoding), count)
    if own:
        return own
    for axis in AXES:
        if kind == axis:
            names = entities.in_file_order(axis) if file.in_order else ()
            return names if len(names) == count else None
    first = file.index_base or 0
    return list(map(str, range(first, first + count)))


def _matches(names: Sequence[Names | None], file: LinkFile, entities: Entities) -> int:
    """How many of the dataset's entities are found, if `names` are in the order of `between`."""
    sides = zip(file.between, names, strict=True)
    return sum(entities.count(own, axis) for kind, own in sides for axis in AXES if kind == axis)


def _from_list(table: FileTable, file: LinkFile, entities: Entities) -> Links:
    import pandas as pd

    columns = _under_header(table, file, entities)
    ends = [columns.find(each) for each in file.columns] if file.columns else _ends(columns, file)
    weights = _weights(columns, ends, file)
    codes, names = [], []
    for end in ends:
        cells = columns[end]
        if "" in cells:
            raise columns.error("the link lacks a name. Complete or remove it.", cells.index(""))
        code, distinct = pd.factorize(np.array(cells, dtype=object))
        codes.append(code[weights != 0])
        names.append(distinct.tolist())
    may_turn = not file.columns and not any(own[0].isdecimal() for own in names)
    if may_turn and _matches(names[::-1], file, entities) > _matches(names, file, entities):
        codes, names = codes[::-1], names[::-1]
    left, right = _looked_up(names, table, file, entities)
    return Links((left, right), (codes[0], codes[1]), weights[weights != 0])


def _text_columns(table: FileTable) -> list[int]:
    later = FileTable(table.path, table.rows[len(table.rows) // 2 :][:_SAMPLE], ())
    return [index for index in range(table.width) if not are_values(later.column(index))]


def _under_header(table: FileTable, file: LinkFile, entities: Entities) -> Columns:
    headings = [each for each in file.columns or () if isinstance(each, str)]
    top = header_with(table, headings) if headings else None
    if top is not None:
        return Columns.under(table, top)
    top = first_full_row(table)
    has_header = _is_header(table, top, file, entities) if file.header is None else file.header
    return Columns.under(table, top) if has_header else Columns(table, top)


def _is_header(table: FileTable, top: int, file: LinkFile, entities: Entities) -> bool:
    row, below = table.rows[top], FileTable(table.path, table.rows[top + 1 :], ())
    columns = [below.column(index) for index in range(len(row))]
    cells = [(cell, rest) for cell, rest in zip(row, columns, strict=True) if any(rest)]
    if all(number(cell) is not None for cell in row if cell):
        # pandas heads its columns 0, 1, 2 where they have no names.
        return not row[0] or bool(_text_columns(table))
    if any(cell in rest for cell, _ in cells for rest in columns if number(cell) is None):
        return False
    if any(entities.count([cell for cell in row if number(cell) is None], axis) for axis in AXES):
        return False
    for cell, rest in cells:
        key = heading_key(cell)
        if (
            _END.fullmatch(key)
            or key.removesuffix("s") in file.between
            or is_heading(cell, rest[:_SAMPLE])
        ):
            return True
        if number(cell) is None and are_values(rest[:_SAMPLE]):
            return True
    if any(number(cell) is not None for cell in row) or any(re.search(r"\d", cell) for cell in row):
        return False
    raise table.error("this may be a header or a link. Set `header` to true or false.", top)


def _ends(columns: Columns, file: LinkFile) -> list[int]:
    """The two columns of nodes, in the order of `between` if their headings show it."""
    found = _text_columns(columns.table)
    if len(found) < 2:
        found = [index for index in range(columns.width) if any(columns[index][:_SAMPLE])]
        found = found[1:3] if len(found) > 2 and counts_up(columns[found[0]]) else found[:2]
    keys = list(map(heading_key, columns.headings))
    headed = [
        [index for index in found if keys and heading_key(kind) in keys[index]]
        for kind in file.between
    ]
    if len(headed[0]) == len(headed[1]) == 1 and headed[0] != headed[1]:
        return [*headed[0], *headed[1]]
    if len(found) != 2:
        raise columns.table.error(
            "a list of links needs two columns of nodes, and which they are cannot be told. Set "
            f"`columns` to those of {' and '.join(file.between)}, by heading or by number from 1."
        )
    return found


def _weights(columns: Columns, ends: Sequence[int], file: LinkFile) -> Floats:
    others = [index for index in range(columns.width) if index not in ends]
    # Whole numbers before the nodes are row numbers or identifiers.
    found = [
        index
        for index in others
        if any(map(number, columns[index][:_SAMPLE]))
        and (index > min(ends) or None in map(whole_number, columns[index][:_SAMPLE]))
    ]
    if columns.headings:
        headed = [i for i in others if _WEIGHT.fullmatch(heading_key(columns.headings[i]))]
        found = headed or [index for index in found if "0" in columns[index]]
    if file.weight is not None:
        found = [] if file.weight == "none" else [columns.find(file.weight)]
    elif len(found) > 1 or (found and columns.headings and not headed):
        titles = " or ".join(map(columns.title, found))
        raise columns.table.error(f"{titles} may hold weights. Set `weight` to it, or to none.")
    if not found:
        return np.ones(len(columns[ends[0]]))
    cells = columns[found[0]]
    weights = np.array(list(map(number, cells)), dtype=float)
    if len(bad := np.flatnonzero(np.isnan(weights))):
        problem = f"the weight '{cells[bad[0]]}' is not a finite number. Correct it."
        raise columns.error(problem, int(bad[0]))
    return weights


def _looked_up(
    ends: Sequence[Names], table: FileTable, file: LinkFile, entities: Entities
) -> list[Names]:
    """The names of both columns, with any indices replaced from their lists."""
    indexed: dict[int, list[int]] = {}
    for end, kind in enumerate(file.between):
        if kind in file.names or (file.in_order and kind in AXES):
            indices = list(map(whole_number, ends[end]))
            if None in indices:
                raise table.error(
                    f"'{ends[end][indices.index(None)]}' is not an index. If it has names for "
                    f"'{kind}', remove `names` and `in_order`."
                )
            indexed[end] = [index or 0 for index in indices]
    base = 0 if any(0 in own for own in indexed.values()) else None
    base = base if file.index_base is None else file.index_base
    if indexed and base is None:
        raise table.error("its indices could count from 0 or from 1. Set `index_base`.")
    names = list(ends)
    for end, indices_used in indexed.items():
        first, kind = base or 0, file.between[end]
        count = max(indices_used) - first + 1
        listed: Names = ()
        if kind in file.names:
            readings = name_readings(NameFile.of(file.names[kind], file.encoding))
            if readings[0].numbers:
                raise readings[0].table.error("its numbers have gaps, so they are no indices.")
            if any(len(each.names) >= count for each in readings):
                listed = reaching(readings, count, None).names
        else:
            listed = entities.in_file_order("mirna" if kind == "mirna" else "disease")
        if min(indices_used) < first or count > len(listed):
            raise table.error(
                f"its indices of '{kind}' run from {min(indices_used)} to {max(indices_used)}, "
                "which its names do not cover. Check `between`, `names` and `index_base`."
            )
        names[end] = [listed[index - first] for index in indices_used]
    return names
