"""A user's association matrix."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mdbench import Data, InputError, Mask, check_size
from mdbench.tables import FileTable, Matrix, axis_named, matrix_of, mostly_mirnas, read_names
from mdbench_plugins.datasets.user_options import FileOptions, Reading, unclear_value

Names = Sequence[str] | None


def read_association_matrix(table: FileTable, options: FileOptions) -> Reading:
    matrix = matrix_of(table)
    check_size(*matrix.values.shape)
    known, labels = _known(matrix, options), (matrix.rows, matrix.columns)
    paths = (options.mirna_names, options.disease_names)
    lists = [read_names(path).names if path else None for path in paths]
    rows = options.rows or _orientation(matrix, lists)
    if rows == "diseases":
        known, labels = known.T, labels[::-1]
    if options.rows and labels[1] and mostly_mirnas(labels[1]):
        raise table.error(f"with `rows: {rows}`, its diseases have miRNAs' names. Remove `rows`.")
    mirnas, diseases = (
        _names(*each)
        for each in zip(("mirna", "disease"), known.shape, labels, lists, paths, strict=True)
    )
    if not known.any():
        raise table.error("it has no known pair. Check the file, and `threshold` if it is set.")
    understood = [f"A matrix whose rows are {rows.replace('mirna', 'miRNA')}."]
    understood += [f"Not read: column {index + 1}, which holds text." for index in matrix.unread]
    if not all(label or listed for label, listed in zip(labels, lists, strict=True)):
        understood.append("Names are numbered. Set `mirna_names` and `disease_names` to give them.")
    return Reading(Data(mirnas, diseases, np.argwhere(known)), understood)


def _known(matrix: Matrix, options: FileOptions) -> Mask:
    values, blank = matrix.values, np.isnan(matrix.values)
    # Blanks stand for 0 in a sheet that marks only its known pairs. Beside zeros, they may not.
    if blank.any() and (values == 0).any():
        raise matrix.error("has no value. Write 0 or 1 there.", *np.argwhere(blank)[0])
    if (unclear := options.is_unclear(values) & ~blank).any():
        row, column = np.unravel_index(unclear.argmax(), unclear.shape)
        raise matrix.error(unclear_value(f"{values[row, column]:g}"), int(row), int(column))
    return options.is_known(values)


def _orientation(matrix: Matrix, lists: Sequence[Names]) -> str:
    def fits(lengths: Sequence[int]) -> bool:
        return all(n == len(names) for n, names in zip(lengths, lists, strict=True) if names)

    corner, shape = axis_named(matrix.corner), matrix.values.shape
    clues = (
        (mostly_mirnas(matrix.rows or ()), mostly_mirnas(matrix.columns or ())),
        (fits(shape), fits(shape[::-1])),
        (corner == "mirna", corner == "disease"),
    )
    for for_mirnas, for_diseases in clues:
        if for_mirnas != for_diseases:
            return "mirnas" if for_mirnas else "diseases"
    if not fits(shape):
        lengths = " and ".join(str(len(names)) for names in lists if names)
        raise matrix.table.error(
            f"its matrix is {shape[0]} x {shape[1]}, but the name lists have {lengths} names. "
            "Check `mirna_names` and `disease_names`."
        )
    raise matrix.table.error(
        f"which way round its {shape[0]} x {shape[1]} matrix is cannot be told. "
        "Set `rows` to mirnas or diseases."
    )


def _names(
    axis: str, count: int, labels: Names, listed: Names, path: Path | None
) -> tuple[str, ...]:
    if listed and len(listed) != count:
        raise InputError(
            f"{path}: it lists {len(listed)} names, but the matrix has {count} {axis}s. "
            f"Check `{axis}_names` and `rows`."
        )
    return tuple(listed or labels or (f"{axis}-{index + 1}" for index in range(count)))
