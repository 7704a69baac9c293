"""From the records of a run to its tables."""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from typing import Any

from mdbench.core.component import Guard, unguarded
from mdbench.core.metric import Metric
from mdbench.core.ranks import Ranks
from mdbench.errors import Skip, describe
from mdbench.results import breakdowns
from mdbench.results.columns import COLUMNS, PAIRING, from_columns
from mdbench.results.comparisons import Contest, paired_tests, ranks_across_datasets
from mdbench.results.results import Results
from mdbench.results.settings import supplied_recipes, whole_points
from mdbench.results.uncertainty import Estimate, Inference, estimate_of, figures_of
from mdbench.runner.record import Cell, Record, Status
from mdbench.suite.read import FLOOR

POOLED = "pooled"
_COPIED = ("leaks", "simulated", "development", "external", "grid", "dropped", "twins", "note")


class _Tables:
    """The columns of every table, while they grow."""

    def __init__(self) -> None:
        self.columns: dict[str, dict[str, list[Any]]] = {
            name: {column: [] for column in columns} for name, columns in COLUMNS.items()
        }

    def add_row(self, name: str, row: Mapping[str, Any]) -> None:
        for column, values in self.columns[name].items():
            values.append(row[column])

    def add_rows(self, name: str, shared: Mapping[str, Any], columns: Mapping[str, Any]) -> None:
        count = len(next(iter(columns.values())))
        for column, values in self.columns[name].items():
            values.extend(columns[column] if column in columns else [shared[column]] * count)


@dataclass(frozen=True)
class _Measured:
    """One metric of one cell."""

    cell: Cell
    metric: str
    status: Status
    reason: str
    estimate: Estimate | None = None
    without_twins: float = math.nan


def summarize(
    cells: Sequence[Cell],
    metrics: Mapping[str, Metric],
    manifest: Mapping[str, Any],
    disease_names: Mapping[tuple[str, str], Sequence[str]] | None = None,
    guard: Guard = unguarded,
) -> Results:
    """Measure and compare `cells`. `disease_names` is by dataset and protocol, or else numbers."""
    tables = _Tables()
    supplied = supplied_recipes(manifest)
    measured: list[_Measured] = []
    for cell in _with_whole_points(cells, manifest):
        splits = _splits(cell.records) if cell.status == "ok" else {}
        own = [_measure(cell, splits, label, metric, guard) for label, metric in metrics.items()]
        measured += own
        if not cell.listed:
            continue
        for each in own:
            _add_figures(tables, each, splits, supplied=cell.similarity in supplied)
        if splits:
            tables.add_row("times", _pairing(cell) | _times(cell))
        if splits and not cell.grid:
            names = (disease_names or {}).get((cell.dataset, cell.protocol), ())
            for name, columns in _breakdowns(list(splits.values()), names):
                tables.add_rows(name, _pairing(cell), columns)

    # A grid's best point was picked on the test folds, so it competes with nothing.
    competing = [each for each in measured if not each.cell.grid]
    contests = _contests(competing)
    models = manifest.get("resolved", {}).get("models", {})
    floors = [label for label, entry in models.items() if entry.get("name") == FLOOR] or [FLOOR]
    for name, rows in (
        ("tests", paired_tests(contests, floors)),
        ("ranks", ranks_across_datasets(contests)),
        ("leaks", _leaks(competing)),
    ):
        for row in rows:
            tables.add_row(name, row)
    frames: dict[str, Any] = {name: from_columns(name, tables.columns[name]) for name in COLUMNS}
    return Results(**frames, manifest=dict(manifest))


def _with_whole_points(cells: Sequence[Cell], manifest: Mapping[str, Any]) -> list[Cell]:
    points = {}
    for grid in {cell.grid for cell in cells if cell.grid}:
        named = {cell.model: cell.point for cell in cells if cell.grid == grid}
        points.update(whole_points(named, manifest))
    return [replace(cell, point=points[cell.model]) if cell.grid else cell for cell in cells]


def _pairing(cell: Cell) -> dict[str, Any]:
    return {column: getattr(cell, column) for column in PAIRING}


def _splits(records: Mapping[str, Record]) -> dict[str, Ranks]:
    # Copies, so that what Ranks caches is freed with them.
    splits = {name: replace(record.ranks) for name, record in records.items()}
    if any(ranks.pooled for ranks in splits.values()):
        return {POOLED: Ranks.concatenate(list(splits.values()))}
    return splits


def _measure(
    cell: Cell, splits: Mapping[str, Ranks], label: str, metric: Metric, guard: Guard
) -> _Measured:
    if cell.status != "ok":
        return _Measured(cell, label, cell.status, cell.reason)
    work = partial(_figures, metric, splits, _splits(cell.without_twins))
    try:
        return _Measured(cell, label, "ok", cell.reason, *guard(metric, work))
    except Skip as skip:
        return _Measured(cell, label, "skipped", str(skip))
    except Exception as error:  # A faulty metric must not cost the run its other figures.
        return _Measured(cell, label, "failed", f"The metric failed: {describe(error)}")


