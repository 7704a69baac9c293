"""A similarity that is given as a row for each two entities."""

import re
from dataclasses import dataclass, replace

import numpy as np

from mdbench import Floats, InputError, Ints
from mdbench.names import name_key
from mdbench.tables import (
    TOP_ROWS,
    Columns,
    FileTable,
    are_values,
    filled,
    heading_key,
    is_rna,
    matrix_of,
    number,
    numbers_rows,
    whole_number,
)
from mdbench_plugins.layouts.pair_columns import are_twin_headings

_WIDEST = 8
_VALUES = re.compile(r".*(sim(ilarity)?|score|weight|value)s?")
_ENDS = re.compile(r"source|target|from|to|(node|name|id|entity|disease|\w*rna)s?[12abxy]?|v[12]")


@dataclass(frozen=True, eq=False)
class Edges:
    table: FileTable
    ends: Ints
    """Two 0-based indices for each edge."""
    values: Floats
    names: tuple[str, ...] | None = None
    """What the indices stand for, if the file has names."""
    base: int = 0
    """What the file's own indices seem to count from."""
    has_twin_headings: bool = False
    """Whether its columns are headed as Disease1 and Disease2 are."""

    @property
    def size(self) -> int:
        return int(self.ends.max()) + 1

    def links_one_side(self) -> bool:
        """Whether it is plainly a similarity, and no list of associations."""
        if self.names is None:
            return bool((self.values % 1 != 0).any())
        left, right = map(np.unique, self.ends.T)
        shared = len(np.intersect1d(left, right))
        return self.has_twin_headings or 2 * shared > min(len(left), len(right))

    def among(self, chosen: Ints, size: int) -> Floats:
        """The matrix of the `chosen` of `size` entities. An edge that is not listed either way
        round is 0, and an entity's edge to itself is 1."""
        entities, rows = np.unique(chosen, return_inverse=True)
        places = np.full(size + 1, -1)
        places[entities] = np.arange(len(entities))
        ends = places[self.ends]
        kept = (ends >= 0).all(axis=1)
        if not kept.any():
            raise self.table.error(
                "none of its edges links two of the dataset's names on this side. Check its "
                "names and its side of the recipe."
            )
        matrix = np.full((len(entities), len(entities)), np.nan)
        matrix[ends[kept, 0], ends[kept, 1]] = self.values[kept]
        unlisted = np.isnan(matrix) & np.isnan(matrix.T)
        matrix[unlisted] = np.eye(len(entities))[unlisted]
        return matrix[np.ix_(rows, rows)]


