"""From the records of a run to its tables."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mdbench.core.board import FigureKey
from mdbench.core.component import Guard, unguarded
from mdbench.core.metric import Metric
from mdbench.results.across_models import with_comparisons
from mdbench.results.fits import Fits
from mdbench.results.from_manifest import supplied_recipes, whole_points
from mdbench.results.measuring import Figures, Measured, Measurer
from mdbench.results.results import Results
from mdbench.results.stored_estimates import board_of
from mdbench.results.table_columns import COLUMNS, PAIRING, from_columns
from mdbench.results.uncertainty import Inference
from mdbench.runner.cell import Cell

MATCHED = "matched-auc"
"""The metric that every run measures, whether or not its suite lists it."""
_FLAGS = ("leaks", "simulated", "development", "external", "file_order")
_COPIED = (*_FLAGS, "grid", "dropped", "twins", "note")
_RANDOM_VALIDATION = (
    "Validation held out random pairs, since the training data could not be cut as the test was."
)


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


class _Entry(NamedTuple):
    """One metric of one cell."""

    cell: Cell
    metric: str
    figures: Figures


def summarize(
    cells: Sequence[Cell],
    metrics: Mapping[str, Metric],
    manifest: Mapping[str, Any],
    disease_names: Mapping[tuple[str, str], Sequence[str]],
    guard: Guard = unguarded,
    matched: Metric | None = None,
) -> Results:
    """Measure and compare `cells`. `disease_names` is by dataset and protocol.

    `matched` is the metric `MATCHED`, for the table of its own.
    """
    tables, supplied = _Tables(), supplied_recipes(manifest)
    beside = {_label_among(metrics, matched): matched} if matched else {}
    measurer = Measurer({**beside, **metrics}, guard)
    entries: list[_Entry] = []
    matched_entries: list[_Entry] = []
    for cell in _with_whole_points(cells, manifest):
        names = disease_names.get((cell.dataset, cell.protocol), ())
        measured = measurer.measure(cell, names)
        if measured.fits.validated_at_random:
            cell = replace(cell, note=f"{cell.note} {_RANDOM_VALIDATION}".strip())
        own = [_Entry(cell, label, measured.figures[label]) for label in metrics]
        entries += own
        if not cell.listed:
            continue
        for entry in own:
            marks = {"supplied": cell.supplied or cell.similarity in supplied}
            marks["optimistic"] = metrics[entry.metric].threshold_rule == "test"
            _add_figures(tables, entry, measured, marks)
        if measured.pairs:
            tables.add_row("times", _pairing(cell) | measured.fits.times())
            matched_entries += [_Entry(cell, label, measured.figures[label]) for label in beside]
        _add_details(tables, cell, measured.fits)
        for name, columns in measured.breakdowns.items():
            tables.add_rows(name, _pairing(cell), columns)

    for row in _leaks([entry for entry in entries if not entry.cell.grid]):
        tables.add_row("leaks", row)
    for entry in matched_entries:
        tables.add_row("matched", _summary(entry) | {"p_holm": math.nan})
    estimates = {
        _key(entry): entry.figures.estimate
        for entry in (*entries, *matched_entries)
        if entry.cell.listed and entry.figures.estimate
    }
    frames: dict[str, Any] = {name: from_columns(name, tables.columns[name]) for name in COLUMNS}
    results = Results(**frames, manifest=dict(manifest), board=board_of(estimates))
    return with_comparisons(results, estimates)


def _label_among(metrics: Mapping[str, Metric], metric: Metric) -> str:
    """The suite's label for `metric`, or else one that the suite does not use."""
    for label, listed in metrics.items():
        if type(listed) is type(metric):
            return label
    label = metric.name
    while label in metrics:
        label += "'"
    return label


def _with_whole_points(cells: Sequence[Cell], manifest: Mapping[str, Any]) -> list[Cell]:
    points = {}
    for grid in {cell.grid for cell in cells if cell.grid}:
        named = {cell.model: cell.point for cell in cells if cell.grid == grid}
        points.update(whole_points(named, manifest))
    return [replace(cell, point=points[cell.model]) if cell.grid else cell for cell in cells]


def _pairing(cell: Cell) -> dict[str, Any]:
    return {column: getattr(cell, column) for column in PAIRING}


def _summary(entry: _Entry) -> dict[str, Any]:
    """The columns that `table` and `matched` share."""
    status, reason, estimate, without_twins = entry.figures
    row = _pairing(entry.cell) | {"metric": entry.metric, "without_twins": without_twins}
    row |= {"status": status, "reason": reason, "n": 0, "interval": "", "untested": ""}
    row |= dict.fromkeys(("mean", "std", "ci_low", "ci_high"), math.nan)
    if estimate:
        row |= {"mean": estimate.mean, "std": estimate.std, "n": len(estimate.values)}
        row["ci_low"], row["ci_high"], _, row["interval"] = estimate.interval()
        row["untested"] = estimate.untested
    return row


def _add_figures(
    tables: _Tables, entry: _Entry, measured: Measured, marks: Mapping[str, bool]
) -> None:
    cell, estimate = entry.cell, entry.figures.estimate
    row = _summary(entry) | {column: getattr(cell, column) for column in _COPIED}
    row |= {**marks, "source": ""}
    row["seeds"] = estimate.seeds if estimate else 0
    row["seed_std"] = estimate.seed_std if estimate else math.nan
    row["way"] = "+".join(sorted(measured.fits.ways))
    if estimate:
        per_split = {
            "split": list(estimate.values),
            "value": list(estimate.values.values()),
            "pairs": [measured.pairs[split] for split in estimate.values],
            "tuned": [measured.fits.tuned(split) for split in estimate.values],
        }
        tables.add_rows("splits", row, per_split)
        for seed, values in enumerate(estimate.by_seed if estimate.seeds > 1 else (), 1):
            tables.add_rows("seeds", row | {"seed": seed}, per_split | {"value": values})
        if cell.grid:
            tables.add_row("grid", row | {"point": json.dumps(dict(cell.point))})
    tables.add_row("table", row)


def _add_details(tables: _Tables, cell: Cell, fits: Fits) -> None:
    for row in () if cell.grid else fits.histories:
        tables.add_row("histories", _pairing(cell) | row)
    for row in fits.thresholds():
        tables.add_row("thresholds", _pairing(cell) | row)


def _key(entry: _Entry) -> FigureKey:
    return FigureKey(**_pairing(entry.cell), metric=entry.metric)


def _leaks(entries: Sequence[_Entry]) -> Iterator[dict[str, Any]]:
    """Each leaking figure beside that of the same recipe, built from training pairs."""
    found = {_key(entry): entry.figures for entry in entries}
    for entry in entries:
        cell, leaking = entry.cell, entry.figures.estimate
        honest = found.get(_key(entry)._replace(similarity=cell.honest_recipe))
        if not (cell.honest_recipe and leaking and honest):
            continue
        row = _pairing(cell) | {"metric": entry.metric, "honest_recipe": cell.honest_recipe}
        row["leaking"] = leaking.mean
        if honest.estimate:
            gain = leaking.minus(honest.estimate)
            row |= {"honest": honest.estimate.mean, "difference": gain.difference}
            yield row | gain.inference._asdict() | {"reason": gain.untested}
        else:
            row |= {"honest": math.nan, "difference": math.nan}
            yield row | Inference()._asdict() | {"reason": f"{honest.status}: {honest.reason}"}
