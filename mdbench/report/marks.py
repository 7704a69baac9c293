"""The caveats that go with a figure wherever it appears."""

from collections.abc import Iterable
from typing import Any

Row = Any
"""A row of one of the tables of `Results`, as a named tuple."""

LEAKS = "leaks"
SIMULATED = "simulated data"
_DEVELOPMENT = "development data"
_EXTERNAL = "not run by us"
_GRID_POINT = "grid point"
_WAYS = {"refit": "LOO by refits", "exact": "LOO by exact shortcut", "warm": "LOO by warm starts"}

MEANINGS = {
    LEAKS: "similarities were built from all pairs, held-out ones too, which can flatter a method",
    SIMULATED: "generated data, which says nothing about real miRNAs",
    _DEVELOPMENT: "the model's design or defaults were chosen on this dataset",
    _EXTERNAL: "predictions made elsewhere; mdbench cannot tell what they were trained on",
    _GRID_POINT: "one setting of a grid, scored on the test folds; not a tuned result",
    _WAYS["refit"]: "leave-one-out with a new fit for each pair",
    _WAYS["exact"]: "leave-one-out by a formula that equals a new fit",
    _WAYS["warm"]: "leave-one-out with each fit started from one that never saw the pair",
}


def flags_of(row: Row, pooled: bool = False) -> list[str]:
    """The marks of a row of `Results.table`. `pooled` says that it comes from leave-one-out."""
    flags = {
        LEAKS: row.leaks,
        SIMULATED: row.simulated,
        _DEVELOPMENT: row.development,
        _EXTERNAL: row.external,
        _GRID_POINT: row.grid,
    }
    if pooled and not row.external:
        flags |= {mark: way in row.way.split("+") for way, mark in _WAYS.items()}
    return [mark for mark, raised in flags.items() if raised]


class Marks:
    """The marks of models shown together. Those that they share are given once, in the title."""

    def __init__(self, rows: Iterable[Row], pooled: bool = False) -> None:
        flags: dict[str, list[str]] = {}
        notes: dict[str, list[str]] = {}
        for row in rows:
            flags.setdefault(row.model, []).extend(flags_of(row, pooled))
            dropped = f"{row.dropped:,} held-out pairs went unscored" if row.dropped else ""
            notes.setdefault(row.model, []).extend(filter(None, (row.note, dropped)))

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


def marked(text: str, marks: Iterable[str]) -> str:
    listed = ", ".join(mark.upper() if mark == LEAKS else mark for mark in marks)
    return f"{text} ({listed})" if listed else text


def _distinct(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(item for items in lists for item in items))
