"""Results of made-up models, whose skill is a number that the test chooses."""

from dataclasses import replace
from functools import cache

import numpy as np

from mdbench.core.component import description_of
from mdbench.core.parts import AXES
from mdbench.core.ranking import rank_pairs
from mdbench.results.summarize import summarize
from mdbench.runner.cell import Cell
from mdbench.runner.record import Record
from mdbench_plugins.metrics.auc import Auc, DiseaseAuc
from mdbench_plugins.metrics.average_precision import ApAll, AveragePrecision
from mdbench_plugins.metrics.matched_auc import MatchedAuc
from mdbench_plugins.protocols.kfold import KFold
from mdbench_plugins.similarities.gip import Gip
from mdbench_plugins.similarities.groups import Family

SHAPE = 120, 30
METRICS = {
    "auc": Auc(),
    "ap": AveragePrecision(),
    "ap-all": ApAll(),
    "disease-auc": DiseaseAuc(),
}
AWKWARD = [
    "<script>alert(1)</script>",
    "=1+1",
    "a_b & 50%",
    "a|b",
    "$x$",
    "../x",
    "[red]_β 中",
    "'\"></svg><b>",
]
CITATION = "@article{made2020, author={A. Author}, title={Made up}, journal={None}, year={2020}}"
GIP = {"name": "gip", "label": "gip", "origin": "pairs"}
FAMILY = {"name": "family", "label": "family", "origin": "side"}
MATRIX = {"name": "matrix", "label": "ours", "origin": "supplied", "independent": True}
MEAN = {"fusion": "weights", "weights": [1, 2], "parts": [FAMILY, GIP]}
RECIPE = {"mirna": {"fusion": "fill", "parts": [MEAN, GIP]}, "disease": MEAN}
RECIPES = {"own": {**RECIPE, "disease": {"fusion": "fill", "parts": [MATRIX]}}}
PARTS = {each.name: description_of(each) for each in (Gip(), Family())}


@cache
def _records(skill, seed, pooled, way):
    random = np.random.default_rng(0)
    known = random.random(SHAPE) < np.geomspace(0.6, 0.01, SHAPE[1])
    pairs = random.permutation(np.argwhere(known))
    scores = np.random.default_rng(seed).normal(size=SHAPE) + skill * known
    records = {}
    for fold, test in enumerate(np.array_split(pairs, 5)):
        training = known.copy()
        training[*test.T] = False
        ranks = rank_pairs(scores, test, ~known, training, len(pairs))
        records[f"fold-{fold}"] = Record(replace(ranks, pooled=pooled), 0.5, way)
    return records


def cell(model, skill, dataset="data", similarity="leak-free", protocol="kfold", **flags):
    """A pairing whose known pairs score `skill` standard deviations above the others."""
    records = _records(skill, flags.pop("seed", 0), protocol == "loocv", flags.pop("way", "refit"))
    flags.setdefault("leaks", similarity == "published")
    if flags.get("status", "ok") != "ok":
        records = {}
    return Cell(dataset, similarity, model, protocol, records=records, **flags)


def results_of(cells, metrics=METRICS, diseases=(), models=None, **extra):
    def resolved(labels, **settings):
        return {label: {"name": label, **settings} for label in labels}

    datasets = list(dict.fromkeys(cell.dataset for cell in cells))
    counts = {"mirnas": SHAPE[0], "diseases": SHAPE[1], "associations": 500}
    manifest = {
        "suite": "trial",
        "seed": 7,
        "resolved": {
            "datasets": resolved(datasets),
            "similarities": {
                cell.similarity: {**RECIPES.get(cell.similarity, RECIPE), "all-pairs": cell.leaks}
                for cell in cells
            },
            "models": {
                cell.model: {"name": cell.grid or cell.model, **cell.point} for cell in cells
            }
            | (models or {}),
            "protocols": resolved((cell.protocol for cell in cells), folds=5),
            "metrics": resolved(metrics),
        },
        "components": {"model": {name: {"citation": CITATION} for name in ("strong", "weak")}},
        "descriptions": {
            "protocols": {
                cell.protocol: description_of(KFold()) | {"title": cell.protocol} for cell in cells
            },
            "similarities": {cell.similarity: dict.fromkeys(AXES, PARTS) for cell in cells},
        },
        "versions": {"mdbench": "1.0"},
        "data": {label: {**counts, "sha256": "0" * 64, "description": label} for label in datasets},
        **extra,
    }
    names = [*diseases, *(f"Disease {index}" for index in range(len(diseases), SHAPE[1]))]
    by_place = {(cell.dataset, cell.protocol): names for cell in cells}
    return summarize(cells, metrics, manifest, by_place, matched=MatchedAuc())


