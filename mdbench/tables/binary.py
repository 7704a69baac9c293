"""Workbooks and array files."""

import unicodedata
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from mdbench.core.dataset import MAX_CELLS
from mdbench.errors import InputError, suggest
from mdbench.tables.table import MAX_ARRAY_BYTES, FileTable, check_bytes, check_cells, filled

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
ARRAYS = (".npy", ".npz", ".mat")


def read_workbook(path: Path, sheet: str | None) -> FileTable:
    from python_calamine import CalamineWorkbook

    def table(name: str) -> FileTable:
        # OpenDocument sheets do not report their merged cells.
        merges = path.suffix.lower() != ".ods"
        found = book.get_sheet_by_name(name, load_merged_cells=merges)
        check_cells(path, (found.total_height + 1) * (found.total_width + 1))
        cells, (top, left) = found.to_python(), found.start or (0, 0)
        # A name that is merged down a column belongs to each of its rows.
        for (first, column), (last, end) in found.merged_cell_ranges if merges else ():
            if column == end and first >= top and 0 <= column - left < found.width:
                for row in cells[first - top + 1 : last - top + 1]:
                    row[column - left] = cells[first - top][column - left]
        return _table(path, cells, top + 1)

    remedy = "Save it again as xlsx or csv."
    with _unpacking(path, remedy), CalamineWorkbook.from_path(path) as book:
        if sheet is not None:
            return table(_chosen(path, book.sheet_names, sheet))
        tables = {name: found for name in book.sheet_names if (found := table(name)).rows}
    # Sheets of notes have a single column, or a single row.
    wide = [name for name, each in tables.items() if sum(filled(r) > 1 for r in each.rows) > 1]
    return tables[_chosen(path, wide or list(tables), None)]


def read_arrays(path: Path, variable: str | None) -> FileTable:
    remedy = "Save plain numbers or text, with no Python objects, and for .mat use -v7."
    with _unpacking(path, remedy):
        arrays = _arrays(path)
        matrices = [name for name, each in arrays.items() if sum(n > 1 for n in each.shape) > 1]
        choices = matrices if matrices and not variable else list(arrays)
        array = arrays[_chosen(path, choices, variable)]
        if array.ndim not in (1, 2) or not 0 < np.prod(array.shape) <= MAX_CELLS:
            raise InputError(
                f"{path}: its array has shape {array.shape}. "
                f"Save a table of 1 to {MAX_CELLS:,} cells."
            )
        array = array.toarray() if hasattr(array, "toarray") else array
        array = array.reshape(len(array), -1)
        if array.dtype.kind not in "fiub":
            check_cells(path, array.size)
            return _table(path, array.astype(str).tolist(), 1)
    numbers = array if array.dtype in (np.float32, np.float64) else array.astype(np.float64)
    rows = []
    if numbers.shape[1] <= 3:  # It could be a pair list.
        check_cells(path, numbers.size)
        rows = [list(map(_text, row)) for row in numbers.tolist()]
    return FileTable(path, rows, range(1, len(numbers) + 1), numbers)


def _arrays(path: Path) -> Mapping[str, Any]:
    if path.suffix.lower() == ".mat":
        from scipy.io import loadmat

        variables = loadmat(path, spmatrix=False)
        return {name: each for name, each in variables.items() if not name.startswith("__")}
    loaded = np.load(path, allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return {path.stem: loaded}
    with loaded:
        if {"format", "shape", "data"} <= set(loaded.files):
            from scipy.sparse import load_npz

            return {path.stem: load_npz(path)}
        return dict(loaded)


@contextmanager
def _unpacking(path: Path, remedy: str) -> Iterator[None]:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            check_bytes(path, unpacked, MAX_ARRAY_BYTES)
        yield
    except InputError:
        raise
    except Exception as error:  # The readers raise a dozen types for a damaged file.
        raise InputError(f"{path}: it cannot be read ({error}). {remedy}") from error


def _chosen(path: Path, names: Sequence[str], wanted: str | None) -> str:
    if not names:
        raise InputError(f"{path}: it is empty. Export it again.")
    if wanted is None and len(names) > 1:
        listed = ", ".join(names)
        raise InputError(f"{path}: it holds several tables. Set `sheet` to one of: {listed}.")
    if wanted is not None and wanted not in names:
        remedy = suggest(wanted, names)
        raise InputError(f"{path}: it has no sheet or variable '{wanted}'. {remedy}")
    return wanted or names[0]


def _table(path: Path, cells: Sequence[Sequence[object]], first_line: int) -> FileTable:
    rows = {line: list(map(_text, row)) for line, row in enumerate(cells, first_line)}
    rows = {line: row for line, row in rows.items() if any(row)}
    return FileTable(path, list(rows.values()), list(rows))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return unicodedata.normalize("NFC", str(cell)).strip()
