"""Workbooks and array files, each of which may hold several tables."""

import unicodedata
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mdbench.core.dataset import MAX_CELLS
from mdbench.errors import InputError, suggest
from mdbench.tables.file_table import MAX_ARRAY_BYTES, FileTable, check_bytes, check_cells
from mdbench.tables.matlab import read_hdf5, read_matlab

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
HDF5 = (".h5", ".hdf5")
BUNDLES = (".npz", ".mat", *HDF5)
"""Array files that may hold names beside their matrices."""
ARRAYS = (".npy", *BUNDLES)
_MOST_NODES = 5_000_000


def read_sheets(path: Path, sheet: str | None) -> Iterator[FileTable]:
    """The sheet of that name, or else each of them."""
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
        for name in _wanted(path, book.sheet_names, sheet):
            yield replace(table(name), sheet=name)


def read_variables(path: Path, variable: str | None) -> Iterator[FileTable]:
    """The variable of that name, or else each that is a list or a table."""
    with _unpacking(path, "Save plain numbers or text, with no Python objects."):
        arrays = _arrays(path)
        tables = [name for name, each in arrays.items() if _is_table(each)]
        names = _wanted(path, list(arrays), variable)
        for name in tables if tables and variable is None else names:
            yield replace(_array_table(path, arrays[name]), sheet=name)


def read_sparse(path: Path) -> Any:
    """The matrix that `scipy.sparse.save_npz` wrote, still sparse. None for any other file."""
    if path.suffix.lower() != ".npz" or not zipfile.is_zipfile(path):
        return None
    with _unpacking(path, "Save it again with scipy.sparse.save_npz."):
        if "format.npy" not in zipfile.ZipFile(path).namelist():
            return None
        from scipy.sparse import load_npz

        matrix = load_npz(path)
        if max(matrix.shape) > _MOST_NODES:
            raise InputError(f"{path}: it is past the limit of {_MOST_NODES:,} a side.")
        if matrix.format in ("csr", "csc", "bsr"):
            matrix.check_format()
        return matrix


def _is_table(array: Any) -> bool:
    return array.ndim in (1, 2) and max(array.shape) > 1 and min(array.shape) > 0


def _array_table(path: Path, array: Any) -> FileTable:
    if array.ndim not in (1, 2) or not 0 < np.prod(array.shape) <= MAX_CELLS:
        raise InputError(
            f"{path}: its array has shape {array.shape}. Save a table of 1 to {MAX_CELLS:,} cells."
        )
    array = array.toarray() if hasattr(array, "toarray") else array
    array = array.reshape(len(array), -1)
    if array.dtype.kind not in "fiub":
        check_cells(path, array.size)
        return _table(path, (array if array.dtype.kind == "O" else array.astype(str)).tolist(), 1)
    numbers = array if array.dtype in (np.float32, np.float64) else array.astype(np.float64)
    return table_of_numbers(path, numbers)


def table_of_numbers(path: Path, numbers: Any) -> FileTable:
    rows = []
    if numbers.shape[1] <= 3:  # It could be a pair list.
        check_cells(path, numbers.size)
        rows = [list(map(_text, row)) for row in numbers.tolist()]
    return FileTable(path, rows, range(1, len(numbers) + 1), numbers)


def _arrays(path: Path) -> Mapping[str, Any]:
    if path.suffix.lower() == ".mat":
        return read_matlab(path)
    if path.suffix.lower() in HDF5:
        return read_hdf5(path)
    if (sparse := read_sparse(path)) is not None:
        return {path.stem: sparse}
    loaded = np.load(path, allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return {path.stem: loaded}
    with loaded:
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


def _wanted(path: Path, names: Sequence[str], wanted: str | None) -> Sequence[str]:
    if path.suffix.lower() == ".mat" and not names:
        raise InputError(
            f"{path}: it has no matrix or cell array of text. In MATLAB, convert a string array "
            "with cellstr and a table with table2cell."
        )
    if wanted is not None and wanted not in names:
        remedy = suggest(wanted, names)
        raise InputError(f"{path}: it has no sheet or variable '{wanted}'. {remedy}")
    return names if wanted is None else [wanted]


def _table(path: Path, cells: Sequence[Sequence[object]], first_line: int) -> FileTable:
    rows = {line: list(map(_text, row)) for line, row in enumerate(cells, first_line)}
    rows = {line: row for line, row in rows.items() if any(row)}
    return FileTable(path, list(rows.values()), list(rows))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return unicodedata.normalize("NFC", str(cell)).strip()
