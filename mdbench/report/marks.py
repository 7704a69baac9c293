"""The caveats that go with a figure wherever it appears, and what they mean."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any

from mdbench.core.text import few
from mdbench.drawing.table import LEAKS, marked

Row = Any
"""A row of one of the tables of `Results`, as a named tuple."""

SIMULATED = "simulated data"
SUPPLIED = "supplied input"
FILE_ORDER = "file order"
_DEVELOPMENT = "development data"
_EXTERNAL = "not run by us"
JOINED = "not measured here"
GRID_POINT = "grid point"
OPTIMISTIC = "optimistic"
"""The one mark that belongs to a metric, and not to a model."""
WAYS = {"refit": "LOO by refits", "exact": "LOO by exact shortcut", "warm": "LOO by warm starts"}

MEANINGS = {
    LEAKS: "similarities were built from all pairs, held-out ones too",
    SUPPLIED: "side data or a similarity is independent of the pairs on its supplier's word",
    FILE_ORDER: "it saw the dataset's own order, which can betray held-out pairs",
    SIMULATED: "the data were generated",
    _DEVELOPMENT: "its design or defaults were chosen on this dataset",
    _EXTERNAL: "its scores were made elsewhere, from training data that could not be checked",
    JOINED: "its figures were read from other results, on the word of whoever ran those",
    GRID_POINT: "one setting of a grid, scored on the test folds and not a tuned result",
    WAYS["refit"]: "leave-one-out with a new fit for each pair",
    WAYS["exact"]: "leave-one-out by a formula that equals a new fit",
    WAYS["warm"]: "leave-one-out with each fit started from one that never saw the pair",
    OPTIMISTIC: "at the threshold with the best F1 on the test labels",
}
FLOORS = {
    "degree": "only multiplies the miRNA's count of training pairs by the disease's",
    "paper-count": "only multiplies the miRNA's share of the training papers by the disease's",
}
MATCHED = (
    "the AUC among a disease's miRNAs that have equally many training pairs, so 0.5 is popularity "
    "alone"
)


def flags_of(row: Row, *, pooled: bool = False) -> list[str]:
    """The marks of a row of `Results.table`. `pooled` says that it comes from leave-one-out."""
    flags = {
        LEAKS: row.leaks,
        SUPPLIED: row.supplied,
        FILE_ORDER: row.file_order,
        SIMULATED: row.simulated,
        _DEVELOPMENT: row.development,
        _EXTERNAL: row.external,
        JOINED: row.source,
        GRID_POINT: row.grid,
    }
    if pooled and not row.external:
        flags |= {mark: way in row.way.split("+") for way, mark in WAYS.items()}
    return [mark for mark, raised in flags.items() if raised]


def signs_for(marks: Iterable[str]) -> dict[str, str]:
    """A footnote sign for each mark, where there is no room for its words."""
    signs = chain("*†‡§", (f"[{number}]" for number in count(5)))
    return dict(zip(dict.fromkeys(marks), signs, strict=False))


def meaning(mark: str) -> str:
    return f"{mark.upper() if mark == LEAKS else mark}: {MEANINGS[mark]}"


def _notes_of(row: Row, is_scored_whole: bool) -> Iterator[str]:
    if row.note:
        yield row.note.rstrip(".")
    if row.source:
        yield f"Measured in {row.source}"
    if row.dropped:
        yield (
            f"Summed over splits, {row.dropped:,} held-out pairs went unscored, since the protocol "
            "had no place to rank them, as when training lacks one of their names"
        )
    if row.twins:
        fate = "The split is fixed, so they count, except under 'no twins'"
        yield (
            f"Summed over splits, {row.twins:,} held-out pairs are in training under another name"
            + (f". {fate}" if is_scored_whole else ", and so went unscored")
        )


class Marks:
    """The marks of models shown together. Those that they share are given once, in the title."""

    def __init__(self, rows: Iterable[Row], *, pooled: bool) -> None:
        rows = list(rows)
        # The datasets whose fixed split was scored with its twins. `rows` may span several.
        scored_whole = {row.dataset for row in rows if not math.isnan(row.without_twins)}
        flags: dict[str, dict[str, None]] = {}
        noted: dict[str, dict[str, None]] = {}
        for row in rows:
            flags.setdefault(row.model, {}).update(dict.fromkeys(flags_of(row, pooled=pooled)))
            for note in _notes_of(row, row.dataset in scored_whole):
                noted.setdefault(note, {})[row.model] = None
        # A reader must not miss these two, even where the floor is free of them.
        self.shared = [
            mark
            for mark in dict.fromkeys(mark for own in flags.values() for mark in own)
            if mark in (LEAKS, SIMULATED) or all(mark in own for own in flags.values())
        ]
        self.notes = [
            f"{note}." if len(models) == len(flags) else f"{few(list(models))}: {note}."
            for note, models in noted.items()
        ]
        self._own = {
            model: [mark for mark in own if mark not in self.shared] for model, own in flags.items()
        }

    def of(self, model: str) -> list[str]:
        """The marks of `model` that the title does not give."""
        return self._own.get(model, [])

    def label(self, model: str) -> str:
        return marked(model, self.of(model))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
