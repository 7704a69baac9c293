"""What a user can say about a file of associations, and what reading it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import ConfigDict, PositiveInt

from mdbench import Axis, Data, Dataset, Floats, Mask, SuitePath
from mdbench.tables import FileTable, NameFile, NameList

_NAMES_SHOWN = 10


class FileOptions(Dataset):
    """Every option but `path` is needed only where the file leaves room for doubt."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    path: SuitePath
    """A pair list or a matrix: csv, tsv, whitespace-separated text, xlsx, npy, npz or .mat."""
    sheet: str | None = None
    """The sheet of a workbook, or the variable of an npz or .mat file, if it has several tables."""
    encoding: str | None = None
    """The encoding of its text files, such as gbk or cp1252."""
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
    mirna_names: SuitePath | NameFile | None = None
    """A list of miRNA names, for index pairs or for a matrix without names. Where its file
    leaves doubt, a mapping of `path` and `sheet`, `column`, `header` or `encoding`."""
    disease_names: SuitePath | NameFile | None = None
    """A list of disease names."""
    index_base: Literal[0, 1] | None = None
    """The index of the first name in each list."""
    indices: bool | None = None
    """Whether a pair list's whole numbers are indices. With false they are names like any other."""
    shape: tuple[PositiveInt, PositiveInt] | None = None
    """How many miRNAs and diseases there are, if index pairs have no lists and the last no pair."""
    threshold: float | None = None
    """Count values and labels of at least this as known. Without it, they must be 0 or 1."""

    def name_file(self, axis: Axis) -> NameFile | None:
        given = self.mirna_names if axis == "mirna" else self.disease_names
        return NameFile.of(given, self.encoding) if given else None

    def is_known(self, values: Floats) -> Mask:
        return values == 1 if self.threshold is None else values >= self.threshold

    def is_unclear(self, values: Floats) -> Mask:
        return (values != 0) & (values != 1) if self.threshold is None else np.isnan(values)


@dataclass(frozen=True)
class Reading:
    data: Data
    understood: Sequence[str]
    """How the file was read, a sentence at a time."""


THRESHOLD_ADVICE = "Correct it, or set `threshold` to the least value that counts as a known pair."
AXES: tuple[Axis, Axis] = ("mirna", "disease")
TITLES = {"mirna": "miRNA", "disease": "disease"}


def list_understood(axis: Axis, listed: NameList) -> list[str]:
    """How a list of names was read."""
    below = f", below '{listed.above[-1]}'" if listed.above else ""
    return [
        f"The {TITLES[axis]} names are in {listed.place}{below}, from '{listed.names[0]}' on.",
        *encoding_understood(listed.table, listed.names),
    ]


def encoding_understood(table: FileTable, names: Sequence[str]) -> list[str]:
    """What a text file was read as, and the names that another encoding would spell otherwise."""
    if table.encoding is None:
        return []
    told = f"{table.path.name} was read as {table.encoding}."
    if table.encoding == "ascii" or not (names := [name for name in names if not name.isascii()]):
        return [told]
    shown = ", ".join(f"'{name}'" for name in names[:_NAMES_SHOWN])
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return [
        f"{told} These names depend on that: {shown}{more}. If they look wrong, set `encoding`: "
        "gbk and cp1252 are easily taken for each other."
    ]
