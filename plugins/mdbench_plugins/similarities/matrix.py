"""A user's own similarity."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import Field

from mdbench import Axis, Floats, InputError, Ints, Part, Similarity, SuitePath, Training
from mdbench.names import case_key, mirna_spelling, positions, word_key
from mdbench.tables import (
    BUNDLES,
    FileTable,
    Matrix,
    NameFile,
    NameList,
    are_automatic,
    heading_key,
    lists_among,
    matrix_of,
    name_readings,
    of_length,
    only_table,
    reaching,
    read_tables,
)
from mdbench_plugins.layouts.edges import Edges, edges_of

Names = Sequence[str]


class SuppliedMatrix(Similarity):
    """A square matrix or an edge list, aligned by name. It is undefined for names that it lacks."""

    name = "matrix"
    wants = ("listed-mirnas", "listed-diseases")
    uses_pairs = False

    path: SuitePath
    """The matrix or edge list: csv, tsv, whitespace-separated text, xlsx, npy, npz or .mat."""
    independent: bool = False
    """Your word that it owes nothing to the associations. A leak-free recipe needs it."""
    sheet: str | None = None
    """The sheet or variable, if the file has several tables."""
    encoding: str | None = None
    """The encoding of its text files, such as gbk or cp1252."""
    names: SuitePath | NameFile | None = None
    """A list of the names of its rows, if the file has none. Where that list leaves doubt, a
    mapping of `path` and `sheet`, `column`, `header` or `encoding`."""
    in_order: bool = False
    """Take a matrix without names to be in the order of the dataset's file."""
    zero_is_undefined: bool = False
    """Treat 0 as a gap for a later part to fill, as most published matrices intend."""
    min_coverage: float = Field(0.5, gt=0, le=1)
    """The least share of the dataset's names that it must have."""

    def methods_phrase(self) -> str:
        return f"the matrix in {self.path.name}"

    def files(self) -> Sequence[Path]:
        return [self.path, NameFile.of(self.names).path] if self.names else [self.path]

    def vouched_by(self) -> str | None:
        return "the user" if self.independent else None

    def compute(self, train: Training, axis: Axis) -> Part:
        wanted, orders = train.names(axis), _orders(train, axis)
        table = _square_among(read_tables(self.path, self.sheet, self.encoding), orders)
        if edges := edges_of(table):
            labels = self._edge_names(edges, orders, axis)
            places = _find(wanted, labels, axis)
            values, found = edges.among(places, len(labels)), places >= 0
        else:
            matrix = matrix_of(table)
            _check(matrix)
            rows, columns = (
                _find(wanted, each, axis) for each in self._labels(matrix, orders, axis)
            )
            values = _without_empty_triangle(matrix.values)[np.ix_(rows, columns)]
            found = (rows >= 0) & (columns >= 0)
        if found.mean() < self.min_coverage:
            advice = ", or lower `min_coverage`" if found.any() else ""
            raise table.error(
                f"it has {found.sum()} of the dataset's {len(wanted)} {axis} names, and lacks "
                f"'{wanted[found.argmin()]}', for one. Check its names and its side of the "
                f"recipe{advice}."
            )
        values[~np.outer(found, found)] = np.nan
        if self.zero_is_undefined:
            values[values == 0] = np.nan
        # The mean of both triangles, or the one that is there.
        return Part.of((np.fmin(values, values.T) + np.fmax(values, values.T)) / 2)

    def _labels(self, matrix: Matrix, orders: Sequence[Names], axis: Axis) -> tuple[Names, Names]:
        either = matrix.own_names() if self.in_order else matrix.rows or matrix.columns
        if either and not self.names:
            rows, columns = matrix.rows or either, matrix.columns or either
            # R writes a full stop for each space, comma and hyphen in its columns' names.
            is_mangled = list(map(heading_key, rows)) == list(map(heading_key, columns))
            return rows, rows if is_mangled or are_automatic(columns) else columns
        size = len(matrix.values)
        order = next((names for names in orders if len(names) == size), None)
        lists = self._lists(axis)
        if listed := of_length(lists, size, axis):
            return listed.names, listed.names
        if self.in_order and order and not self.names:
            return order, order
        if self.names or self.in_order:
            source = NameFile.of(self.names).path if self.names else "the dataset"
            count = len(lists[0].names if self.names else orders[0])
            raise matrix.table.error(
                f"it has {size} rows, but {source} has {count} {axis} names. Check its side of "
                f"the recipe, or set `names` to the list that belongs to it."
                + _on_shape(orders, size)
            )
        raise _unnamed(matrix.table, order)

    def _edge_names(self, edges: Edges, orders: Sequence[Names], axis: Axis) -> Names:
        if edges.names is not None:
            return edges.names
        lists = [each for each in self._lists(axis) if len(each.names) >= edges.size]
        if self.names and lists:
            names: Names = reaching(lists, edges.size, axis).names
        elif self.in_order and not self.names:
            names = orders[0]
        elif self.names:
            names = ()
        else:
            raise _unnamed(edges.table, orders[0] if edges.size <= len(orders[0]) else None)
        # With neither the first nor the last index in an edge, they could count from 0 or 1.
        if edges.size > len(names) or (edges.base == 1 and edges.size < len(names)):
            raise edges.table.error(
                f"its indices run to {edges.size - 1 + edges.base}, which does not show how they "
                f"fit {len(names)} {axis} names. Check its side of the recipe, or add an edge from "
                "the first and from the last index to itself."
            )
        return names

    def _lists(self, axis: Axis) -> list[NameList]:
        """The list that is given, or else those that an array file holds beside its matrices."""
        if self.names:
            return name_readings(NameFile.of(self.names, self.encoding))
        if self.in_order or self.path.suffix.lower() not in BUNDLES:
            return []
        return [each for each in lists_among(read_tables(self.path)) if each.axis in (axis, None)]


