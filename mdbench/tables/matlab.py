"""The variables of a MATLAB or HDF5 file: numbers, text, and the fields of structs or groups."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from mdbench.errors import InputError
from mdbench.tables.file_table import MAX_ARRAY_BYTES, check_bytes, check_cells

_DEEPEST = 4
"""How far structs and cells may be nested."""
Variables = Iterator[tuple[str, Any]]


def read_matlab(path: Path) -> dict[str, Any]:
    """Arrays by name. A field is called `struct.field`, and what is no table is left out."""
    from scipy.io.matlab import loadmat, matfile_version

    if matfile_version(path)[0] == 2:
        return _read_version_7_3(path)
    variables = loadmat(path, spmatrix=False)
    named = (name for name in variables if not name.startswith("__"))
    return dict(each for name in named for each in _tables(name, variables[name]))


def _tables(name: str, value: Any) -> Variables:
    from scipy.io.matlab import MatlabOpaque

    if isinstance(value, MatlabOpaque) or name.count(".") > _DEEPEST:
        return
    if value.dtype.names:
        for field in value.dtype.names if value.size == 1 else ():
            yield from _tables(f"{name}.{field}", value.flat[0][field])
    elif value.dtype.kind != "O":
        yield name, value
    else:
        yield from _cell_table(name, [_content(cell) for cell in value.flat], value.shape)


def _cell_table(name: str, cells: list[str | None], shape: tuple[int, ...]) -> Variables:
    if None not in cells:
        yield name, np.array(cells, dtype=object).reshape(shape)


def _content(cell: Any) -> str | None:
    """The one text or number in a cell, or None if it holds more."""
    for _ in range(_DEEPEST):
        if not isinstance(cell, np.ndarray) or cell.size > 1:
            break
        cell = cell.item() if cell.size else ""
    if isinstance(cell, int | float):
        return str(cell).removesuffix(".0")
    return cell if isinstance(cell, str) else None


def read_hdf5(path: Path) -> dict[str, Any]:
    """Arrays by name. One within a group is called `group/name`."""
    with _opened(path) as (_, arrays):
        return {
            name: node.asstr()[()] if node.dtype.kind in "OS" else node[()]
            for name, node in arrays.items()
            if node.dtype.kind in "fiubOS" and node.ndim
        }


def _read_version_7_3(path: Path) -> dict[str, Any]:
    with _opened(path) as (file, _):
        # MATLAB keeps the content of cells and objects in groups that start with #.
        named = (name for name in file if not name.startswith("#"))
        return dict(each for name in named for each in _hdf5_tables(path, name, file[name]))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, dict[str, Any]]]:
    """An HDF5 file that is within the limit, and its arrays, not yet read."""
    try:
        import h5py
    except ImportError:
        raise InputError(
            f"{path}: HDF5, which MATLAB v7.3 writes too, needs the extra `matlab`. "
            "Run `pip install h5py`, or save it in another format."
        ) from None

    with h5py.File(path, "r") as file:
        nodes: dict[str, Any] = {}
        file.visititems(nodes.__setitem__)
        arrays = {name: node for name, node in nodes.items() if isinstance(node, h5py.Dataset)}
        check_bytes(path, sum(node.nbytes for node in arrays.values()), MAX_ARRAY_BYTES)
        yield file, arrays


def _hdf5_tables(path: Path, name: str, node: Any) -> Variables:
    """HDF5 has MATLAB's arrays transposed."""
    kind = _class_of(node)
    if node.attrs.get("MATLAB_empty") or "MATLAB_object_decode" in node.attrs:
        return
    if "MATLAB_sparse" in node.attrs:
        yield name, _sparse(node)
    elif not hasattr(node, "shape"):
        for field in node if name.count(".") < _DEEPEST else ():
            yield from _hdf5_tables(path, f"{name}.{field}", node[field])
    elif kind == "char":
        yield name, np.array(_lines(node), dtype=object)
    elif kind == "cell":
        check_cells(path, node.size)
        cells = [_hdf5_content(node.file[each]) for each in node[()].T.flat]
        yield from _cell_table(name, cells, node.shape[::-1])
    elif node.dtype.kind in "fiub":
        yield name, node[()].T


def _hdf5_content(node: Any) -> str | None:
    for _ in range(_DEEPEST):
        if _class_of(node) == "cell" and node.size == 1:
            node = node.file[node[()].item()]
    if node.attrs.get("MATLAB_empty"):
        return ""
    if _class_of(node) == "char":
        return _content(np.array(_lines(node)))
    return _content(node[()]) if getattr(node, "size", 0) == 1 else None


def _class_of(node: Any) -> str:
    kind = node.attrs.get("MATLAB_class", "")
    return kind.decode() if isinstance(kind, bytes) else str(kind)


def _lines(node: Any) -> list[str]:
    return [line.astype("<u2").tobytes().decode("utf-16-le") for line in node[()].T]


def _sparse(node: Any) -> Any:
    from scipy.sparse import csc_array

    starts = node["jc"][()]
    shape = int(node.attrs["MATLAB_sparse"]), len(starts) - 1
    if "data" not in node:
        return csc_array(shape)
    matrix = csc_array((node["data"][()], node["ir"][()], starts), shape=shape)
    matrix.check_format()
    return matrix
