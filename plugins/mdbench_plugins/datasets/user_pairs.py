"""A user's pair list."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

import numpy as np

from mdbench import Array, Data, Ints, Mask, NameNote, suggest
from mdbench.tables import (
    Columns,
    FileTable,
    NameList,
    PairColumns,
    heading_key,
    name_key,
    number,
    pair_columns,
)
from mdbench_plugins.datasets.user_indices import read_grid
from mdbench_plugins.datasets.user_options import (
    THRESHOLD_ADVICE,
    FileOptions,
    Reading,
    encoding_understood,
)
from mdbench_plugins.names.rename import with_notes

_LABELS = re.compile(r"labels?|class|y|(is)?(known|associat(ed|ion))|interaction|relation|value")
_PMIDS = re.compile(r"(pmid|pubmed(id)?)s?")
_MIXED = re.compile(r"species|organism|.*rna(type|category)")
_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def read_pair_list(table: FileTable, options: FileOptions, beside: Sequence[NameList]) -> Reading:
    """`beside` are the lists of names that are in the same file."""
    found = pair_columns(table, options.mirna_column, options.disease_column, options.header)
    columns, label = found.columns, _label_column(found, options)
    kept = np.ones(len(table.rows) - columns.start, dtype=bool)
    notes = []

    def keep(mask: Mask, why: str) -> None:
        if len(lost := np.flatnonzero(kept & ~mask)):
            first = f"the first on line {table.lines[columns.start + int(lost[0])]}"
            notes.append(NameNote("pair", "dropped", f"{len(lost):,} of the rows {why}", first))
        kept[lost] = False
        if not kept.any():
            raise table.error(f"no known pair is left without the rows that {why}. Check them.")

    for column, values in options.where.items():
        keep(_matching(columns, column, values), f"have another {column}")
    ends = zip(columns[found.mirna], columns[found.disease], strict=True)
    complete = np.array(list(map(all, ends)))
    if 2 * (kept & complete).sum() < kept.sum():
        raise columns.error(
            f"like most rows, it is empty in {columns.title(found.mirna)} or "
            f"{columns.title(found.disease)}. Give every row both names.",
            int((kept & ~complete).argmax()),
        )
    keep(complete, "lack a name")
    keep(~_repeated_headers(found), "repeat the header")
    named = np.flatnonzero(kept)
    found, grid = read_grid(found, named, options, beside)
    if label is not None:
        keep(_labels(columns, label, kept, options), "are not labelled as known")
    data = _data(grid.data, np.flatnonzero(kept[named]), _pmids(found, np.flatnonzero(kept)))
    written = {*columns[found.mirna], *columns[found.disease]}
    understood = [
        *_understood(found, label, np.flatnonzero(kept)),
        *encoding_understood(table, sorted(written)),
        *grid.understood,
    ]
    return Reading(with_notes(data, notes), understood)


def _repeated_headers(found: PairColumns) -> Mask:
    """True at the headers of files that were joined end to end."""
    columns = found.columns
    heading = columns.headings[found.mirna] if columns.headings else ""
    return np.array([cell == heading and not cell.isdigit() for cell in columns[found.mirna]])


def _matching(columns: Columns, column: str, values: str | tuple[str, ...]) -> Mask:
    index = columns.find(int(column) if column.isdigit() and not columns.headings else column)
    cells = columns[index]
    keys = {cell: name_key(cell) for cell in set(cells)}
    wanted = {name_key(value): value for value in ([values] if isinstance(values, str) else values)}
    for key in wanted.keys() - set(keys.values()):
        raise columns.table.error(
            f"no row has '{wanted[key]}' in {columns.title(index)}, as `where` asks. "
            f"{suggest(wanted[key], sorted(keys)[:30])}"
        )
    return np.array([keys[cell] in wanted for cell in cells])


def _label_value(cell: str) -> float | None:
    return _TRUTH.get(cell.casefold(), number(cell))


def _label_column(found: PairColumns, options: FileOptions) -> int | None:
    columns = found.columns
    if options.label_column is not None:
        return None if options.label_column == "none" else columns.find(options.label_column)
    if named := _headed(found, _LABELS, options):
        return named[0] if len(named) == 1 else _ask_for_label(columns, named[0])
    flags = [
        i
        for i in found.others
        if _could_be_labels(columns[i]) and not _filters(columns, i, options)
    ]
    after = [index for index in found.others if index > min(found.mirna, found.disease)]
    spare = found.others if len(found.others) == 1 else [i for i in after if any(columns[i])]
    if (
        len(spare) == 1
        and not columns.headings
        and (flags == spare or options.threshold is not None)
    ):
        return spare[0]
    if options.threshold is not None:
        raise columns.table.error("`threshold` needs a column to test. Set `label_column`.")
    return _ask_for_label(columns, flags[0]) if flags else None


def _headed(
    found: PairColumns, pattern: re.Pattern[str], options: FileOptions | None = None
) -> list[int]:
    headings = found.columns.headings
    return [
        index
        for index in (found.others if headings else ())
        if pattern.fullmatch(heading_key(headings[index]))
        and not (options and _filters(found.columns, index, options))
    ]


def _filters(columns: Columns, index: int, options: FileOptions) -> bool:
    title = columns.headings[index] if columns.headings else str(index + 1)
    return heading_key(title) in map(heading_key, options.where)


def _could_be_labels(cells: list[str]) -> bool:
    """Whether a column is nearly all 0, 1 and -1, with some rows that it would exclude."""
    sample = [_label_value(cell) for cell in cells[:: len(cells) // 2000 + 1] if cell]
    distinct = set(cells)
    excludes = len(distinct) < 10 and any(_label_value(cell) in (0, -1) for cell in distinct)
    return excludes and 4 * sum(value in (0, 1, -1) for value in sample) >= 3 * len(sample)


def _ask_for_label(columns: Columns, index: int) -> NoReturn:
    raise columns.table.error(
        f"{columns.title(index)} may say which pairs are known. Set `label_column` to it, "
        "or to none if every row is a known pair."
    )


def _labels(columns: Columns, index: int, kept: Mask, options: FileOptions) -> Mask:
    cells = columns[index]
    values = np.array([_label_value(cell) for cell in cells], dtype=float)
    if (unclear := options.is_unclear(values) & kept).any():
        row = int(unclear.argmax())
        # No threshold can settle a word or a blank.
        advice = "Write 0 or 1 there." if np.isnan(values[row]) else THRESHOLD_ADVICE
        if 2 * (options.is_unclear(values) & kept).sum() > kept.sum() and not (values == 0).any():
            advice += " If it holds no labels, set `label_column` to none."
        problem = f"holds {cells[row]!r}, which is neither 0 nor 1. {advice}"
        raise columns.error(f"{columns.title(index)} {problem}", row)
    return options.is_known(values)


def _data(grid: Data, reports: Ints, pmids: list[list[int]] | None) -> Data:
    """`grid` with the pairs of `reports` alone, and a row of evidence for each PMID."""
    used, pair = np.unique(grid.evidence["pair"][reports], return_inverse=True)
    evidence: dict[str, Array] = {"pair": pair}
    if pmids:
        evidence = {"pair": pair.repeat(list(map(len, pmids))), "pmid": np.concatenate(pmids)}
    repeats = len(reports) - len(used)
    notes = (
        [NameNote("pair", "merged", f"{repeats:,} of the rows repeat a pair")] if repeats else []
    )
    return replace(grid, pairs=grid.pairs[used], evidence=evidence, notes=tuple(notes))


def _pmids(found: PairColumns, rows: Ints) -> list[list[int]] | None:
    if not (headed := _headed(found, _PMIDS)):
        return None
    cells = found.columns[headed[0]]
    return [_pmids_in(cells[row]) for row in rows.tolist()]


def _pmids_in(cell: str) -> list[int]:
    if re.fullmatch(r"\d{1,2}([,.\s]\d{3}){2}", cell):
        cell = re.sub(r"\D", "", cell)
    values = map(number, re.split(r"[\s,;|:]+", cell))
    return [int(value) for value in values if value and 0 < value < 1e8 and value % 1 == 0] or [0]


def _understood(found: PairColumns, label: int | None, rows: Ints) -> list[str]:
    columns = found.columns
    roles = {found.mirna: "miRNAs", found.disease: "diseases"}
    roles |= dict.fromkeys(_headed(found, _PMIDS)[:1], "PMIDs")
    roles |= {} if label is None else {label: "labels"}
    line = columns.table.lines[columns.start]
    understood = [
        f"A pair list from line {line} on, with {'a' if columns.headings else 'no'} header.",
        f"It has {', '.join(f'{role} in {columns.title(i)}' for i, role in roles.items())}.",
    ]
    if unused := [columns.title(i) for i in found.others if i not in roles and any(columns[i])]:
        understood.append(f"Not read: {', '.join(unused)}.")
    for index in _headed(found, _MIXED):
        cells = columns[index]
        if len(kinds := sorted({cells[row] for row in rows.tolist()})) > 1:
            understood.append(
                f"It mixes {', '.join(kinds[:5])} in {columns.title(index)}. "
                "Set `where` to keep one kind."
            )
    return understood
