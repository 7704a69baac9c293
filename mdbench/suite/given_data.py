"""Data that is already in memory, as a dataset."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from pydantic import Field, InstanceOf

from mdbench.core.arrays import digest
from mdbench.core.atomic import write_atomically
from mdbench.core.dataset import Data, Dataset
from mdbench.core.sources import user_cache
from mdbench.errors import InputError
from mdbench.tables import axis_named, axis_of

if TYPE_CHECKING:
    import pandas as pd


class GivenData(Dataset):
    """Pairs that were passed in from Python."""

    name = "data"

    data: InstanceOf[Data] = Field(exclude=True, repr=False)

    def load(self) -> Data:
        return self.data


def is_frame(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def frame_as_file(frame: pd.DataFrame) -> dict[str, Any]:
    """Options for the `file` dataset, so that a table is read by the rules for users' files."""
    if frame.empty:
        raise InputError("The DataFrame is empty. Give it a row for each pair, or a 0/1 matrix.")
    all_numbers = frame.select_dtypes(["number", "bool"]).shape == frame.shape
    is_matrix = all_numbers and frame.index.nlevels == 1 and not _has_headings(frame)
    named_rows = frame.index.dtype.kind not in "iu" or frame.index.name is not None
    named_columns = frame.columns.dtype.kind not in "iu"
    options: dict[str, Any] = {}
    if is_matrix:
        frame = frame.astype(float)
        options["rows"] = (
            "diseases" if axis_of(list(map(str, frame.columns))) == "mirna" else "mirnas"
        )
    content = frame.to_csv(index=named_rows, header=named_columns).encode()
    path = user_cache() / "frames" / digest(content)[:16] / "DataFrame.csv"
    try:
        write_atomically(path, content)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Set MDBENCH_CACHE to a folder.") from error
    return {"path": str(path), "encoding": "utf-8", **options}


def _has_headings(frame: pd.DataFrame) -> bool:
    """Whether its columns are those of a pair list, such as "miRNA" and "disease"."""
    return {"mirna", "disease"} <= {axis_named(str(column)) for column in frame.columns}
