"""Pairings with made-up scores."""

from mdbench.results import readings
from mdbench.results.summarize import summarize
from mdbench.runner.cell import Cell
from mdbench.runner.record import Record
from mdbench_plugins.metrics.auc import Auc, DiseaseAuc
from mdbench_plugins.metrics.average_precision import ApAll, AveragePrecision
from mdbench_plugins.metrics.matched_auc import MatchedAuc
from tests.metrics.cases import random_case

METRICS = {metric.name: metric for metric in (Auc(), AveragePrecision(), ApAll(), DiseaseAuc())}


def cases(signal, splits=5):
    return [random_case(seed, (20, 12), levels=10, signal=signal) for seed in range(splits)]


def cell(model, signal, splits=5, dataset="toy", ranks=None, seconds=1.0, **fields):
    records = {
        f"fold-{number}": Record(case.ranks(**(ranks or {})), seconds)
        for number, case in enumerate(cases(signal, splits))
    }
    fields.setdefault("deterministic", True)
    return Cell(dataset, "leak-free", model, "kfold", records=records, **fields)


def estimate_of(metric, splits):
    return readings.estimate_of([readings.reading_of(metric, splits)], deterministic=True)


def summary(*cells, metrics=METRICS):
    manifest = {"suite": "test", "seed": 0}
    return summarize(cells, metrics, manifest, numbered(cells), matched=MatchedAuc())


def numbered(cells):
    return {(each.dataset, each.protocol): list(map(str, range(12))) for each in cells}
