"""The caveats that go with a figure wherever it appears."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any

from mdbench.drawing.table import LEAKS, marked

Row = Any
"""A row of one of the tables of `Results`, as a named tuple."""

SIMULATED = "simulated data"
SUPPLIED = "supplied input"
FILE_ORDER = "file order"
_DEVELOPMENT = "development data"
_EXTERNAL = "not run by us"
GRID_POINT = "grid point"
OPTIMISTIC = "optimistic"
"""The one mark that belongs to a metric, and not to a model."""
WAYS = {"refit": "LOO by refits", "exact": "LOO by exact shortcut", "warm": "LOO by warm starts"}

ONE_FIT = (
    "Note: with one split and one seed, intervals and tests cannot allow for a model's luck with "
    "its seed. Set `seeds` if it has any."
)

MEANINGS = {
    LEAKS: "similarities were built from all pairs, held-out ones too, which can flatter a method",
    SUPPLIED: "a similarity or side data was supplied, not built from pairs by mdbench; that it "
    "is independent of the associations rests on its supplier's word",
    FILE_ORDER: "it saw the miRNAs and diseases in the dataset's own order, which can betray "
    "held-out pairs, so it is never called the best",
    SIMULATED: "generated data, which says nothing about real miRNAs",
    _DEVELOPMENT: "the model's design or defaults were chosen on this dataset",
    _EXTERNAL: "predictions made elsewhere; mdbench cannot tell what they were trained on",
    GRID_POINT: "one setting of a grid, scored on the test folds; not a tuned result",
    WAYS["refit"]: "leave-one-out with a new fit for each pair",
    WAYS["exact"]: "leave-one-out by a formula that equals a new fit",
    WAYS["warm"]: "leave-one-out with each fit started from one that never saw the pair",
}


def flags_of(row: Row, *, pooled: bool = False) -> list[str]:
    """The marks of a row of `Results.table`. `pooled` says that it comes from leave-one-out."""
    flags = {
        LEAKS: row.leaks,
        SUPPLIED: row.supplied,
        FILE_ORDER: row.file_order,
        SIMULATED: row.simulated,
        _DEVELOPMENT: row.development,
        _EXTERNAL: row.external,
        GRID_POINT: row.grid,
    }
    if pooled and not row.external:
        flags |= {mark: way in row.way.split("+") for way, mark in WAYS.items()}
    return [mark for mark, raised in flags.items() if raised]


def signs_for(marks: Iterable[str]) -> dict[str, str]:
    """A footnote sign for each mark, where there is no room for its words."""
    signs = chain("*†‡§", (f"[{number}]" for number in count(5)))
    return dict(zip(dict.fromkeys(marks), signs, strict=False))


def _notes_of(row: Row, scored_whole: set[str]) -> Iterator[str]:
    if row.note:
        yield row.note
    if row.dropped:
        yield f"{row.dropped:,} held-out pairs went unscored, summed over splits"
    if row.twins:
        twins = (
            f"{row.twins:,} held-out pairs, summed over splits, are in training under another name"
        )
        if row.dataset in scored_whole:
            yield f"{twins}. The split is fixed, so they count, except in figures marked 'no twins'"
        else:
            yield f"{twins}, and went unscored"


class Marks:
    """The marks of models shown together. Those that they share are given once, in the title."""

    def __init__(self, rows: Iterable[Row], *, pooled: bool) -> None:
        rows = list(rows)
        # The datasets whose fixed split was scored with its twins. `rows` may span several.
        scored_whole = {row.dataset for row in rows if not math.isnan(row.without_twins)}
        flags: dict[str, list[str]] = {}
        notes: dict[str, list[str]] = {}
        for row in rows:
            flags.setdefault(row.model, []).extend(flags_of(row, pooled=pooled))
            notes.setdefault(row.model, []).extend(_notes_of(row, scored_whole))

        # A reader must not miss these two, even where the floor is free of them.
        self.shared = [
            mark
            for mark in _distinct(flags.values())
            if mark in (LEAKS, SIMULATED) or all(mark in own for own in flags.values())
        ]
        self.notes: list[str] = []
        numbered: dict[str, str] = {}
        for note in _distinct(notes.values()):
            if not all(note in own for own in notes.values()):
                numbered[note] = f"note {len(numbered) + 1}"
            self.notes.append(f"{numbered.get(note, 'note').capitalize()}: {note.rstrip('.')}.")
        if not pooled and any(row.n == row.seeds == 1 and row.interval for row in rows):
            self.notes.append(ONE_FIT)
        self._own = {
            model: [mark for mark in dict.fromkeys(flags[model]) if mark not in self.shared]
            + [name for note, name in numbered.items() if note in notes[model]]
            for model in flags
        }

    def of(self, model: str) -> list[str]:
        """The marks of `model` that the title does not give."""
        return self._own.get(model, [])

    def label(self, model: str) -> str:
        return marked(model, self.of(model))


def _distinct(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(item for items in lists for item in items))
