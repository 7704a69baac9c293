"""What names and side data say of each miRNA and disease, whatever the known pairs are."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from mdbench import Array, Axis, Floats, Training
from mdbench_plugins.stacking.graphs import Graph, cosine, nearest, token_cosine

NEIGHBOURS = 20
_MIRNA_NAME = re.compile(r"(mir|let)-?(\d{1,6})([a-z]*)", re.IGNORECASE)


@dataclass
class Description:
    """One side's traits (a number for each entity) and neighbour graphs, keyed "group/name"."""

    traits: dict[str, Floats] = field(default_factory=dict)
    graphs: dict[str, Graph] = field(default_factory=dict)


def describe(train: Training, axis: Axis, without=()) -> Description:
    description = Description()
    sources = {"names": np.array(train.names(axis)), **train.side}
    for group, read in READERS[axis].items():
        if group in sources and group not in without:
            for name, values in read(sources[group]):
                if values.ndim == 1:
                    description.traits[f"{group}/{name}"] = values.astype(np.float32)
                else:
                    description.graphs[f"{group}/{name}"] = nearest(values, NEIGHBOURS)
    return description


def _items(texts):
    return [[item for item in str(text).split(";") if item] for text in texts]


def _pieces(text, length):
    return [text[start : start + length] for start in range(len(text) - length + 1)]


def _log_counts(lists):
    return np.log1p([len(items) for items in lists])


def _mirna_names(names):
    found = [_MIRNA_NAME.search(name) for name in names]
    numbers = np.array([int(match[2]) if match else 0 for match in found])
    yield "number", np.log1p(numbers)
    for cut in (35, 230, 400, 500, 700, 1000):
        yield f"after{cut}", np.tanh(8 * np.log((1 + numbers) / cut))
    yield "lettered", np.array([bool(match and match[3]) for match in found])
    yield "stem", token_cosine([[match[1].lower() + match[2]] if match else [] for match in found])
    gaps = np.abs(numbers[:, None] - numbers).astype(np.float32)
    yield "era", np.outer(numbers > 0, numbers > 0) / (1 + gaps / 10)


def _disease_names(names):
    words = [re.findall(r"\w+", name.lower()) for name in names]
    yield "words", _log_counts(words)
    yield (
        "tumour",
        np.array(
            [bool(re.search(r"neoplas|cancer|tumou?r|oma\b|leuka?emia", n.lower())) for n in names]
        ),
    )
    yield (
        "spelling",
        token_cosine([[p for word in each for p in _pieces(f" {word} ", 4)] for each in words])
        ** 2,
    )


def _labels(labels):
    yield "shared", token_cosine(_items(labels))


def _sequences(texts):
    matures = _items(texts)
    yield "matures", _log_counts(matures)
    yield "seed", token_cosine([[mature[1:8] for mature in each] for each in matures])
    yield (
        "pieces",
        token_cosine([[p for mature in each for p in _pieces(mature, 5)] for each in matures]) ** 2,
    )


def _targets(texts):
    genes = _items(texts)
    yield "count", _log_counts(genes)
    yield "shared", token_cosine(genes)


def _expression(levels):
    measured = ~np.isnan(levels)
    counts = np.maximum(measured.sum(axis=1), 1)
    means = np.nansum(levels, axis=1) / counts
    deviations = np.where(measured, levels - means[:, None], 0).astype(np.float32)
    yield "measured", measured.any(axis=1)
    yield "mean", means
    yield "spread", np.sqrt((deviations**2).sum(axis=1) / counts)
    yield "correlation", np.maximum(cosine(deviations), 0) ** 3


def _mesh(texts):
    trees = _items(texts)
    ancestors = [
        {
            ".".join(number.split(".")[:depth])
            for number in numbers
            for depth in range(1, number.count(".") + 2)
        }
        for numbers in trees
    ]
    yield "places", _log_counts(trees)
    yield (
        "depth",
        np.array(
            [min((number.count(".") + 1 for number in numbers), default=0) for numbers in trees]
        ),
    )
    yield "neoplasm", np.array(["C04" in each for each in ancestors])
    yield "site", np.array(["C04.588" in each for each in ancestors])
    yield "ancestors", token_cosine(ancestors) ** 2


def _similarity(values):
    yield "similar", np.fmax(values, 0) ** 2


READERS = {
    "mirna": {
        "names": _mirna_names,
        "family": _labels,
        "cluster": _labels,
        "sequence": _sequences,
        "targets": _targets,
        "expression": _expression,
        "mirna-similarity": _similarity,
    },
    "disease": {
        "names": _disease_names,
        "mesh": _mesh,
        "semantic": _similarity,
        "disease-similarity": _similarity,
    },
}
