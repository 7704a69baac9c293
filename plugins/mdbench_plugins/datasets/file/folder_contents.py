"""What each table of a folder could be, judged by itself."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import walk
from os.path import commonpath
from pathlib import Path
from typing import Any, Literal

import numpy as np

from mdbench import AXES, Axis, InputError
from mdbench.tables import (
    ARRAYS,
    MAX_ARRAY_BYTES,
    TOP_ROWS,
    WORKBOOKS,
    FileTable,
    Matrix,
    Question,
    are_automatic,
    axis_of,
    check_bytes,
    headed,
    heading_key,
    list_tables,
    matrix_of,
    mostly_numbers,
    number,
    read_tables,
    readings_of,
    whole_number,
)
from mdbench_plugins.layouts.edges import edges_of
from mdbench_plugins.layouts.pair_columns import is_pair_list, pairs_in_rows

MAX_FILES = 500
MOST_LISTED = 20
_WIDEST_LIST, _LONGEST_LIST = 12, 25_000
_TEXT = (".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".edges", ".edgelist", ".list")
_NOT_READ = {
    (".zip", ".rar", ".7z", ".gz", ".tgz", ".tar", ".bz2", ".xz"): "an archive: unpack it",
    (".pkl", ".pickle", ".pt", ".pth"): "a pickle, which could run code: save it as npy or csv",
    (".rda", ".rdata", ".rds", ".json", ".parquet"): "this format is not read: save it as csv",
}
_NO_DATA = re.compile(
    r"[.~]|__|(readme|licen[cs]e|requirements|venv$|node_modules$)", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class Item:
    """A file, or one sheet or variable of it."""

    path: Path
    sheet: str | None = None
    kind: Literal["associations", "column", "similarity", "names", "features", "other"] = "other"
    about: str = ""
    size: int = 0
    """How many rows it has or, for a similarity, how many entities."""
    names: Sequence[str] = ()
    """Those that it lists, or that its rows have."""
    axis: Axis | None = None
    """The side that those names, or their heading, point to. A file's name shows nothing."""
    is_matrix: bool = False

    @property
    def source(self) -> dict[str, Any]:
        """How a suite refers to it."""
        sheet = {"sheet": self.sheet} if self.sheet else {}
        return {"path": self.path.as_posix(), **sheet}

    @property
    def title(self) -> str:
        return f"{self.path.stem} {self.sheet or ''}".strip()

    def shown(self, folder: Path) -> str:
        inside = self.path.is_relative_to(folder)
        file = (self.path.relative_to(folder) if inside else self.path).as_posix()
        return f"{file} [{self.sheet}]" if self.sheet else file

    def nearness(self, other: Item) -> int:
        """How much of their paths two items share."""
        if self.path.anchor != other.path.anchor:
            return 0
        return len(Path(commonpath([self.path, other.path])).parts)


def items_in(folder: Path, encoding: str | None) -> list[Item]:
    files: list[Path] = []
    for file in _files(folder):
        files.append(file)
        if len(files) > MAX_FILES:
            raise InputError(f"{folder}: it has over {MAX_FILES} data files. Name a subfolder.")
    read = (file for file in files if not _why_not_read(file))
    check_bytes(folder, sum(file.stat().st_size for file in read), MAX_ARRAY_BYTES)
    return [item for file in files for item in _items_of(file, encoding)]


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in walk(folder):
        # The tables of a run that was written here are no part of the data.
        folders[:] = sorted(
            name
            for name in folders
            if not _NO_DATA.match(name) and not Path(parent, name, "results.json.gz").exists()
        )
        for file in (Path(parent, name) for name in sorted(names) if not _NO_DATA.match(name)):
            is_data = file.suffix.lower() in (*_TEXT, *WORKBOOKS, *ARRAYS) or _why_not_read(file)
            if is_data and file.is_file():
                yield file


def _why_not_read(file: Path) -> str:
    suffix = file.suffix.lower()
    return next((why for suffixes, why in _NOT_READ.items() if suffix in suffixes), "")


def _items_of(file: Path, encoding: str | None) -> Iterator[Item]:
    if why := _why_not_read(file):
        yield Item(file, about=why)
        return
    try:
        tables = read_tables(file, encoding=encoding)
    except InputError as error:
        yield Item(file, about=reason(error, file))
        return
    for table in tables:
        yield _judged(Item(file, table.sheet if len(tables) > 1 else None), table, encoding)


def listing(items: Sequence[Item], folder: Path) -> str:
    lines = [f"{each.shown(folder)}: {each.about}" for each in items[:MOST_LISTED]]
    if len(items) > MOST_LISTED:
        lines.append(f"and {len(items) - MOST_LISTED:,} more")
    return "".join(f"\n  {line}" for line in lines)


def reason(error: InputError, file: Path) -> str:
    """A message about `file`, without the path that opens it."""
    return str(error).removeprefix(str(file)).lstrip(":, ")


