"""The similarities as plain loops over their definitions: test oracles, and baselines for speed.

Each returns a matrix with NaN where the similarity is undefined, for the default parameters.
"""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mdbench import Axis, Floats, Training


def pairwise(items: Sequence[Any], compare: Callable[[Any, Any], float]) -> Floats:
    """`compare` for every two items that are not empty."""
    return np.array([[compare(a, b) if a and b else math.nan for b in items] for a in items])


def split(texts: Sequence[str]) -> list[set[str]]:
    return [set(text.split(";")) - {""} for text in texts]


def mesh(train: Training, axis: Axis, model: int = 1, decay: float = 0.5) -> Floats:
    names = dict(train.side["mesh-terms"].tolist()) if "mesh-terms" in train.side else {}
    graphs = []
    for numbers in split(train.side["mesh"].tolist()):
        graph: dict[str, float] = {}
        for number in numbers:
            contribution = 1.0
            while number:
                term = names.get(number, number)
                graph[term] = max(graph.get(term, 0.0), contribution)
                number, contribution = number.rpartition(".")[0], contribution * decay
        graphs.append(graph)
    if model == 2:
        holders, total = Counter(t for graph in graphs for t in graph), sum(map(bool, graphs))
        graphs = [{t: -math.log(holders[t] / total) for t in graph} for graph in graphs]

    def compare(a: dict[str, float], b: dict[str, float]) -> float:
        if a is b:
            return 1.0
        whole = sum(a.values()) + sum(b.values())
        return sum(a[term] + b[term] for term in a if term in b) / whole if whole else 0.0

    return pairwise(graphs, compare)


def edit_distance(a: str, b: str) -> int:
    above = list(range(len(b) + 1))
    for i, letter in enumerate(a, 1):
        row = [i]
        for j, other in enumerate(b, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (letter != other)))
        above = row
    return above[-1]


def sequence(train: Training, axis: Axis) -> Floats:
    def closest(own: set[str], other: set[str]) -> float:
        return max(1 - edit_distance(a, b) / max(len(a), len(b)) for a in own for b in other)

    return pairwise(split(train.side["sequence"].tolist()), closest)


def family(train: Training, axis: Axis) -> Floats:
    return pairwise(train.side["family"].tolist(), lambda a, b: float(a == b))


def cluster(train: Training, axis: Axis) -> Floats:
    return pairwise(train.side["cluster"].tolist(), lambda a, b: float(a == b))


def jaccard_index(a: set[Any], b: set[Any]) -> float:
    return len(a & b) / len(a | b)


def targets(train: Training, axis: Axis) -> Floats:
    return pairwise(split(train.side["targets"].tolist()), jaccard_index)


def expression(train: Training, axis: Axis) -> Floats:
    rows = train.side["expression"].tolist()
    usable: list[list[float]] = [
        row if len(set(row)) > 1 and not math.isnan(sum(row)) else [] for row in rows
    ]
    return pairwise(usable, lambda a, b: abs(statistics.correlation(a, b)))


def partners(train: Training, axis: Axis) -> list[set[int]]:
    return [set(np.flatnonzero(profile).tolist()) for profile in train.profiles(axis)]


def cosine(train: Training, axis: Axis) -> Floats:
    return pairwise(partners(train, axis), lambda a, b: len(a & b) / math.sqrt(len(a) * len(b)))


def jaccard(train: Training, axis: Axis) -> Floats:
    return pairwise(partners(train, axis), jaccard_index)


def literal_kernel(profiles: Any) -> Floats:
    rows, bandwidth = profiles.astype(float), profiles.sum() / len(profiles)
    return np.array([[math.exp(-np.sum((a - b) ** 2) / bandwidth) for b in rows] for a in rows])


def literal_best_match(profiles: Any, semantic: Floats) -> Floats:
    semantic = np.nan_to_num(semantic)

    def average(a: Any, b: Any) -> float:
        if not (len(a) and len(b)):
            return 0.0
        block = semantic[np.ix_(a, b)]
        return float(block.max(axis=1).sum() + block.max(axis=0).sum()) / (len(a) + len(b))

    linked = [np.flatnonzero(row) for row in profiles]
    similarity = np.array([[average(a, b) for b in linked] for a in linked])
    np.fill_diagonal(similarity, 1)
    return similarity


LITERAL: dict[str, Callable[[Training, Axis], Floats]] = {
    "gip": lambda train, axis: literal_kernel(train.profiles(axis)),
    "functional": lambda train, _: literal_best_match(train.known, train.side["semantic"]),
    "mesh": mesh,
    "sequence": sequence,
    "family": family,
    "cluster": cluster,
    "targets": targets,
    "expression": expression,
    "cosine": cosine,
    "jaccard": jaccard,
}
