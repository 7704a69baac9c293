"""A user's association matrix."""

from collections.abc import Sequence

import numpy as np

from mdbench import AXES, Axis, Data, Mask, check_size
from mdbench.tables import (
    FileTable,
    Matrix,
    NameList,
    axis_named,
    axis_of,
    matrix_of,
    mostly_mirnas,
    name_readings,
    of_length,
)
from mdbench_plugins.datasets.file.file_options import (
    TITLES,
    FileOptions,
    Reading,
    encoding_understood,
    list_understood,
    which_values,
)

Readings = Sequence[NameList]
_SMALLEST_SIMILARITY = 5


def read_association_matrix(table: FileTable, options: FileOptions, beside: Readings) -> Reading:
    """`beside` are the lists of names that are in the same file."""
    matrix = matrix_of(table)
    check_size(*matrix.values.shape)
    known, labels = _known(matrix, options), (matrix.rows, matrix.columns)
    given: list[Readings] = []
    for axis in AXES:
        with options.about_list(axis):
            given.append(name_readings(file) if (file := options.name_file(axis)) else ())
    rows = options.rows or _orientation(matrix, given, beside)
    if rows == "diseases":
        known, labels = known.T, labels[::-1]
    if options.rows and labels[1] and mostly_mirnas(labels[1]):
        raise table.error(f"with `rows: {rows}`, its diseases have miRNAs' names. Remove `rows`.")
    understood = [f"A matrix whose rows are {rows.replace('mirna', 'miRNA')}."]
    understood += [f"Not read: {column}." for column in matrix.unread]
    understood += encoding_understood(table, [*(labels[0] or ()), *(labels[1] or ())])
    names = []
    for axis, count, own, readings in zip(AXES, known.shape, labels, given, strict=True):
        with options.about_list(axis):
            listed = _listed(readings, count, axis) if readings else None
            if not listed and not own:
                listed = of_length(_of_side(beside, axis, known.shape), count, axis)
        if listed:
            understood += list_understood(axis, listed)
        elif not own:
            understood.append(f"The {TITLES[axis]}s are numbered. Set `{axis}_names` to name them.")
        numbered = tuple(f"{axis}-{index + 1}" for index in range(count))
        names.append(listed.names if listed else own or numbered)
    if not known.any():
        raise table.error("it has no known pair. Check the file, and `threshold` if it is set.")
    return Reading(Data(names[0], names[1], np.argwhere(known)), understood)


def _known(matrix: Matrix, options: FileOptions) -> Mask:
    values, blank = matrix.values, np.isnan(matrix.values)
    # Blanks stand for 0 in a sheet that marks only its known pairs. Beside zeros, they may not.
    if blank.any() and (values == 0).any() and options.below is None:
        raise matrix.error("has no value. Write 0 or 1 there.", *np.argwhere(blank)[0])
    if (unclear := options.is_unclear(values) & ~blank).any():
        row, column = np.unravel_index(unclear.argmax(), unclear.shape)
        problem = f"holds {values[row, column]:g}, which is neither 0 nor 1."
        if advice := _advice(matrix, unclear):
            raise matrix.error(f"{problem} {advice}", int(row), int(column))
        problem = f"column {matrix.title(int(column))} {problem}"
        raise which_values(matrix.table, problem, values, matrix.start + int(row))
    return options.is_known(values)


def _advice(matrix: Matrix, unclear: Mask) -> str:
    """Why no threshold is offered, if the values are no graded associations."""
    values = np.nan_to_num(matrix.values)
    has_one_set_of_names = bool(matrix.rows) and set(matrix.rows or ()) == set(matrix.columns or ())
    if matrix.is_symmetric() or has_one_set_of_names:
        return "It looks like a similarity, not associations. Give it to `matrix`, in a recipe."
    for line, cells in (("column", unclear), ("row", unclear.T)):
        odd = np.flatnonzero(cells.any(axis=0))
        is_confined = len(odd) <= max(1, min(2, cells.shape[1] - 2))
        if is_confined and 2 * cells[:, odd].sum() >= cells[:, odd].size:
            return (
                f"Its other {line}s hold only those, so that {line} may hold numbering or totals. "
                "Remove it, or correct it."
            )
    if 2 * (values > 0).sum() > values.size and len(np.unique(values)) > 2:
        return "Most of its cells hold scores or counts. Give a file that marks the known pairs."
    return ""


def _orientation(matrix: Matrix, given: Sequence[Readings], beside: Readings) -> str:
    def fits(lengths: Sequence[int], likeliest: bool) -> bool:
        return all(
            any(
                len(each.names) == length for each in readings if each.is_likeliest or not likeliest
            )
            for length, readings in zip(lengths, given, strict=True)
            if readings
        )

    def named_beside(lengths: Sequence[int]) -> bool:
        wanted = set(zip(AXES, lengths, strict=True))
        return any((each.axis, len(each.names)) in wanted for each in beside)

    corner, shape = axis_named(matrix.corner), matrix.values.shape
    down, across = axis_of(matrix.rows or ()), axis_of(matrix.columns or ())
    clues = (
        (mostly_mirnas(matrix.rows or ()), mostly_mirnas(matrix.columns or ())),
        (fits(shape, likeliest=True), fits(shape[::-1], likeliest=True)),
        (fits(shape, likeliest=False), fits(shape[::-1], likeliest=False)),
        (corner == "mirna", corner == "disease"),
        (down == "mirna", across == "mirna"),
        (across == "disease", down == "disease"),
        (named_beside(shape), named_beside(shape[::-1])),
    )
    for for_mirnas, for_diseases in clues:
        if for_mirnas != for_diseases:
            return "mirnas" if for_mirnas else "diseases"
    if not fits(shape, likeliest=False):
        lengths = " and ".join(str(len(readings[0].names)) for readings in given if readings)
        raise matrix.table.error(
            f"its matrix is {shape[0]} x {shape[1]}, but the name lists have {lengths} names. "
            "Check `mirna_names` and `disease_names`."
        )
    if shape[0] >= _SMALLEST_SIMILARITY and matrix.is_symmetric():
        raise matrix.table.error(
            "it is square and symmetric, so it links a set of things to itself. Give the matrix "
            "that has miRNAs on one side and diseases on the other."
        )
    raise matrix.table.question(
        f"which way round its {shape[0]} x {shape[1]} matrix is cannot be told. Set `rows` to "
        f"`mirnas` if it has {shape[0]} miRNAs in its rows, or else to `diseases`.",
        [{"rows": "mirnas"}, {"rows": "diseases"}],
    )


def _listed(readings: Readings, count: int, axis: Axis) -> NameList:
    if listed := of_length(readings, count, axis):
        return listed
    raise readings[0].table.error(
        f"it lists {len(readings[0].names)} names, from '{readings[0].names[0]}' on, but the "
        f"matrix has {count} {axis}s. Check `{axis}_names` and `rows`."
    )


def _of_side(beside: Readings, axis: Axis, shape: tuple[int, ...]) -> Readings:
    """The file's own lists that could name `axis`. A square matrix's lengths tell nothing."""
    other_is_told = any(each.axis not in (None, axis) for each in beside)
    could_be = (axis, None) if shape[0] != shape[1] or other_is_told else (axis,)
    return [each for each in beside if each.axis in could_be and each.is_likeliest]
