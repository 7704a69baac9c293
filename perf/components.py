"""Each component by itself on one core, beside its literal version."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

import mdbench
from mdbench.core.ranking import rank_pairs
from mdbench.core.training import Context
from mdbench.host.registry import Registry
from mdbench.host.sandbox import Sandbox
from mdbench.runner.fit_store import Store
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.packed_splits import packed_splits
from mdbench.runner.record import Record, packed
from mdbench.suite.components import Builder
from oracles import models as literal_models
from oracles import pmfmda as literal_pmfmda
from oracles import similarities as literal_similarities
from perf.timing import DATASETS, Row, best, once, peak_megabytes, ratio, scratch

REGISTRY = Registry()
build = Builder(REGISTRY, Path.cwd()).build
NEEDS_USERS_FILES = {"command", "predictions", "matrix", "imported", "file"}
PROTOCOL_PARAMETERS = {
    "temporal": {"later": "hmdd4-subset"},
    "external": {"test": "dbdemc"},
    "loocv": {"sample": 200},
}
SAMPLE = 200


def offered(kind: str) -> list[str]:
    return [name for name in REGISTRY.classes(kind) if name not in NEEDS_USERS_FILES]


class Fold:
    """The first of five folds under leak-free, with its similarities already computed."""

    def __init__(self, dataset: str, model: Any) -> None:
        self.data = mdbench.load(DATASETS[dataset])
        self.split = next(iter(build("protocol", "kfold").splits(self.data, 0)))
        self.train = mdbench.training_view(DATASETS[dataset], model, self.split.train)
        if "similarities" in model.inputs()[0]:
            literal_models.inputs(self.train), literal_models.parts(self.train)

    def auc(self, scores: mdbench.Floats) -> float:
        ranks = rank_pairs(scores, self.split.test, self.split.candidates, self.train.known, 1)
        return build("metric", "auc").measure(ranks)


@cache
def unit() -> float:
    """The seconds of a fit of the PMFMDA baseline on hmdd2: the quickest of three, once a run."""
    with Sandbox() as worker:  # Which keeps freed memory, as those of a run do.
        seconds = worker.call(_baseline_seconds)
    print(f"A unit is {seconds:.3g} s.", file=sys.stderr)
    return seconds


def _baseline_seconds() -> float:
    model = build("model", "pmfmda")
    fit = partial(literal_pmfmda.factorise, model, Fold("hmdd2", model).train)
    return min(once(fit)[0] for _ in range(3))


def pmfmda(datasets: Sequence[str]) -> Iterator[Row]:
    """A default PMFMDA fit against the stated baseline"""
    yield "data", "fit, s", "baseline, s", "ratio", "objective", "auc", "baseline auc", "peak MB"
    model = build("model", "pmfmda")
    for dataset in datasets:
        fold = Fold(dataset, model)
        fast, state = best(partial(model.start, fold.train))
        slow, literal = once(partial(literal_pmfmda.factorise, model, fold.train))
        fits = (state["mirna_factors"], state["disease_factors"]), literal
        ours, theirs = (literal_pmfmda.objective(model, fold.train, *fit) for fit in fits)
        aucs = (f"{fold.auc(u @ v.T):.4f}" for u, v in fits)
        peak = peak_megabytes(partial(model.score, fold.train))
        yield dataset, fast, slow, ratio(slow, fast), f"{ours / theirs - 1:+.3%}", *aucs, peak


def sweeps(_: Sequence[str]) -> Iterator[Row]:
    """PMFMDA on hmdd2 where it runs the paper's updates, at the diagonal of Table 4"""
    yield "all four weights", "fit, s", "baseline, s", "ratio", "auc", "baseline auc"
    for weight in (1, 0.1, 0.01):
        weights = {f"lambda_{name}": weight for name in "12uv"}
        fold = Fold("hmdd2", model := build("model", {"name": "pmfmda", **weights}))
        fast, scores = best(partial(model.score, fold.train))
        slow, (u, v) = once(partial(literal_pmfmda.factorise, model, fold.train))
        aucs = (f"{fold.auc(each):.4f}" for each in (scores, u @ v.T))
        yield weight, fast, slow, ratio(slow, fast), *aucs


def models(datasets: Sequence[str], only: Sequence[str] = ()) -> Iterator[Row]:
    """Every other model against its literal version"""
    yield "data", "model", "fit, s", "literal, s", "ratio", "auc less literal", "peak MB"
    for dataset in datasets:
        # PMFMDA and the networks have tables of their own, and a fold shows paper-count no papers.
        plain = (name for name in offered("model") if not REGISTRY.classes("model")[name].libraries)
        others = [name for name in plain if name not in ("pmfmda", "paper-count")]
        for name in only or others:
            model = build("model", name)
            fold = Fold(dataset, model)
            peak = peak_megabytes(partial(model.score, fold.train))
            fast, scores = best(partial(model.score, fold.train))
            compared: Row = "", "", ""
            if literal := literal_models.LITERAL.get(name):
                slow, expected = best(partial(literal, model, fold.train))
                compared = slow, ratio(slow, fast), f"{fold.auc(scores) - fold.auc(expected):+.4f}"
            yield dataset, name, fast, *compared, peak


