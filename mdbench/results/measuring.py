"""Measuring cells a few splits at a time, and once however many cells share the records."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from mdbench.core.component import Guard
from mdbench.core.metric import Metric
from mdbench.core.ranks import Ranks
from mdbench.errors import Skip, describe
from mdbench.results.breakdowns import Breakdowns, Columns
from mdbench.results.fits import Fits
from mdbench.results.readings import Reading, estimate_of, figures_of, reading_of
from mdbench.results.uncertainty import Estimate
from mdbench.runner.cell import Cell, Status
from mdbench.runner.record import Record

POOLED = "pooled"
PAIRS_AT_ONCE = 25_000
Batch = Mapping[str, Sequence[Ranks]]
"""For some splits, the ranks of each seed."""
_Read = Callable[[Metric, Mapping[str, Ranks]], Reading]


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
    pairs: Mapping[str, int] = field(default_factory=dict)
    """How many each split holds out."""
    breakdowns: Mapping[str, Columns] = field(default_factory=dict)
    """By the name of the table."""
    fits: Fits = field(default_factory=Fits)


class Measurer:
    """A model that ignores similarities has the same records under every recipe."""

    def __init__(self, metrics: Mapping[str, Metric], guard: Guard) -> None:
        self._metrics, self._guard = metrics, guard
        self._done: dict[Hashable, Measured] = {}

    def measure(self, cell: Cell, disease_names: Sequence[str]) -> Measured:
        if cell.status != "ok":
            return Measured(dict.fromkeys(self._metrics, Figures(cell.status, cell.reason)))
        in_detail = cell.listed and not cell.grid
        key = cell.dataset, cell.protocol, in_detail, cell.deterministic, cell.records_key
        if not cell.records_key or key not in self._done:
            self._done[key] = self._measure(cell, disease_names, in_detail)
        return self._done[key]

    def _measure(self, cell: Cell, disease_names: Sequence[str], in_detail: bool) -> Measured:
        rules = (metric.threshold_rule for metric in self._metrics.values())
        fits = Fits(rule for rule in rules if rule is not None)
        breakdowns, pairs = Breakdowns(disease_names), dict[str, int]()
        whole, cleared = (
            {label: _Meter(metric, read, self._guard) for label, metric in self._metrics.items()}
            for read in (reading_of, figures_of)
        )
        for batch in _batches([each.records for each in cell.by_seed], fits):
            pairs |= {split: len(seeds[0].score) for split, seeds in batch.items()}
            for meter in whole.values():
                meter.add(batch)
            if in_detail:
                breakdowns.add(batch)
        for batch in _batches([each.without_twins for each in cell.by_seed], Fits()):
            for meter in cleared.values():
                meter.add(batch)
        figures = {
            label: _figures(whole[label], cleared[label], cell.deterministic)
            for label in self._metrics
        }
        return Measured(figures, pairs, breakdowns.tables(), fits)


class _Meter:
    """One metric's readings of a cell, for each seed, or the first error that it raised."""

    def __init__(self, metric: Metric, read: _Read, guard: Guard) -> None:
        self._metric, self._read, self._guard = metric, read, guard
        self._readings: list[Reading] = []
        self._error: Exception | None = None

    def add(self, batch: Batch) -> None:
        if self._error:
            return
        try:
            found = self._guard(self._metric, partial(_by_seed, self._read, self._metric, batch))
        except Exception as error:  # A faulty metric must not cost the run its other figures.
            self._error = error
            return
        earlier = self._readings or [Reading()] * len(found)
        self._readings = [one + other for one, other in zip(earlier, found, strict=True)]

    def estimate(self, deterministic: bool) -> Estimate:
        if self._error:
            raise self._error
        return estimate_of(self._readings or [Reading()], deterministic)


def _by_seed(read: _Read, metric: Metric, batch: Batch) -> list[Reading]:
    seeds = zip(*batch.values(), strict=True)
    return [read(metric, dict(zip(batch, ranks, strict=True))) for ranks in seeds]


def _batches(seeds: Sequence[Mapping[str, Record]], fits: Fits) -> Iterator[Batch]:
    """The ranks of `seeds`. Each record is read once, and shown to `fits`."""
    batch: dict[str, list[Ranks]] = {}
    pairs, pooled = 0, False
    for split in seeds[0]:
        records = [each[split] for each in seeds]
        fits.add(split, records)
        # Copies, so that what Ranks caches is freed with them.
        batch[split] = [replace(record.ranks) for record in records]
        pairs += sum(len(ranks.score) for ranks in batch[split])
        pooled |= batch[split][0].pooled
        if pairs >= PAIRS_AT_ONCE and not pooled:
            yield batch
            batch, pairs = {}, 0
    if pooled:
        yield {POOLED: [Ranks.concatenate(each) for each in zip(*batch.values(), strict=True)]}
    elif batch:
        yield batch


def _figures(whole: _Meter, cleared: _Meter, deterministic: bool) -> Figures:
    try:
        estimate = whole.estimate(deterministic)
        return Figures("ok", estimate=estimate, without_twins=_mean_figure(cleared))
    except Skip as skip:
        return Figures("skipped", str(skip))
    except Exception as error:
        return Figures("failed", f"The metric failed: {describe(error)}")


def _mean_figure(meter: _Meter) -> float:
    try:
        return meter.estimate(deterministic=True).mean
    except Skip:
        return math.nan
