"""Saving small files as others do, and reading them back."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mdbench
from mdbench_plugins.datasets.file import File
from mdbench_plugins.similarities.matrix import SuppliedMatrix


def save(name, content, encoding="utf-8", **options):
    """Text as it is, or else a table without header and index unless `options` ask for them."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    options = {"index": False, "header": False, **options}
    if isinstance(content, str):
        path.write_bytes(content.encode(encoding))
    elif path.suffix == ".npy":
        np.save(path, content)
    elif path.suffix == ".xlsx":
        pd.DataFrame(content).to_excel(path, **options)
    else:
        pd.DataFrame(content).to_csv(path, encoding=encoding, **options)
    return name


def named(data):
    return {(data.mirnas[i], data.diseases[j]) for i, j in data.pairs}


def part_of(dataset, axis, **options):
    """A supplied similarity on a `File`, with NaN where it is not defined."""
    similarity = SuppliedMatrix(**options)
    part = similarity.compute(mdbench.training_view(dataset, similarity), axis)
    return np.where(part.defined, part.values, np.nan)


def load(path, **options):
    return File(path=path, **options).load()


def save_v73(path, variables):
    """The layout that MATLAB writes with -v7.3: transposed, with text as UTF-16 code units."""
    h5py = pytest.importorskip("h5py")

    def put(group, name, value):
        if isinstance(value, dict):
            node, kind = group.create_group(name), "struct"
            for field in value.items():
                put(node, *field)
        elif isinstance(value, str):
            units = np.frombuffer(value.encode("utf-16-le"), "<u2")
            node, kind = group.create_dataset(name, data=units[:, None]), "char"
        elif isinstance(value, list):
            store = group.file.require_group("#refs#")
            cells = [put(store, str(len(store)), text).ref for text in value]
            node, kind = group.create_dataset(name, data=[cells], dtype=h5py.ref_dtype), "cell"
        elif sparse.issparse(value):
            node, kind = group.create_group(name), "double"
            node.attrs["MATLAB_sparse"] = np.uint64(value.shape[0])
            node["data"] = value.data
            node["ir"], node["jc"] = value.indices.astype("u8"), value.indptr.astype("u8")
        else:
            node, kind = group.create_dataset(name, data=value.T), "double"
        node.attrs["MATLAB_class"] = np.bytes_(kind)
        return node

    with h5py.File(path, "w", userblock_size=512) as file:
        for variable in variables.items():
            put(file, *variable)
    with Path(path).open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(116) + bytes(8) + b"\x00\x02IM")
