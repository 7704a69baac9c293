"""Putting one dataset's pairs on another's grid, by name. It needs no download."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, product

import numpy as np

from mdbench import Data, Ints, NameNote
from mdbench.names import (
    disease_key,
    given_names,
    match_mirnas,
    mirna_spelling,
    mirna_stem,
    word_key,
)
from mdbench_plugins.names.rename import distinct_pairs, folded

Matches = list[list[int]]
"""For each entity of the source, the rows or columns that stand for it, the best first."""


def align_pairs(
    source: Data, onto: Data, everywhere: bool = False
) -> tuple[Ints, tuple[NameNote, ...]]:
    """The distinct pairs of `source` as indices into `onto`, and notes of what found no place."""
    mirnas, diseases = _mirna_matches(source, onto), _disease_matches(source, onto)
    origins, cells = _place(source, onto, mirnas, diseases, everywhere)
    lost = len(source.pairs) - len(np.unique(origins))
    notes = (
        *(NameNote("mirna", "unmatched", name) for name in _unmatched(source.mirnas, mirnas)),
        *(NameNote("disease", "unmatched", name) for name in _unmatched(source.diseases, diseases)),
        *([NameNote("pair", "dropped", f"{lost:,} pairs have an unmatched name")] if lost else []),
    )
    return distinct_pairs(cells)[0], notes


def place_pairs(source: Data, onto: Data, everywhere: bool = False) -> tuple[Ints, Ints]:
    """Indices into `source.pairs`, and beside each a cell of `onto` that the pair lands on.

    Several cells may stand for one pair, as with a duplicate column. The pair lands on those that
    `onto` knows, so that it never passes for new, or else on the best one. With `everywhere` it
    lands on all of them, which suits looking up evidence for a candidate.
    """
    mirnas, diseases = _mirna_matches(source, onto), _disease_matches(source, onto)
    return _place(source, onto, mirnas, diseases, everywhere)


def align_axes(source: Data, onto: Data) -> tuple[Matches, Matches]:
    """The rows of `onto` for each miRNA of `source`, and the columns for each disease."""
    diseases = [list(dict.fromkeys(chain(*each))) for each in _disease_matches(source, onto)]
    return _mirna_matches(source, onto), diseases


def _place(
    source: Data, onto: Data, mirnas: Matches, diseases: list[Matches], everywhere: bool
) -> tuple[Ints, Ints]:
    known, placed = onto.known, []
    for origin, (mirna, disease) in enumerate(source.pairs.tolist()):
        for columns in diseases[disease]:
            cells = list(product(mirnas[mirna], columns))
            if len(cells) > 1 and not everywhere:
                cells = [cell for cell in cells if known[cell]] or cells[:1]
            placed += [(origin, *cell) for cell in cells]
    table = np.array(placed, dtype=np.int64).reshape(-1, 3)
    return table[:, 0], table[:, 1:]


def _mirna_matches(source: Data, onto: Data) -> Matches:
    (entities, names), (rows, catalogue) = _mirna_names(source), _mirna_names(onto)
    found: list[set[int]] = [set() for _ in source.mirnas]
    for entity, entries in zip(entities, match_mirnas(names, catalogue), strict=True):
        found[entity].update(rows[entry] for entry in entries)
    counts, spellings = onto.degrees("mirna"), [mirna_spelling(name) for name in onto.mirnas]
    return [
        sorted(own, key=lambda row: (spellings[row] != name, -counts[row], row))
        for name, own in zip(map(mirna_spelling, source.mirnas), found, strict=True)
    ]


def _mirna_names(data: Data) -> tuple[list[int], list[str]]:
    """Rows and their names, followed by the former names that normalising replaced."""
    former = {
        name: row
        for name, row in data.former_names("mirna").items()
        if mirna_stem(name) != mirna_stem(data.mirnas[row])
    }
    return [*range(len(data.mirnas)), *former.values()], [*data.mirnas, *former]


def _disease_matches(source: Data, onto: Data) -> list[Matches]:
    """For each disease, a group of equivalent columns for each disease of `onto` that it means."""
    by_name = _column_finder(onto, onto.diseases, disease_key)
    by_heading = _column_finder(onto, given_names(onto, "mesh"), disease_key)
    by_former_name = defaultdict(list)
    for name, column in onto.former_names("disease").items():
        by_former_name[disease_key(name)].append(column)
    own = []
    for name, heading in zip(source.diseases, given_names(source, "mesh"), strict=True):
        columns = by_name(name) + by_name(heading) + by_heading(name) + by_heading(heading)
        columns += by_former_name[disease_key(name)]
        own.append([list(dict.fromkeys(columns))] if columns else [])
    # A source's own mapping to HMDD v2.0 is followed to the letter, if that is what `onto` uses.
    by_spelling = _column_finder(onto, onto.diseases, folded)
    by_words = _column_finder(onto, onto.diseases, word_key)
    mapped = [
        [columns for name in names.split(";") if (columns := by_spelling(name) or by_words(name))]
        for names in given_names(source, "hmdd2")
    ]
    return max(mapped, own, key=lambda matches: sum(map(bool, matches)))


def _column_finder(
    onto: Data, names: Sequence[str], key: Callable[[str], str]
) -> Callable[[str], list[int]]:
    """Finds the columns whose entry of `names` has a name's key, the largest first."""
    columns: dict[str, list[int]] = defaultdict(list)
    for column in np.argsort(-onto.degrees("disease"), kind="stable").tolist():
        if names[column]:
            columns[key(names[column])].append(column)
    return lambda name: columns.get(key(name), [])


def _unmatched(names: Sequence[str], matches: Iterable[Sequence[object]]) -> list[str]:
    return [name for name, found in zip(names, matches, strict=True) if not found]
