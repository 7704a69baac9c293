"""Measuring the records of cells, once however many cells share them."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from operator import attrgetter
from statistics import fmean, mean
from typing import NamedTuple

from mdbench.core.component import Guard
from mdbench.core.metric import Metric
from mdbench.core.ranks import Ranks
from mdbench.errors import Skip, describe
from mdbench.results import breakdowns
from mdbench.results.uncertainty import Estimate, estimate_of, figures_of, over_seeds
from mdbench.runner.record import Cell, Record, Status

POOLED = "pooled"
Seeds = Sequence[Mapping[str, Ranks]]
"""For each seed, the ranks by split."""
_parts_of = attrgetter(*(field.name for field in fields(Ranks)))


class Figures(NamedTuple):
    """What one metric makes of the records of a cell."""

    status: Status
    reason: str = ""
    estimate: Estimate | None = None
    without_twins: float = math.nan


@dataclass(frozen=True)
class Measured:
    figures: Mapping[str, Figures]
    """By the label of the metric."""
    pairs: Mapping[str, int]
    """How many each split holds out."""
    breakdowns: Mapping[str, breakdowns.Columns]
    """By the name of the table."""


class Measurer:
    """A model that ignores similarities has the same records under every recipe."""

    def __init__(self, metrics: Mapping[str, Metric], guard: Guard) -> None:
        self._metrics, self._guard = metrics, guard
        self._done: dict[Hashable, tuple[Measured, Cell]] = {}

    def measure(self, cell: Cell, disease_names: Sequence[str]) -> Measured:
        if cell.status != "ok":
            return Measured(dict.fromkeys(self._metrics, Figures(cell.status, cell.reason)), {}, {})
        in_detail = cell.listed and not cell.grid
        records = [_identity(each.records) for each in cell.by_seed]
        cleared = [_identity(each.without_twins) for each in cell.by_seed]
        key = cell.dataset, cell.protocol, in_detail, *records, *cleared
        if key not in self._done:
            seeds = [_splits(each.records) for each in cell.by_seed]
            without_twins = [_splits(each.without_twins) for each in cell.by_seed]
            measured = Measured(
                {
                    label: self._figures(metric, seeds, without_twins)
                    for label, metric in self._metrics.items()
                },
                {name: len(ranks.score) for name, ranks in seeds[0].items()},
                _breakdowns(seeds, disease_names) if in_detail else {},
            )
            self._done[key] = measured, cell  # Held, so that its ids stay its own.
        return self._done[key][0]

    def _figures(self, metric: Metric, seeds: Seeds, without_twins: Seeds) -> Figures:
        try:
            figures: Figures = self._guard(metric, partial(_figures, metric, seeds, without_twins))
        except Skip as skip:
            return Figures("skipped", str(skip))
        except Exception as error:  # A faulty metric must not cost the run its other figures.
            return Figures("failed", f"The metric failed: {describe(error)}")
        return figures


def _identity(records: Mapping[str, Record]) -> Hashable:
    """Equal only where the ranks have the very same arrays, and equal numbers and flags."""
    return tuple(
        (name, part if isinstance(part, int | float) else id(part))
        for name, record in records.items()
        for part in _parts_of(record.ranks)
    )


def _splits(records: Mapping[str, Record]) -> dict[str, Ranks]:
    # Copies, so that what Ranks caches is freed with them.
    splits = {name: replace(record.ranks) for name, record in records.items()}
    if any(ranks.pooled for ranks in splits.values()):
        return {POOLED: Ranks.concatenate(list(splits.values()))}
    return splits


def _figures(metric: Metric, seeds: Seeds, without_twins: Seeds) -> Figures:
    figures = Figures("ok", estimate=over_seeds([estimate_of(metric, each) for each in seeds]))
    try:
        cleared = [fmean(figures_of(metric, each).values()) for each in without_twins]
    except Skip:
        return figures
    return figures._replace(without_twins=mean(cleared))


def _breakdowns(seeds: Seeds, names: Sequence[str]) -> dict[str, breakdowns.Columns]:
    splits = [ranks for each in seeds for ranks in each.values()]
    if not any(len(ranks.score) for ranks in splits):
        return {}
    last = max(ranks.disease.max(initial=0) for ranks in splits)
    names = names or [str(index) for index in range(last + 1)]
    tables: dict[str, Callable[[Sequence[Ranks]], breakdowns.Columns]] = {
        "diseases": partial(breakdowns.diseases, names=names),
        "bands": breakdowns.bands,
        "hits": breakdowns.hits,
        "warm": breakdowns.warm,
        "curves": breakdowns.curves,
    }
    found = {}
    for name, breakdown in tables.items():
        with suppress(Skip):
            found[name] = breakdown(splits)
    with suppress(Skip):
        by_split = {split: [each[split] for each in seeds] for split in seeds[0]}
        found["split_curves"] = breakdowns.split_curves(by_split)
    return found
