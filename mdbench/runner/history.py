"""A training history, thinned to what a chart needs."""

from collections.abc import Mapping, Sequence

import numpy as np

MAX_STEPS = 60
CHOSEN = "chosen"
Row = Mapping[str, float]
History = Sequence[tuple[int, Row]]
"""Rows, each with its place in the whole history."""


def thinned(rows: Sequence[Row]) -> History:
    """About `MAX_STEPS` of the rows, with the first, the last and those that are `CHOSEN`."""
    # Each kind of row has a share, so that a figure that is logged seldom is not stepped over.
    kinds: dict[tuple[frozenset[str], bool], list[int]] = {}
    for place, row in enumerate(rows):
        kinds.setdefault((frozenset(row), bool(row.get(CHOSEN))), []).append(place)
    chosen = [places for (names, _), places in kinds.items() if CHOSEN in names]
    rarest_first = sorted(kinds.values(), key=len)
    kept = {0, len(rows) - 1} if rows else set()
    room = MAX_STEPS
    for number, places in enumerate(rarest_first):
        share = room // (len(rarest_first) - number)
        spaced = _spaced(places, room if places in chosen else share)
        kept.update(spaced)
        room -= len(spaced)
    return [(place, rows[place]) for place in sorted(kept)]


def _spaced(places: Sequence[int], most: int) -> list[int]:
    picks = np.linspace(0, len(places) - 1, min(most, len(places)))
    return [places[round(pick)] for pick in picks]
