"""What a pairing's fits tell beside their figures: their times, histories and thresholds."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from mdbench.core.calls import ThresholdRule
from mdbench.errors import Skip
from mdbench.runner.record import Record

SPLITS_WITH_HISTORY = 3
Row = dict[str, Any]


class Fits:
    """Takes a pairing's records split by split."""

    def __init__(self, rules: Iterable[ThresholdRule] = ()) -> None:
        self.ways: set[str] = set()
        self.histories: list[Row] = []
        self.validated_at_random = False
        """Whether validation held out random pairs, although the test does not."""
        self._records = self._fits = 0
        self._seconds = 0.0
        self._choices: dict[str, list[str]] = {}
        self._calls: dict[ThresholdRule, dict[int, list[Row]]] = {
            rule: defaultdict(list) for rule in rules
        }

    def add(self, split: str, by_seed: Sequence[Record]) -> None:
        first = by_seed[0]
        self.ways.add(first.way)
        self.validated_at_random |= "pairs" in first.validated_on and not first.ranks.pair_level
        if len(self._choices) < SPLITS_WITH_HISTORY:
            self.histories += _history(split, first)
        self._choices[split] = [json.dumps(dict(each.tuned)) for each in by_seed if each.tuned]
        for seed, record in enumerate(by_seed, 1):
            self._records += 1
            self._seconds += record.seconds
            # A block of leave-one-out has a fit for each pair.
            self._fits += len(record.ranks.score) if record.ranks.pooled else 1
            self._add_calls(split, seed, record)

    def times(self) -> Row:
        return {
            "records": self._records,
            "seconds": round(self._seconds, 6),
            "seconds_per_record": round(self._seconds / self._records, 6),
            "fits": self._fits,
            "seconds_per_fit": round(self._seconds / self._fits, 6),
        }

    def tuned(self, split: str) -> str:
        """As JSON. Seeds, or pooled blocks, that chose differently give a list of their choices."""
        names = [split] if split in self._choices else self._choices
        choices = dict.fromkeys(choice for name in names for choice in self._choices[name])
        listed = ", ".join(choices)
        return f"[{listed}]" if len(choices) > 1 else listed

    def thresholds(self) -> Iterator[Row]:
        """Those of the rules under which every fit has calls."""
        for by_seed in self._calls.values():
            for rows in by_seed.values():
                yield from rows

    def _add_calls(self, split: str, seed: int, record: Record) -> None:
        for rule in list(self._calls):
            row = {"rule": str(rule), "optimistic": rule == "test", "split": split, "seed": seed}
            try:
                self._calls[rule][seed].append(row | record.ranks.calls_at(rule)._asdict())
            except Skip:
                del self._calls[rule]


def _history(split: str, record: Record) -> Iterator[Row]:
    for step, row in record.history:
        for figure, value in row.items():
            shown = float(f"{value:.6g}") if math.isfinite(value) else math.nan
            yield {"split": split, "step": step, "figure": figure, "value": shown}
