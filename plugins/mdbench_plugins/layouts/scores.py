"""Scores that another program wrote: a matrix, or a list of scored pairs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mdbench import Axis, Floats, Ints, suggest
from mdbench.names import positions
from mdbench.tables import (
    Columns,
    Matrix,
    heading_key,
    matrix_of,
    mostly_numbers,
    number,
    read_table,
)
from mdbench_plugins.layouts.pair_columns import PairColumns, is_pair_list, pair_columns

_SCORE_HEADINGS = ("score", "scores", "prediction", "probability")


def read_scores(
    path: Path,
    mirnas: Sequence[str],
    diseases: Sequence[str],
    index_base: int = 0,
    rows: Axis = "mirna",
    encoding: str | None = None,
) -> Floats:
    """A miRNAs x diseases matrix, with NaN at the pairs that the file does not score.

    Names and headings in the file decide. Without them, `rows` is the side in a matrix's rows, or
    in a list's first column, and indices count from `index_base`.
    """
    table = read_table(path, encoding=encoding)
    down, across = (mirnas, diseases) if rows == "mirna" else (diseases, mirnas)
    whole = len(table.rows) == len(down) and table.width == len(across)
    if whole or not is_pair_list(table):
        return _from_matrix(matrix_of(table), mirnas, diseases, rows)
    found = pair_columns(table)
    if not found.told and rows == "disease":
        found = PairColumns(found.columns, found.disease, found.mirna)
    columns = found.columns
    cells = (
        _indices(columns, found.mirna, mirnas, index_base),
        _indices(columns, found.disease, diseases, index_base),
    )
    values = _scores(found)
    scores = np.full((len(mirnas), len(diseases)), np.nan)
    scores[cells] = values
    if len(differing := np.flatnonzero(scores[cells] != values)):
        problem = "this pair is listed again with another score. Keep one, or use indices."
        raise columns.error(problem, int(differing[0]))
    return scores


def _from_matrix(
    matrix: Matrix, mirnas: Sequence[str], diseases: Sequence[str], rows: Axis
) -> Floats:
    labels, values = [matrix.rows, matrix.columns], matrix.values

    def matches(labels: Sequence[Sequence[str] | None]) -> int:
        sides = zip(labels, (mirnas, diseases), strict=True)
        return sum(int((positions(given, names) >= 0).sum()) for given, names in sides if given)

    as_given, turned = matches(labels), matches(labels[::-1])
    if turned > as_given or (turned == as_given and rows == "disease"):
        labels, values = labels[::-1], values.T
    for side, (given, names) in enumerate(zip(labels, (mirnas, diseases), strict=True)):
        if given is None and values.shape[side] != len(names):
            raise matrix.table.error(
                f"its matrix is {matrix.values.shape[0]} x {matrix.values.shape[1]}, but there are "
                f"{len(mirnas)} miRNAs and {len(diseases)} diseases, and its rows should be "
                f"{rows}s. Score every pair, and check `rows`."
            )
        if given is not None:
            found = positions(names, given)
            present = np.expand_dims(found >= 0, axis=1 - side)
            values = np.where(present, values.take(found, axis=side), np.nan)
    return values


def _indices(columns: Columns, column: int, names: Sequence[str], base: int) -> Ints:
    cells = columns[column]
    found = positions(cells, names)
    if found.min() < 0 and mostly_numbers(cells):
        by_number = {float(index + base): index for index in range(len(names))}
        found = np.fromiter((by_number.get(number(cell), -1) for cell in cells), int)  # type: ignore[arg-type]
    if found.min() < 0:
        row = int(found.argmin())
        if mostly_numbers(cells):
            remedy = f"Indices run from {base} to {len(names) - 1 + base}. Check `index_base`."
        else:
            remedy = suggest(cells[row], names[:1000])
        raise columns.error(f"'{cells[row]}' is not in the dataset. {remedy}", row)
    return found


def _scores(found: PairColumns) -> Floats:
    columns = found.columns
    headed = [i for i, each in enumerate(columns.headings) if heading_key(each) in _SCORE_HEADINGS]
    choices = headed or [index for index in found.others if mostly_numbers(columns[index])]
    if len(choices) != 1:
        raise columns.table.error("which column holds the scores cannot be told. Call it 'score'.")
    cells = columns[choices[0]]
    values = list(map(number, cells))
    if None in values:
        row = values.index(None)
        raise columns.error(f"the score '{cells[row]}' is not a finite number. Correct it.", row)
    return np.array(values)