def similarities(datasets: Sequence[str]) -> Iterator[Row]:
    """Every similarity against a literal loop (~ marks one extrapolated from 200 miRNAs)"""
    yield "data", "similarity", "s", "literal, s", "ratio", "peak MB"
    for dataset in datasets:
        for name, literal in literal_similarities.LITERAL.items():
            similarity = build("similarity", name)
            train, axis = mdbench.training_view(DATASETS[dataset], similarity), similarity.axes[0]
            fast, _ = best(compute := partial(similarity.compute, train, axis))
            sampled = axis == "mirna" and (dataset == "large" or name in ("sequence", "expression"))
            slow, _ = once(partial(literal, _sample(train) if sampled else train, axis))
            slow *= (train.shape[0] / SAMPLE) ** 2 if sampled else 1
            yield (
                dataset,
                name,
                fast,
                slow,
                "~" * sampled + ratio(slow, fast),
                peak_megabytes(compute),
            )


def _sample(train: mdbench.Training) -> mdbench.Training:
    rows = train.rng().permutation(train.shape[0])[:SAMPLE]
    side = {name: each if name == "semantic" else each[rows] for name, each in train.side.items()}
    context = Context(tuple(train.mirnas[row] for row in rows), train.diseases, side)
    return mdbench.Training(context, train.known[rows])


def protocol_entries(dataset: str) -> list[dict[str, Any]]:
    """Every protocol that applies. Simulated data has no papers, and no other release."""
    names = set(offered("protocol")) - {"official"}
    if dataset == "large":
        names -= {"by-paper", "temporal", "external"}
    return [{"name": name, **PROTOCOL_PARAMETERS.get(name, {})} for name in sorted(names)]


def protocols(datasets: Sequence[str]) -> Iterator[Row]:
    """Making and checking the splits of every protocol"""
    yield "data", "protocol", "splits", "ms a split", "peak MB"
    for dataset in datasets:
        data = mdbench.load(DATASETS[dataset])
        matched = {"name": "kfold", "negatives": "degree-matched"}
        for entry in [*protocol_entries(dataset), matched]:
            seconds, splits = best(
                split := partial(packed_splits, build("protocol", entry), data, 0)
            )
            name = "kfold, matched negatives" if entry is matched else entry["name"]
            yield dataset, name, len(splits), 1000 * seconds / len(splits), peak_megabytes(split)


def loaders(_: Sequence[str]) -> Iterator[Row]:
    """Loading each public dataset with its semantic similarity, then again from the cache"""
    yield "dataset", "first, s", "second, s", "ratio"
    for name in offered("dataset"):
        if (dataset := build("dataset", name)).files():
            with scratch() as folder, patch.dict(os.environ, MDBENCH_CACHE=str(folder)):
                first, second = (in_new_process(dataset.name) for _ in range(2))
            yield name, first, second, ratio(first, second)


def in_new_process(name: str) -> float:
    with Sandbox() as sandbox:
        return sandbox.call(_load, name)


def _load(name: str) -> float:
    loaded = LoadedDataset(build("dataset", name))
    return once(
        lambda: (loaded.data, [loaded.side(each) for each in loaded.visible(["semantic"])])
    )[0]


def harness(datasets: Sequence[str]) -> Iterator[Row]:
    """Splitting, the four default metrics and storing, against two scikit-learn metrics"""
    yield "data", "ms a split", "scikit-learn, ms", "ratio"
    model, protocol = build("model", "ncpmda"), build("protocol", "kfold")
    metrics = [build("metric", name) for name in ("auc", "ap", "ap-all", "disease-auc")]
    for dataset in datasets:
        fold = Fold(dataset, model)
        scores = model.score(fold.train).astype(np.float64)

        def ours(store: Store, fold: Fold = fold, scores: mdbench.Floats = scores) -> None:
            for split in packed_splits(protocol, fold.data, 0):
                ranks = rank_pairs(scores, split.test(), split.candidates(), split.known(), 9999)
                store.save(split.digest, packed(Record(ranks, 0), None))
                for metric in metrics:
                    metric.measure(ranks)

        ranked = np.concatenate([scores[tuple(fold.split.test.T)], scores[fold.split.candidates]])
        labels = np.arange(len(ranked)) < len(fold.split.test)
        with scratch() as folder:
            store = Store(folder)
            fast = best(partial(ours, store))[0] / protocol.folds
        slow = sum(
            best(partial(f, labels, ranked))[0] for f in (roc_auc_score, average_precision_score)
        )
        yield dataset, 1000 * fast, 1000 * slow, ratio(slow, fast)
