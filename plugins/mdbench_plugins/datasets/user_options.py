"""What a user can say about a file of associations, and what reading it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import ConfigDict

from mdbench import Data, Dataset, Floats, Mask, SuitePath


class FileOptions(Dataset):
    """Every option but `path` is needed only where the file leaves room for doubt."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    path: SuitePath
    """A pair list or a matrix: csv, tsv, whitespace-separated text, xlsx, npy, npz or .mat."""
    sheet: str | None = None
    """The sheet of a workbook, or the variable of an npz or .mat file, if it has several tables."""
    layout: Literal["pairs", "matrix"] | None = None
    """Whether the file has a row or a cell for each pair."""
    header: bool | None = None
    """Whether a pair list starts with a header."""
    mirna_column: int | str | None = None
    """A pair list's miRNA column: its heading, or its number from 1."""
    disease_column: int | str | None = None
    """A pair list's disease column."""
    label_column: int | str | None = None
    """A column that is 1 for a known pair and 0 otherwise. With `none`, every row is known."""
    where: dict[str, str | tuple[str, ...]] = {}  # noqa: RUF012
    """Keep the rows with these values in these columns, as in `{Species: Homo sapiens}`."""
    rows: Literal["mirnas", "diseases"] | None = None
    """What the rows of a matrix are."""
    mirna_names: SuitePath | None = None
    """A list of miRNA names, for index pairs or for a matrix without names."""
    disease_names: SuitePath | None = None
    """A list of disease names."""
    index_base: Literal[0, 1] | None = None
    """The index of the first name in each list."""
    threshold: float | None = None
    """Count values and labels of at least this as known. Without it, they must be 0 or 1."""

    def is_known(self, values: Floats) -> Mask:
        return values == 1 if self.threshold is None else values >= self.threshold

    def is_unclear(self, values: Floats) -> Mask:
        return (values != 0) & (values != 1) if self.threshold is None else np.isnan(values)


@dataclass(frozen=True)
class Reading:
    data: Data
    understood: Sequence[str]
    """How the file was read, a sentence at a time."""


def unclear_value(value: object) -> str:
    return (
        f"holds {value}, which is neither 0 nor 1. Correct it, or set `threshold` to the "
        "least value that counts as a known pair."
    )
