"""What one fit leaves: where it ranked the held-out pairs, and how it went."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mdbench.core.archive import json_array, json_of, pack, under
from mdbench.core.arrays import Array
from mdbench.core.calls import Calls
from mdbench.core.fitted import Fitted
from mdbench.core.model import Way
from mdbench.core.ranks import Counts, Ranks

MAX_STEPS = 60
CHOSEN = "chosen"
Row = Mapping[str, float]
History = Sequence[tuple[int, Row]]
"""Rows, each with its place in the whole history."""

_COLUMNS = ("mirna", "disease", "mirna_degree", "disease_degree")
_LISTS = ("overall", "in_disease", "in_mirna", "warm", "matched")
_OF_RANKS = ("shape", "known_pairs", "training_density", "negative_ratio", "pooled", "calls")
_OF_FIT = ("seconds", "way", "tuned", "validated_on", "history")


@dataclass(frozen=True, eq=False)
class Record:
    """The store keeps it as an npz file, which holds the whole `Fitted` too if that is wanted."""

    ranks: Ranks
    seconds: float
    way: Way = "refit"
    tuned: Mapping[str, Any] = field(default_factory=dict)
    """The parameters that tuning chose on inner folds."""
    validated_on: Sequence[str] = ()
    """The cuts that `train.validation()` made, if it was called."""
    history: History = ()
    """Some of the rows that the model logged while it trained."""

    def arrays(self) -> dict[str, Array]:
        ranks = self.ranks
        about = {
            "fit": {name: getattr(self, name) for name in _OF_FIT},
            "ranks": {name: getattr(ranks, name) for name in _OF_RANKS},
        }
        columns = [getattr(ranks, name) for name in _COLUMNS]
        columns += [column for name in _LISTS for column in getattr(ranks, name)]
        counts = np.array(columns, dtype=np.uint32)
        sums = {f"sums/{name}": each for name, each in ranks.candidate_sums.items()}
        return {"about": json_array(about), "counts": counts, "score": ranks.score, **sums}


def packed(record: Record | None, fitted: Fitted | None) -> bytes:
    """A fit with no test has no record. Whole scores hardly compress, so they are not tried."""
    arrays = record.arrays() if record else {}
    if fitted:
        arrays |= {f"fitted/{name}": each for name, each in fitted.arrays().items()}
    return pack(arrays, compress=not fitted)


def record_in(content: bytes) -> Record:
    arrays = np.load(io.BytesIO(content))
    about, columns = json_of(arrays["about"]), iter(arrays["counts"].astype(np.int64))
    ranks = about["ranks"] | {"score": arrays["score"], "candidate_sums": under("sums/", arrays)}
    ranks["shape"] = tuple(ranks["shape"])
    ranks |= {name: next(columns) for name in _COLUMNS}
    ranks |= {name: Counts(next(columns), next(columns), next(columns)) for name in _LISTS}
    ranks["calls"] = {
        rule: each if isinstance(each, str) else Calls(*each)
        for rule, each in ranks["calls"].items()
    }
    return Record(Ranks(**ranks), **about["fit"])


def fitted_in(content: bytes) -> Fitted | None:
    """None unless it was kept. Leave-one-out, which has a fit for each pair, keeps none."""
    arrays = under("fitted/", np.load(io.BytesIO(content)))
    return Fitted.from_arrays(arrays) if arrays else None


def thinned(rows: Sequence[Row]) -> History:
    """About `MAX_STEPS` of the rows, with the first, the last and those that are `CHOSEN`."""
    # Rows are grouped by the names that they log, and each group gets an equal share. So a rarely
    # logged figure, such as a validation score, is not lost among the losses.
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