def _judged(item: Item, table: FileTable, encoding: str | None) -> Item:
    if upright := pairs_in_rows(table):
        return _as_pairs(item, upright)
    is_squarish = abs(table.shape[0] - table.shape[1]) <= TOP_ROWS
    matrix = _matrix(table) if is_squarish else None
    if matrix and len(matrix.values) == matrix.values.shape[1] > 1 and _is_similarity(matrix):
        return _as_square(item, matrix)
    if found := _as_names(item, table, encoding) or _as_edges(item, table):
        return found
    if is_pair_list(table) and table.width > 1:
        return _as_pairs(item, table)
    matrix = matrix or _matrix(table)
    if matrix is None or min(matrix.values.shape) < 2:
        if table.width > 1:
            return replace(item, about="neither a matrix, pairs nor a list of names")
        about = f"one column of {len(table.rows):,} rows, {len(set(table.column(0))):,} different"
        return replace(item, kind="column", about=about, size=table.shape[0])
    values, shape = np.nan_to_num(matrix.values), " x ".join(map(str, matrix.values.shape))
    # Graded associations are mostly zeros, as features seldom are.
    if np.isin(values, (-1, 0, 1)).all() or 2 * np.count_nonzero(values) < values.size:
        return replace(item, kind="associations", about=f"a {shape} matrix", is_matrix=True)
    about = f"a {shape} matrix of features or scores"
    return replace(item, kind="features", about=about, size=len(values), names=matrix.rows or ())


def _matrix(table: FileTable) -> Matrix | None:
    with suppress(InputError):
        return matrix_of(table)
    return None


def _is_similarity(matrix: Matrix) -> bool:
    values = np.nan_to_num(matrix.values)
    if matrix.rows and matrix.columns and not are_automatic(matrix.columns):
        shared = set(map(heading_key, matrix.rows)) & set(map(heading_key, matrix.columns))
        return 2 * len(shared) > len(matrix.rows)
    return matrix.is_symmetric() or bool((values % 1 != 0).any() and (np.diag(values) > 0).all())


def _as_square(item: Item, matrix: Matrix) -> Item:
    names, size = matrix.own_names() or (), len(matrix.values)
    if (np.nan_to_num(matrix.values) % 1 == 0).all():
        about = f"a {size} x {size} matrix of whole numbers, such as a mask, links or paths"
        return replace(item, about=f"{about}. If it is a similarity, add it to a recipe yourself")
    about = f"a {size} x {size} matrix"
    return replace(
        item, kind="similarity", about=about, size=size, names=names, axis=axis_of(names)
    )


def _as_names(item: Item, table: FileTable, encoding: str | None) -> Item | None:
    if min(table.shape) > _WIDEST_LIST or max(table.shape) > _LONGEST_LIST:
        return None
    if min(table.shape) > 1 and _has_values(table):
        return None
    try:
        if table.encoding:
            (table,) = list_tables(item.path, None, encoding)
        readings = list(readings_of(table))
    except Question:
        columns = [table.column(index) for index in range(table.width)]
        texts = [cells for cells in columns if not mostly_numbers(cells)]
        is_list = any(len(set(cells)) == len(cells) for cells in texts) and not _has_both_sides(
            table
        )
        about = "a list with several columns of names"
        return replace(item, kind="names", about=about) if is_list else None
    except InputError:
        return None
    names = readings[0].names
    repeats = len(names) - len(set(names))
    has_fractions = mostly_numbers(names) and not all(map(str.isdecimal, names))
    if repeats > len(names) / 10 + 1 or has_fractions or _has_both_sides(table):
        return None
    if min(table.shape) > 1 and _as_edges(item, table):
        return None
    about = f"a list of {len(names):,} names"
    return replace(
        item, kind="names", about=about, size=len(names), names=names, axis=readings[0].axis
    )


def _first_columns(table: FileTable) -> list[list[str]]:
    return [table.column(index) for index in range(min(table.width, _WIDEST_LIST))]


def _has_values(table: FileTable) -> bool:
    """Whether it is all numbers, or has the columns of a narrow matrix."""
    columns = [cells for cells in _first_columns(table) if any(cells)]
    binary = [cells for cells in columns if {*map(number, cells[1:])} <= {0, 1}]
    numeric = sum(map(mostly_numbers, columns))
    return len(binary) > 1 or numeric > 2 or numeric == len(columns)


def _has_both_sides(table: FileTable) -> bool:
    is_headed = any(all(headed(row, axis) for axis in AXES) for row in table.rows[:TOP_ROWS])
    return is_headed or set(AXES) <= set(map(axis_of, _first_columns(table)))


def _as_edges(item: Item, table: FileTable) -> Item | None:
    cells = set[str]().union(*table.rows[1 :: len(table.rows) // 2000 + 1])
    if all(whole_number(cell) is not None for cell in cells):
        return None
    try:
        edges = edges_of(table)
    except InputError:
        return None
    if edges is None or not edges.links_one_side():
        return None
    about, names = f"a list of {len(edges.values):,} edges", edges.names or ()
    return replace(item, kind="similarity", about=about, size=edges.size, names=names)


def _as_pairs(item: Item, table: FileTable) -> Item:
    return replace(item, kind="associations", about=f"a list of pairs, in {len(table.rows):,} rows")
