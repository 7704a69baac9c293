"""A table with a row of features for each miRNA, or for each disease."""

from collections.abc import Sequence

import numpy as np

from mdbench.core.additions import FeatureFile, NameFile
from mdbench.core.arrays import Floats
from mdbench.side_files.entities import Entities, listed_names
from mdbench.tables import Matrix, read_matrix


def read_features(file: FeatureFile, entities: Entities) -> Floats:
    """A row for each entity: NaN if the file lacks it, and the mean if it has several arms."""
    matrix = read_matrix(file.path, file.sheet, file.encoding)
    if np.isinf(matrix.values).any():
        row, column = np.argwhere(np.isinf(matrix.values))[0].tolist()
        raise matrix.error("is infinite. Write a number, or leave it blank.", row, column)
    names, values = _named_rows(matrix, file, entities)
    first_row: dict[str, int] = {}
    for row, name in enumerate(names):
        first = first_row.setdefault(name, row)
        if first != row and not np.array_equal(values[first], values[row], equal_nan=True):
            raise matrix.table.error(f"it has '{name}' twice, with other numbers. Keep one.")
    matches = entities.best_matches(names, file.of)
    if not any(matches):
        raise matrix.table.error(
            f"it has none of the dataset's names, such as '{entities.data.names(file.of)[0]}'. Its "
            f"own look like '{names[0]}'. Check them, and `of`."
        )
    features = np.full((len(matches), values.shape[1]), np.nan, values.dtype)
    for entity, rows in enumerate(matches):
        if rows:
            features[entity] = values[rows].mean(axis=0)
    return features


def _named_rows(
    matrix: Matrix, file: FeatureFile, entities: Entities
) -> tuple[Sequence[str], Floats]:
    """The names, and the numbers turned so that there is a row for each."""
    upright, turned = matrix.values, matrix.values.T
    if file.names or file.in_order:
        for values in (upright, turned):
            if file.names:
                names = listed_names(NameFile.of(file.names, file.encoding), len(values))
            else:
                names = entities.in_file_order(file.of)
            if names and len(names) == len(values):
                return names, values
        source = NameFile.of(file.names).path.name if file.names else "the dataset"
        raise matrix.table.error(
            f"it is {len(upright):,} x {len(turned):,}, and {source} has another number of names. "
            "Check `names` and `of`."
        )
    if matrix.columns and entities.count(matrix.columns, file.of) > entities.count(
        matrix.rows, file.of
    ):
        return matrix.columns, turned
    if not matrix.rows:
        raise matrix.table.error(
            "its rows have no names. Set `names` to a list of them, or `in_order: true` if they "
            "are in the order of the dataset's file."
        )
    return matrix.rows, upright