def _orders(train: Training, axis: Axis) -> list[Names]:
    """The dataset's names for the rows of a matrix that was made before or after names merged.

    A row that another stands for has "".
    """
    if f"listed-{axis}s" not in train.side:
        return [train.names(axis)]
    listed = train.side[f"listed-{axis}s"].tolist()
    by_case: dict[str, str] = {}
    for written, name in listed:
        by_case[case_key(written)] = by_case.get(case_key(written)) or name
    before = [name for _, name in listed]
    return [before, list(by_case.values()), train.names(axis)]


def _square_among(tables: Sequence[FileTable], orders: Sequence[Names]) -> FileTable:
    """Of a bundle's tables, the square one, or the one of this side's size."""
    square = [each for each in tables if each.shape[0] == each.shape[1]]
    fitting = [each for each in square if each.shape[0] in map(len, orders)]
    is_bundle = tables[0].path.suffix.lower() in BUNDLES
    return only_table((fitting or square or tables) if is_bundle else tables)


def _unnamed(table: FileTable, order: Names | None) -> InputError:
    advice = "Set `names` to a list of them."
    if order:
        first = ", ".join(f"'{name}'" for name in order[:3] if name)
        advice += f" Set `in_order: true` only if its rows start {first}, as the dataset's do."
    return table.error(f"it has no names to align by. {advice}")


def _on_shape(orders: Sequence[Names], size: int) -> str:
    names = orders[0]
    if all(map(str.isdecimal, names)) and len(names) < size <= 1.1 * len(names) + 2:
        return " If the last indices have no pair, give the dataset its `shape`."
    return ""


def _check(matrix: Matrix) -> None:
    height, width = matrix.values.shape
    if height != width:
        raise matrix.table.error(
            f"it is {height} x {width}. A similarity must be a square matrix, or an edge list of "
            "two names or indices and a value."
        )
    if (bad := (matrix.values < 0) | np.isinf(matrix.values)).any():
        row, column = np.argwhere(bad)[0].tolist()
        problem = f"holds {matrix.values[row, column]:g}. Scale the similarities from 0 to 1."
        raise matrix.error(problem, row, column)


def _without_empty_triangle(values: Floats) -> Floats:
    """A copy, with gaps for a triangle of zeros, which would halve the other in their mean."""
    values = values.astype(np.float64)
    below = np.tri(len(values), k=-1, dtype=bool)
    for empty, full in ((below, below.T), (below.T, below)):
        if not values[empty].any() and np.nan_to_num(values[full]).any():
            values[empty] = np.nan
    return values


def _find(wanted: Sequence[str], labels: Sequence[str], axis: Axis) -> Ints:
    """By spelling if possible, or else whatever the species prefix or the order of words."""
    key = mirna_spelling if axis == "mirna" else word_key
    spelt = positions(wanted, labels)
    return np.where(spelt >= 0, spelt, positions([*map(key, wanted)], [*map(key, labels)]))
