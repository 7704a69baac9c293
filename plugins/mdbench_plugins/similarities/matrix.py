"""A user's own similarity matrix."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import Field

from mdbench import Axis, Ints, Part, Similarity, SuitePath, Training
from mdbench.tables import Matrix, positions, read_matrix, read_names
from mdbench_plugins.names.disease import word_key
from mdbench_plugins.names.mirna import mirna_spelling


class SuppliedMatrix(Similarity):
    """A square matrix from a file, aligned by name. It is undefined for names that it lacks."""

    name = "matrix"
    wants = ("listed-mirnas",)
    uses_pairs = False

    path: SuitePath
    """The matrix: csv, tsv, whitespace-separated text, xlsx, npy, npz or .mat."""
    independent: bool = False
    """Your word that it owes nothing to the associations. A leak-free recipe needs it."""
    sheet: str | None = None
    """The sheet or variable, if the file has several tables."""
    names: SuitePath | None = None
    """A list of the names of its rows, if the file has none."""
    in_order: bool = False
    """Take a matrix without names to be in the dataset's own order."""
    zero_is_undefined: bool = False
    """Treat 0 as a gap for a later part to fill, as most published matrices intend."""
    min_coverage: float = Field(0.5, gt=0, le=1)
    """The least share of the dataset's names that it must have."""

    def files(self) -> Sequence[Path]:
        return [self.path, self.names] if self.names else [self.path]

    def vouched_by(self) -> str | None:
        return "the user" if self.independent else None

    def compute(self, train: Training, axis: Axis) -> Part:
        matrix, wanted = read_matrix(self.path, self.sheet), train.names(axis)
        _check(matrix)
        # A user's file may have listed one miRNA under two spellings, each with a row here.
        listed = train.side["listed-mirnas"].tolist() if "listed-mirnas" in train.side else []
        order = listed if axis == "mirna" and len(listed) == len(matrix.values) else wanted
        rows, columns = (_find(wanted, each, axis) for each in self._labels(matrix, order))
        found = (rows >= 0) & (columns >= 0)
        if found.mean() < self.min_coverage:
            raise matrix.table.error(
                f"it has {found.sum()} of the dataset's {len(wanted)} {axis} names, and lacks "
                f"'{wanted[found.argmin()]}', for one. Check its names and its side of the "
                "recipe, or lower `min_coverage`."
            )
        values = matrix.values[np.ix_(rows, columns)].astype(np.float64)
        values[~np.outer(found, found)] = np.nan
        if self.zero_is_undefined:
            values[values == 0] = np.nan
        # The mean of both triangles, or the one that is there.
        return Part.of((np.fmin(values, values.T) + np.fmax(values, values.T)) / 2)

    def _labels(self, matrix: Matrix, wanted: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
        if not self.names and (either := matrix.rows or matrix.columns):
            return matrix.rows or either, matrix.columns or either
        if not self.names and not self.in_order:
            raise matrix.table.error(
                "it has no names to align by. Set `names` to a list of them or, if it is in the "
                "dataset's own order, set `in_order: true`."
            )
        names = read_names(self.names).names if self.names else wanted
        if len(names) != len(matrix.values):
            raise matrix.table.error(
                f"it has {len(matrix.values)} rows, but {self.names or 'the dataset'} has "
                f"{len(names)} names. Set `names` to the list that belongs to it."
            )
        return names, names


def _check(matrix: Matrix) -> None:
    height, width = matrix.values.shape
    if height != width:
        raise matrix.table.error(f"it is {height} x {width}. A similarity matrix must be square.")
    if (bad := (matrix.values < 0) | np.isinf(matrix.values)).any():
        row, column = np.argwhere(bad)[0]
        problem = f"holds {matrix.values[row, column]:g}. Scale the similarities from 0 to 1."
        raise matrix.error(problem, row, column)


def _find(wanted: Sequence[str], labels: Sequence[str], axis: Axis) -> Ints:
    """By spelling if possible, or else whatever the species prefix or the order of words."""
    key = mirna_spelling if axis == "mirna" else word_key
    spelt = positions(wanted, labels)
    return np.where(spelt >= 0, spelt, positions([*map(key, wanted)], [*map(key, labels)]))
