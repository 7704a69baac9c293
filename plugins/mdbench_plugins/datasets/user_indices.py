"""Pairs of indices into separate lists of names."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdbench import Data, Ints
from mdbench.tables import NameList, PairColumns, number, read_names
from mdbench_plugins.datasets.user_options import FileOptions
from mdbench_plugins.names.rename import distinct_pairs

_OPTIONS = ("mirna_names", "disease_names")


def named_by_lists(
    found: PairColumns, rows: Ints, options: FileOptions
) -> tuple[PairColumns, Data]:
    """The columns, the right way round, and the dataset that has all of `rows`."""
    table = found.columns.table
    if not (options.mirna_names and options.disease_names):
        raise table.error("index pairs need both `mirna_names` and `disease_names`. Set both.")
    lists = (read_names(options.mirna_names), read_names(options.disease_names))
    sizes = np.array([len(each.names) for each in lists])
    indices = np.column_stack(
        [_indices(found, each, rows) for each in (found.mirna, found.disease)]
    )
    bases = _bases(indices, lists, options)
    readings = [
        (step, base)
        for step in ((1,) if found.told else (1, -1))
        for base in bases
        if indices.min() >= base and (indices.max(axis=0)[::step] - base < sizes).all()
    ]
    if not readings:
        outside = (indices < bases[-1]) | (indices - bases[-1] >= sizes)
        row, side = np.argwhere(outside)[0]
        raise found.columns.error(
            f"index {indices[row, side]} is outside the {sizes[side]} names of `{_OPTIONS[side]}`, "
            f"counted from {bases[-1]}. Check the lists and `index_base`.",
            rows[row],
        )
    if len({step for step, _ in readings}) > 1:
        raise table.error("either column could index the miRNAs. Set `mirna_column` to 1 or 2.")
    if len(readings) > 1:
        raise table.error("its indices could count from 0 or from 1. Set `index_base`.")
    step, base = readings[0]
    if step < 0:
        found = replace(found, mirna=found.disease, disease=found.mirna)
    pairs, pair_of_row = distinct_pairs(indices[:, ::step] - base)
    return found, Data(lists[0].names, lists[1].names, pairs, {"pair": pair_of_row})


def _indices(found: PairColumns, column: int, rows: Ints) -> list[int]:
    cells, indices = found.columns[column], []
    for row in rows.tolist():
        value = number(cells[row])
        if value is None or not value.is_integer() or abs(value) > 1e9:
            raise found.columns.error(
                f"'{cells[row]}' is not an index. Correct it or, if the file has names, remove "
                "`mirna_names` and `disease_names`.",
                row,
            )
        indices.append(int(value))
    return indices


def _bases(indices: Ints, lists: Sequence[NameList], options: FileOptions) -> list[int]:
    if options.index_base is not None:
        return [options.index_base]
    numbered = {each.base for each in lists if each.base is not None}
    return [0] if indices.min() == 0 else sorted(numbered) or [0, 1]
