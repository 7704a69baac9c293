"""Building a dataset from named reports, and changing its names with a note of each change."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mdbench import Axis, Data, Ints, NameNote


def from_reports(reports: Iterable[Sequence[str]], **evidence: ArrayLike) -> Data:
    """The dataset of (miRNA, disease) rows, with names as spelt and pairs in first-seen order."""
    rows = list(reports)
    mirnas, mirna_indices = _numbered([row[0] for row in rows])
    diseases, disease_indices = _numbered([row[1] for row in rows])
    pairs, pair_of_row = distinct_pairs(np.column_stack([mirna_indices, disease_indices]))
    columns = {name: np.asarray(values) for name, values in evidence.items()}
    notes = _merged_rows(len(rows) - len(pairs), "reports repeat a pair")
    return Data(mirnas, diseases, pairs, {"pair": pair_of_row, **columns}, notes)


def rename(data: Data, mirnas: Sequence[str], diseases: Sequence[str]) -> Data:
    """`data` under new names, one for each old. Equal names merge, and "" drops an entity."""
    new_mirnas, rows = _numbered(mirnas)
    new_diseases, columns = _numbered(diseases)
    moved = np.column_stack([rows[data.pairs[:, 0]], columns[data.pairs[:, 1]]])
    kept = (moved >= 0).all(axis=1)
    new_pair = np.full(len(moved), -1)
    pairs, new_pair[kept] = distinct_pairs(moved[kept])
    evidence = dict(data.evidence)
    if evidence:
        evidence["pair"] = new_pair[evidence["pair"]]
        evidence = {name: values[evidence["pair"] >= 0] for name, values in evidence.items()}
    notes = (
        *data.notes,
        *_changes("mirna", data.mirnas, mirnas),
        *_changes("disease", data.diseases, diseases),
        *_merged_rows(int(kept.sum()) - len(pairs), "pairs became repeats as names merged"),
    )
    return Data(new_mirnas, new_diseases, pairs, evidence, notes)


def tidy(data: Data) -> Data:
    """Merge the names that differ only in case or in spaces at their ends."""
    mirnas = commonest_names(data, "mirna", folded)
    return rename(data, mirnas, commonest_names(data, "disease", folded))


def commonest_names(data: Data, axis: Axis, key: Callable[[str], str]) -> list[str]:
    """For each name, the one with the most pairs among those with its key, trimmed."""
    names = data.names(axis)
    keys, counts = [key(name) for name in names], data.degrees(axis)
    chosen: dict[str, str] = {}
    for index in np.argsort(-counts, kind="stable"):
        chosen.setdefault(keys[index], names[index].strip())
    return [chosen[each] for each in keys]


def with_notes(data: Data, notes: Iterable[NameNote]) -> Data:
    return replace(data, notes=(*data.notes, *notes))


def distinct_pairs(rows: Ints) -> tuple[Ints, Ints]:
    """The distinct rows in first-seen order, and which of them each row is."""
    codes = rows[:, 0] * (rows[:, 1].max(initial=0) + 1) + rows[:, 1]
    _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    return rows[np.sort(first)], first.argsort().argsort()[inverse]


def folded(name: str) -> str:
    return name.strip().casefold()


def _numbered(names: Sequence[str]) -> tuple[tuple[str, ...], Ints]:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(filter(None, names)))}
    return tuple(numbers), np.array([numbers.get(name, -1) for name in names], dtype=np.int64)


def _merged_rows(count: int, why: str) -> tuple[NameNote, ...]:
    return (NameNote("pair", "merged", f"{count:,} {why}"),) if count else ()


def _changes(axis: Axis, old_names: Sequence[str], new_names: Sequence[str]) -> Iterable[NameNote]:
    shared_by = Counter(new_names)
    for old, new in zip(old_names, new_names, strict=True):
        if not new:
            yield NameNote(axis, "dropped", old, "with its pairs")
        elif new != old:
            yield NameNote(axis, "merged" if shared_by[new] > 1 else "renamed", old, new)
