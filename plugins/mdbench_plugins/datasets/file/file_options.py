"""What a user can say about a file of associations, and what reading it gives."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import ConfigDict, PositiveInt, model_validator

from mdbench import Axis, Data, Dataset, Floats, Mask, SuitePath
from mdbench.tables import FileTable, NameFile, NameList, Question

_NAMES_SHOWN = 10


class Part(IntEnum):
    """Where a pair stands in a dataset's own split."""

    TRAINING = 0
    VALIDATION = 1
    TEST = 2
    VALIDATION_NEGATIVES = 3
    TEST_NEGATIVES = 4


class FileOptions(Dataset):
    """Every option but `path` is needed only where the file leaves room for doubt."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    path: SuitePath
    """A pair list or a matrix: csv, tsv, other text, xlsx, npy, npz, .mat or HDF5. With
    `test_path`, it has the training pairs. `mdbench inspect` takes a folder too."""
    disease_path: SuitePath | None = None
    """If pairs come as two one-column files: the diseases, line by line beside those of `path`."""
    validation_path: SuitePath | None = None
    """The validation pairs of its own split. Rows labelled 0 are their fixed negatives."""
    test_path: SuitePath | None = None
    """The test pairs of its own split, for the protocol `official`. Likewise."""
    validation_negatives_path: SuitePath | None = None
    """The fixed negatives of `validation_path`, if they have a file of their own."""
    test_negatives_path: SuitePath | None = None
    """The fixed negatives of `test_path`. With none, every unknown pair is a candidate."""
    associations: str | None = None
    """For `mdbench inspect` on a folder: the file in it that has the known pairs."""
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
    where: dict[str, str | tuple[str, ...]] = {}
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
    below: float | None = None
    """Instead, count values under this as known, as with dissociation constants."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.threshold is not None and self.below is not None:
            raise ValueError("give `threshold` or `below`, but not both")
        if len(self.parts()) > 1 and (not self.test_path or self.disease_path):
            raise ValueError("a split of its own needs `test_path`, and takes no `disease_path`")
        if self.validation_negatives_path and not self.validation_path:
            raise ValueError("`validation_negatives_path` needs `validation_path`")
        return self

    def parts(self) -> dict[Part, Path]:
        """The files of pairs."""
        paths = (self.path, self.validation_path, self.test_path)
        negatives = (self.validation_negatives_path, self.test_negatives_path)
        return {part: path for part, path in zip(Part, paths + negatives, strict=True) if path}

    def name_file(self, axis: Axis) -> NameFile | None:
        given = self.mirna_names if axis == "mirna" else self.disease_names
        return NameFile.of(given, self.encoding) if given else None

    @contextmanager
    def about_list(self, axis: Axis) -> Iterator[None]:
        """Turn the answers to a question about a list of names into options of the dataset."""
        try:
            yield
        except Question as question:
            file = self.name_file(axis) or NameFile.of(self.path)
            given = file.model_dump(mode="json", exclude_none=True)
            question.answers = [{f"{axis}_names": given | {**each}} for each in question.answers]
            raise

    @property
    def is_graded(self) -> bool:
        return self.threshold is not None or self.below is not None

    def is_known(self, values: Floats) -> Mask:
        if self.below is not None:
            return values < self.below
        return values == 1 if self.threshold is None else values >= self.threshold

    def is_unclear(self, values: Floats) -> Mask:
        return np.isnan(values) if self.is_graded else (values != 0) & (values != 1)


@dataclass(frozen=True)
class Reading:
    data: Data
    understood: Sequence[str]
    """How the file was read, a sentence at a time."""


TITLES = {"mirna": "miRNA", "disease": "disease"}


def which_values(table: FileTable, problem: str, values: Floats, row: int | None) -> Question:
    """The question on values that are not just 0 and 1. Its answers are examples."""
    least, middle = np.nanmin(values, where=values > 0, initial=np.inf), np.nanmedian(values)
    return table.question(
        f"{problem} Correct it, or set `threshold` to the least value that counts as a known "
        "pair. If low values mean known, set `below`.",
        [{"threshold": float(least)}, {"below": float(middle or least)}],
        row,
    )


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