def _figures(
    metric: Metric, splits: Mapping[str, Ranks], without_twins: Mapping[str, Ranks]
) -> tuple[Estimate, float]:
    estimate = estimate_of(metric, splits)
    try:
        return estimate, fmean(figures_of(metric, without_twins).values())
    except Skip:
        return estimate, math.nan


def _add_figures(
    tables: _Tables, measured: _Measured, splits: Mapping[str, Ranks], *, supplied: bool
) -> None:
    cell, estimate = measured.cell, measured.estimate
    row = _pairing(cell) | {column: getattr(cell, column) for column in _COPIED}
    row |= {"metric": measured.metric, "status": measured.status, "reason": measured.reason}
    row |= {"supplied": supplied, "without_twins": measured.without_twins}
    row |= {"n": 0, "interval": "", "untested": ""}
    row |= dict.fromkeys(("mean", "std", "ci_low", "ci_high"), math.nan)
    row["way"] = "+".join(sorted({record.way for record in cell.records.values()}))
    if estimate:
        row |= {"mean": estimate.mean, "std": estimate.std, "n": len(estimate.values)}
        row["ci_low"], row["ci_high"], _, row["interval"] = estimate.inference()
        row["untested"] = estimate.untested
        per_split = {
            "split": list(estimate.values),
            "value": list(estimate.values.values()),
            "pairs": [len(splits[split].score) for split in estimate.values],
            "tuned": [_tuned(cell, split) for split in estimate.values],
        }
        tables.add_rows("splits", row, per_split)
        if cell.grid:
            tables.add_row("grid", row | {"point": json.dumps(dict(cell.point))})
    tables.add_row("table", row)


def _contests(measured: Sequence[_Measured]) -> dict[Contest, dict[str, Estimate]]:
    contests: dict[Contest, dict[str, Estimate]] = {}
    for each in measured:
        if each.estimate and each.cell.listed:
            contests.setdefault(_contest(each), {})[each.cell.model] = each.estimate
    return contests


def _contest(measured: _Measured) -> Contest:
    cell = measured.cell
    return Contest(cell.dataset, cell.similarity, cell.protocol, measured.metric)


def _leaks(measured: Sequence[_Measured]) -> Iterator[dict[str, Any]]:
    """Each leaking figure beside that of the same recipe, built from training pairs."""
    found = {(_contest(each), each.cell.model): each for each in measured}
    for each in measured:
        cell, leaking = each.cell, each.estimate
        honest = found.get((_contest(each)._replace(similarity=cell.honest_recipe), cell.model))
        if not (cell.honest_recipe and leaking and honest):
            continue
        row = _pairing(cell) | {"metric": each.metric, "honest_recipe": cell.honest_recipe}
        row["leaking"] = leaking.mean
        if honest.estimate:
            gain = leaking.minus(honest.estimate)
            row |= {"honest": honest.estimate.mean, "difference": gain.mean}
            yield row | gain.inference()._asdict() | {"reason": gain.untested}
        else:
            row |= {"honest": math.nan, "difference": math.nan}
            yield row | Inference()._asdict() | {"reason": f"{honest.status}: {honest.reason}"}


def _tuned(cell: Cell, split: str) -> str:
    """As JSON. Pooled blocks that chose differently give a list of their choices."""
    records = [cell.records[split]] if split in cell.records else cell.records.values()
    choices = dict.fromkeys(json.dumps(dict(record.tuned)) for record in records if record.tuned)
    listed = ", ".join(choices)
    return f"[{listed}]" if len(choices) > 1 else listed


def _times(cell: Cell) -> dict[str, Any]:
    seconds = sum(record.seconds for record in cell.records.values())
    return {
        "records": len(cell.records),
        "seconds": round(seconds, 6),
        "seconds_per_record": round(seconds / len(cell.records), 6),
    }


def _breakdowns(
    splits: Sequence[Ranks], names: Sequence[str]
) -> Iterator[tuple[str, breakdowns.Columns]]:
    if not any(len(ranks.score) for ranks in splits):
        return
    last = max(ranks.disease.max(initial=0) for ranks in splits)
    names = names or [str(index) for index in range(last + 1)]
    tables: dict[str, Callable[[Sequence[Ranks]], breakdowns.Columns]] = {
        "diseases": partial(breakdowns.diseases, names=names),
        "bands": breakdowns.bands,
        "hits": breakdowns.hits,
        "warm": breakdowns.warm,
        "curves": breakdowns.curves,
    }
    for name, breakdown in tables.items():
        with suppress(Skip):
            yield name, breakdown(splits)