def edges_of(table: FileTable) -> Edges | None:
    """The edges of a table of two names or indices and a value, or None if it is no such table."""
    if not table.rows or not 2 <= table.width <= _WIDEST or _is_square(table):
        return None
    if table.rows[-1][0].casefold() in ("total", "totals", "sum"):
        table = FileTable(table.path, table.rows[:-1], table.lines, encoding=table.encoding)
    later = FileTable(table.path, table.rows[len(table.rows) // 2 :][:TOP_ROWS], ())
    used = [index for index in range(table.width) if any(later.column(index))]
    texts = [index for index in used if not are_values(later.column(index))]
    numeric = [index for index in used if index not in texts]
    is_named = len(texts) > 1
    if not is_named and (len(numeric) < 2 or (texts and texts[0] < numeric[0])):
        return None
    columns = _below_titles(table, texts if is_named else [], numeric)
    if len(columns[0]) == 1 and not numeric and len(texts) > 2:
        return None  # One row of many names is the header of a matrix that has lost its rows.
    if len(numeric) > (1 if is_named else 3) and _numbers_the_rows(columns, numeric[0]):
        del numeric[0]
    whole = [index for index in numeric if _are_whole(columns, index)]
    if not is_named and len(whole) < 2:
        return None
    first, second = _ends(columns, texts) if is_named else whole[:2]
    values = _values(columns, [index for index in used if index not in (first, second)], numeric)
    cells = [cell for pair in zip(columns[first], columns[second], strict=True) for cell in pair]
    if "" in cells:
        raise columns.error("the edge lacks a name. Complete it.", cells.index("") // 2)
    edges = _named(table, cells, values) if is_named else _indexed(columns, cells, values)
    _refuse_conflicts(columns, edges)
    return replace(edges, has_twin_headings=are_twin_headings(columns, first, second))


def _is_square(table: FileTable) -> bool:
    try:
        matrix = matrix_of(table)
    except InputError:
        return False
    height, width = matrix.values.shape
    if height != width or height == 1:
        return False
    # Three edges by index are square too, but no similarity has such whole numbers beside it.
    ends = np.nan_to_num(matrix.values[:, :2])
    return not (width == 3 and not matrix.rows and (ends % 1 == 0).all() and ends.max() > 1)


def _below_titles(table: FileTable, texts: list[int], numeric: list[int]) -> Columns:
    def is_edge(row: list[str]) -> bool:
        if filled(row) < 2 or row[0].startswith("#"):
            return False
        has_number = any(number(row[i]) is not None for i in numeric if i < len(row))
        if has_number and filled(row) > len(texts[:2]):
            return True
        # A name that is on later edges too shows an edge whose value is wrong or absent.
        if any(row[i] in later for i in texts if i < len(row)):
            return True
        is_header = all(_ENDS.fullmatch(heading_key(cell)) for cell in row[:2])
        return not numeric and (not is_header or any(map(is_rna, row)))

    later = {cell for i in texts[:2] for cell in table.column(i, len(table.rows) // 2 + 1) if cell}
    start = next((i for i, row in enumerate(table.rows[:TOP_ROWS]) if is_edge(row)), 0)
    # pandas heads its columns 0, 1, 2 where they have no names.
    if [cell for cell in table.rows[start] if cell] == ["0", "1", "2"]:
        start += 1
    above = table.rows[start - 1] if start else []
    if filled(above) > 1 and len(above) >= table.width - 1:
        return Columns.under(table, start - 1)
    return Columns(table, start)


def _numbers_the_rows(columns: Columns, index: int) -> bool:
    heading = columns.headings[index] if columns.headings else ""
    is_distinct = len(set(columns[index])) == len(columns[index])
    return (not heading or numbers_rows(heading)) and is_distinct and _are_whole(columns, index)


def _are_whole(columns: Columns, index: int) -> bool:
    cells = columns[index]
    return 2 * sum(whole_number(cell) is not None for cell in cells) > len(cells)


def _ends(columns: Columns, texts: list[int]) -> list[int]:
    """Of the columns of text, the two that share the most names, or else the first two."""
    names = {index: set(columns[index]) for index in texts}
    pairs = [[a, b] for a in texts for b in texts if a < b]
    return max(pairs, key=lambda pair: len(names[pair[0]] & names[pair[1]]))


def _values(columns: Columns, others: list[int], numeric: list[int]) -> Floats:
    headings = [heading_key(each) for each in columns.headings]
    headed = [index for index, key in enumerate(headings) if _VALUES.fullmatch(key)]
    # Numbers that are written wrongly must not pass for a column of remarks.
    garbled = [i for i in others if re.match(r"\W?\d[.,]?\d*\W*$", columns[i][-1]) and i > 1]
    choices = headed or [index for index in others if index in numeric] or garbled
    if not choices:
        return np.ones(len(columns[0]))
    if len(choices) > 1:
        raise columns.table.error(
            f"{' or '.join(map(columns.title, choices))} could hold the similarities. Keep one."
        )
    cells = columns[choices[0]]
    values = np.array(list(map(number, cells)), dtype=float)
    if len(bad := np.flatnonzero(~(values >= 0))):
        problem = f"'{cells[bad[0]]}' is no similarity. Write a number from 0 to 1."
        raise columns.error(problem, int(bad[0]))
    return values


def _named(table: FileTable, cells: list[str], values: Floats) -> Edges:
    """Spellings of one name are one entity, unless an edge links them."""
    keys = {cell: name_key(cell) for cell in dict.fromkeys(cells)}
    for left, right in zip(cells[::2], cells[1::2], strict=True):
        if left != right and keys[left] == keys[right]:
            keys[right] = f"\n{right}"
    names = {key: " ".join(cell.split()) for cell, key in reversed(keys.items())}
    places = {key: place for place, key in enumerate(names)}
    ends = np.array([places[keys[cell]] for cell in cells]).reshape(-1, 2)
    return Edges(table, ends, values, tuple(names.values()))


def _indexed(columns: Columns, cells: list[str], values: Floats) -> Edges:
    indices = np.array([whole_number(cell) for cell in cells], dtype=float)
    if len(bad := np.flatnonzero(~(indices >= 0))):
        raise columns.error(f"'{cells[bad[0]]}' is not an index. Correct it.", int(bad[0]) // 2)
    base = min(int(indices.min()), 1)
    return Edges(columns.table, indices.astype(np.int64).reshape(-1, 2) - base, values, base=base)


def _refuse_conflicts(columns: Columns, edges: Edges) -> None:
    codes = edges.ends[:, 0] * edges.size + edges.ends[:, 1]
    _, first, which = np.unique(codes, return_index=True, return_inverse=True)
    differs = edges.values[first][which] != edges.values
    if differs.any():
        problem = "this edge is listed again with another value. Keep one."
        raise columns.error(problem, int(differs.argmax()))