@cache
def every_mark():
    """A small run that has every section and every mark."""
    return results_of(
        [
            cell("strong", 2.0, development=True),
            cell("weak", 0.5, seed=1),
            cell("theirs", 1.2, seed=2, external=True),
            cell("degree", 1.0, seed=3),
            cell("broken", 0, status="failed", reason="ValueError: no good"),
            cell("unable", 0, status="skipped", reason="it needs expression"),
            *(
                cell(f"mf[rank={rank}, l1={l1}]", 3 + l1 + rank / 10, grid="mf", point=point)
                for rank in (5, 10)
                for l1 in (0.01, 0.1, 1)
                for point in [{"rank": rank, "l1": l1}]
            ),
            cell("strong", 2.5, similarity="published", development=True, honest_recipe="like"),
            cell("weak", 1.5, similarity="published", seed=1, honest_recipe="like"),
            cell("degree", 1.0, similarity="published", seed=3),
            cell("strong", 1.8, similarity="like", listed=False),
            cell("weak", 0.4, similarity="like", seed=1, listed=False),
            cell("weak", 0.9, similarity="own", seed=1, twins=31),
            cell("strong", 1.5, "toy", simulated=True, note="kernels only"),
            cell("weak", 0.7, "toy", seed=1, simulated=True, note="kernels only"),
            cell("degree", 1.0, "toy", seed=3, simulated=True),
            cell("strong", 2.0, protocol="loocv", way="warm", development=True),
            cell("degree", 1.0, protocol="loocv", seed=3),
        ],
        analyses=["Survival study"],
    )


@cache
def awkward():
    """A run in which every name is one that some format would like to interpret."""
    cells = [
        cell(name, 1 + index / 4, dataset, AWKWARD[4], AWKWARD[2], seed=index, note=AWKWARD[0])
        for dataset in (AWKWARD[5], AWKWARD[1])
        for index, name in enumerate(AWKWARD)
    ]
    place = AWKWARD[5], AWKWARD[4], AWKWARD[2]
    cells += [
        cell(f"g{name}", 1, *place, grid=AWKWARD[0], point={AWKWARD[4]: name}) for name in AWKWARD
    ]
    cells.append(cell("\x1b[31mbad", 0, *place, status="failed", reason="\n".join(AWKWARD)))
    metrics = {AWKWARD[4]: Auc(), AWKWARD[1]: AveragePrecision()}
    return results_of(cells, metrics, AWKWARD, suite=AWKWARD[0], analyses=AWKWARD)


def crowded(datasets=5):
    """Twenty methods, some with long labels."""
    labels = [f"method-{index}" for index in range(17)]
    labels += ["a-method-with-a-very-long-label-rank20-and-more", "WWWWMMMM-WIDE-NAME", "degree"]
    return results_of(
        [
            cell(label, (index + dataset * index % 4) / 10, f"set{dataset}", seed=index, **flags)
            for dataset in range(datasets)
            for index, label in enumerate(labels)
            for flags in [{"development": index == 3, "external": index in (3, 17)}]
        ]
    )


def trained(plain, seeds=1):
    """`plain` as a network that stopped at epoch 6, and was fitted with several seeds."""
    rows = [
        {"epoch": epoch, "loss": 1 / epoch, "validation_auc": 0.9 - (epoch - 6) ** 2 / 400}
        for epoch in range(1, 13)
    ]
    rows[5]["chosen"] = 1
    records = {
        split: replace(
            record,
            history=[(n, row | {"loss": row["loss"] + fold / 20}) for n, row in enumerate(rows)],
        )
        for fold, (split, record) in enumerate(plain.records.items())
    }
    others = [
        replace(plain, records=_records(1.9, 100 + n, False, "refit")) for n in range(seeds - 1)
    ]
    return replace(plain, records=records, other_seeds=others)


@cache
def of_an_author(rivals=2):
    """The focus `mine` wins under kfold, and loses to a rival and a floor under by-paper."""
    skills = {
        "kfold": {"mine": 2.2, "mine-small": 1.0, "rival": 1.7, "degree": 0.5},
        "by-paper": {
            "mine": 0.6,
            "mine-small": 0.55,
            "rival": 2.5,
            "degree": 0.1,
            "paper-count": 1.4,
        },
    }
    cells = []
    for protocol, own in skills.items():
        own |= {f"method-{index}": 0.9 + index / 25 for index in range(rivals)}
        cells += [cell(m, own[m], protocol=protocol, seed=n) for n, m in enumerate(own)]
    cells[0] = trained(cells[0], seeds=2)
    cells += [
        cell("partial", 1.8, seed=50),
        cell("partial", 0, protocol="by-paper", status="skipped", reason="too slow"),
        cell("cheat", 0.4, seed=51),
        cell("cheat", 3, similarity="published", seed=51),
        cell("degree", 0.5, similarity="published", seed=3),
    ]
    metrics = {name: METRICS[name] for name in ("auc", "ap")}
    diseases = [*(f"Common {index}" for index in range(28)), "Alzheimer Disease"]
    changed = {"mine": {"name": "net", "width": 64}, "mine-small": {"name": "net", "width": 8}}
    return results_of(cells, metrics, diseases, changed, focus="mine", variants=["mine-small"])
