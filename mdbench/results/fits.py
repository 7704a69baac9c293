"""What a pairing's fits tell beside their figures: their times, histories and thresholds."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

from mdbench.core.calls import ThresholdRule
from mdbench.errors import Skip
from mdbench.runner.record import Cell

SPLITS_WITH_HISTORY = 3


def times(cell: Cell) -> dict[str, Any]:
    records = [record for each in cell.by_seed for record in each.records.values()]
    seconds = sum(record.seconds for record in records)
    # A block of leave-one-out has a fit for each pair.
    fits = sum(len(record.ranks.score) if record.ranks.pooled else 1 for record in records)
    return {
        "records": len(records),
        "seconds": round(seconds, 6),
        "seconds_per_record": round(seconds / len(records), 6),
        "fits": fits,
        "seconds_per_fit": round(seconds / fits, 6),
    }


def histories(cell: Cell) -> Iterator[dict[str, Any]]:
    for split, record in islice(cell.records.items(), SPLITS_WITH_HISTORY):
        for step, row in record.history:
            for figure, value in row.items():
                shown = float(f"{value:.6g}") if math.isfinite(value) else math.nan
                yield {"split": split, "step": step, "figure": figure, "value": shown}


def thresholds(cell: Cell, rule: ThresholdRule) -> list[dict[str, Any]]:
    """No row, unless every fit has calls under `rule`."""
    shared = {"rule": str(rule), "optimistic": rule == "test"}
    try:
        return [
            shared | {"split": split, "seed": seed} | record.ranks.calls_at(rule)._asdict()
            for seed, each in enumerate(cell.by_seed, 1)
            for split, record in each.records.items()
        ]
    except Skip:
        return []
