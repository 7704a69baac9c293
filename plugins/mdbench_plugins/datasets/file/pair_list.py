"""A user's pair list."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress
from typing import NoReturn

import numpy as np

from mdbench import Array, Data, Ints, Mask, NameNote, Nouns, joined, suggest
from mdbench.names import name_key
from mdbench.tables import (
    Columns,
    FileTable,
    NameList,
    axis_of,
    first_full_row,
    heading_key,
    mostly_numbers,
    number,
)
from mdbench_plugins.datasets.file.file_options import (
    FileOptions,
    Part,
    Reading,
    encoding_understood,
    which_values,
)
from mdbench_plugins.datasets.file.indices import read_grid
from mdbench_plugins.layouts.pair_columns import PairColumns, pair_columns
from mdbench_plugins.names.rename import with_notes

_LABELS = re.compile(r"labels?|class|y|(is)?(known|associat(ed|ion))|interaction|relation|value")
_PMIDS = re.compile(r"(pmid|pubmed(id)?)s?")
_MIXED = re.compile(r"species|organism|.*rna(type|category)")
_FEWEST_TO_TELL = 30
_MOST_KINDS = 20
_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def read_pair_lists(
    tables: Mapping[Part, FileTable], options: FileOptions, beside: Sequence[NameList]
) -> Reading:
    """The files of a split are read as one, so that their indices are counted alike.

    `beside` are the lists of names that are in the same file as the pairs.
    """
    files = [_Rows(_columns(table, options), options) for table in tables.values()]
    grid = read_grid([(each.found, each.named) for each in files], options, beside)
    parts = np.concatenate([each.parts(part) for part, each in zip(tables, files, strict=True)])
    pmids = [listed for each in files for listed in each.pmids()]
    understood = [line for each in files for line in each.understood(grid.is_swapped)]
    data = _data(grid.reading.data, parts, pmids)
    notes = (note for each in files for note in each.notes)
    return Reading(with_notes(data, notes), [*understood, *grid.reading.understood])


def _columns(table: FileTable, options: FileOptions) -> PairColumns:
    if options.disease_path:
        return PairColumns(Columns(table, 0), 0, 1)
    given = [options.mirna_column, options.disease_column]
    top = table.rows[first_full_row(table)]
    for side, noun in enumerate(options.nouns()):
        headed = [
            cell for cell in top if re.fullmatch(f"{heading_key(noun)}(s|name)?", heading_key(cell))
        ]
        if given[side] is None and noun != Nouns()[side] and len(headed) == 1:
            given[side] = headed[0]
    return pair_columns(table, given[0], given[1], options.header)


class _Rows:
    """The rows of one file that name a pair, and which of them are labelled as known."""

    def __init__(self, found: PairColumns, options: FileOptions) -> None:
        self.found, self._options, columns = found, options, found.columns
        self._label = _label_column(found, options)
        self._kept = np.ones(len(columns.table.rows) - columns.start, dtype=bool)
        self.notes: list[NameNote] = []
        for column, values in options.where.items():
            self._keep(_matching(columns, column, values), f"have another {column}")
        ends = zip(columns[found.mirna], columns[found.disease], strict=True)
        complete = np.array(list(map(all, ends)))
        if 2 * (self._kept & complete).sum() < self._kept.sum():
            raise columns.error(
                f"like most rows, it is empty in {columns.title(found.mirna)} or "
                f"{columns.title(found.disease)}. Give every row both names.",
                int((self._kept & ~complete).argmax()),
            )
        self._keep(complete, "lack a name")
        self._keep(~_repeated_headers(found), "repeat the header")
        self.named = np.flatnonzero(self._kept)
        _ask_if_mixed(found, self.named, options)
        if self._label is None and options.label_column is None:
            _ask_if_complete(found, self.named)

    def parts(self, part: Part) -> Ints:
        """The part of each named row, or -1 if it is only an unknown pair."""
        if self._label is None or part > Part.TEST:
            return np.full(len(self.named), part)
        is_known = _labels(self.found.columns, self._label, self._kept, self._options)
        if part == Part.TRAINING:
            self._keep(is_known, "are not labelled as known")
            return np.where(is_known[self.named], part, -1)
        negatives = Part.TEST_NEGATIVES if part == Part.TEST else Part.VALIDATION_NEGATIVES
        return np.where(is_known[self.named], part, negatives)

    def pmids(self) -> list[list[int]]:
        """For each named row. They are 0 where the file has none."""
        if not (headed := _headed(self.found, _PMIDS)):
            return [[0]] * len(self.named)
        cells = self.found.columns[headed[0]]
        return [_pmids_in(cells[row]) for row in self.named.tolist()]

    def understood(self, is_swapped: bool) -> list[str]:
        found, columns = self.found, self.found.columns
        ends = (found.disease, found.mirna) if is_swapped else (found.mirna, found.disease)
        roles = dict(zip(ends, ("miRNAs", "diseases"), strict=True))
        roles |= dict.fromkeys(_headed(found, _PMIDS)[:1], "PMIDs")
        roles |= {} if self._label is None else {self._label: "labels"}
        table, header = columns.table, "a" if columns.headings else "no"
        understood = [
            f"'{table.path.name}' is a pair list from line {table.lines[columns.start]} on, with "
            f"{header} header.",
            f"It has {', '.join(f'{role} in {columns.title(i)}' for i, role in roles.items())}.",
        ]
        if unused := [columns.title(i) for i in found.others if i not in roles and any(columns[i])]:
            understood.append(f"Not read: {', '.join(unused)}.")
        for index in _headed(found, _MIXED):
            if len(kinds := sorted(set(compress(columns[index], self._kept)))) > 1:
                understood.append(
                    f"It mixes {', '.join(kinds[:5])} in {columns.title(index)}. "
                    "Set `where` to keep one kind."
                )
        written = sorted({*columns[found.mirna], *columns[found.disease]})
        return [*understood, *encoding_understood(table, written)]

    def _keep(self, mask: Mask, why: str) -> None:
        columns = self.found.columns
        if len(lost := np.flatnonzero(self._kept & ~mask)):
            first = f"the first on line {columns.table.lines[columns.start + int(lost[0])]}"
            self.notes.append(
                NameNote("pair", "dropped", f"{len(lost):,} of the rows {why}", first)
            )
        self._kept[lost] = False
        if not self._kept.any():
            raise columns.table.error(
                f"no known pair is left without the rows that {why}. Check them."
            )


def _ask_if_mixed(found: PairColumns, rows: Ints, options: FileOptions) -> None:
    """A column such as the relation of a triple may sort the rows into links of several kinds."""
    columns = found.columns
    for index in found.others if len(rows) >= _FEWEST_TO_TELL else ():
        cells = columns[index]
        if _filters(columns, index, options) or not 1 < len(set(cells)) <= _MOST_KINDS:
            continue
        for end in (found.mirna, found.disease):
            names, by_kind = columns[end], defaultdict(set)
            for row in rows.tolist():
                by_kind[cells[row]].add(names[row])
            are_apart = sum(map(len, by_kind.values())) == len(set().union(*by_kind.values()))
            sides = {axis_of(sorted(each)) for each in by_kind.values()}
            is_relation = columns.width == 3 and index == 1
            if len(by_kind) > 1 and are_apart and (is_relation or len(sides) > 1):
                key = str(columns.option_for(index))
                held = (f"'{kind}' has names like '{min(own)}'" for kind, own in by_kind.items())
                raise columns.table.question(
                    f"{columns.title(index)} sorts its rows into several kinds: "
                    f"{joined(list(held))}. Set `where` to the kinds that are known pairs.",
                    ({"where": options.where | {key: kind}} for kind in by_kind),
                )


def _ask_if_complete(found: PairColumns, rows: Ints) -> None:
    """A list that has most of all possible pairs must say in some column which are known."""
    columns = found.columns
    ends = [np.array(columns[end])[rows].tolist() for end in (found.mirna, found.disease)]
    listed, possible = len(set(zip(*ends, strict=True))), len(set(ends[0])) * len(set(ends[1]))
    others = set(found.others) - set(_headed(found, _PMIDS))
    after = (index for index in sorted(others) if index > min(found.mirna, found.disease))
    spare = [index for index in after if mostly_numbers(columns[index])]
    if spare and 2 * listed > possible >= _FEWEST_TO_TELL:
        _ask_for_label(columns, spare)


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
        return named[0] if len(named) == 1 else _ask_for_label(columns, named)
    flags = [
        i
        for i in found.others
        if _could_be_labels(columns[i]) and not _filters(columns, i, options)
    ]
    after = [index for index in found.others if index > min(found.mirna, found.disease)]
    spare = found.others if len(found.others) == 1 else [i for i in after if any(columns[i])]
    if len(spare) == 1 and not columns.headings and (flags == spare or options.is_graded):
        return spare[0]
    if options.is_graded:
        problem = "`threshold` and `below` need a column to test. Set `label_column`."
        answers = [{"label_column": columns.option_for(index)} for index in spare]
        raise columns.table.question(problem, answers)
    return _ask_for_label(columns, flags) if flags else None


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


def _ask_for_label(columns: Columns, found: Sequence[int]) -> NoReturn:
    raise columns.table.question(
        f"{' or '.join(map(columns.title, found))} may say which pairs are known. Set "
        "`label_column` to it, or to none if every row is a known pair.",
        ({"label_column": each} for each in (*map(columns.option_for, found), "none")),
    )


def _labels(columns: Columns, index: int, kept: Mask, options: FileOptions) -> Mask:
    cells = columns[index]
    values = np.array([_label_value(cell) for cell in cells], dtype=float)
    if (unclear := options.is_unclear(values) & kept).any():
        row = int(unclear.argmax())
        problem = f"{columns.title(index)} holds {cells[row]!r}, which is neither 0 nor 1."
        if 2 * unclear.sum() > kept.sum() and not (values == 0).any():
            problem += " If it holds no labels, set `label_column` to none."
        if np.isnan(values[row]):  # No threshold can settle a word or a blank.
            raise columns.error(f"{problem} Write a number there.", row)
        raise which_values(columns.table, problem, values, columns.start + row)
    return options.is_known(values)


def _data(grid: Data, parts: Ints, pmids: Sequence[list[int]]) -> Data:
    """`grid` with the pairs of the rows that have a part, and a row of evidence for each PMID."""
    rows = np.flatnonzero(parts >= 0)
    used, pair = np.unique(grid.evidence["pair"][rows], return_inverse=True)
    own = [pmids[row] for row in rows.tolist()]
    counts = list(map(len, own))
    evidence: dict[str, Array] = {"pair": pair.repeat(counts)}
    if (pmid := np.fromiter(chain.from_iterable(own), np.int64)).any():
        evidence["pmid"] = pmid
    if parts.max() > Part.TRAINING:
        evidence["part"] = parts[rows].repeat(counts)
    repeats = len(rows) - len(used)
    notes = [NameNote("pair", "merged", f"{repeats:,} of the rows repeat a pair")] * bool(repeats)
    return replace(grid, pairs=grid.pairs[used], evidence=evidence, notes=tuple(notes))


def _pmids_in(cell: str) -> list[int]:
    if re.fullmatch(r"\d{1,2}([,.\s]\d{3}){2}", cell):
        cell = re.sub(r"\D", "", cell)
    values = map(number, re.split(r"[\s,;|:]+", cell))
    return [int(value) for value in values if value and 0 < value < 1e8 and value % 1 == 0] or [0]
