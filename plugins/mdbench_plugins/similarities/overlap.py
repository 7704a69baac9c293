"""Similarities that count what two sets have in common."""

import numpy as np

from mdbench import Axis, Floats, Mask, Part, Similarity, Training
from mdbench_plugins.numerics.linear_algebra import sparse


class Cosine(Similarity):
    """The cosine of two training profiles, where both have a pair."""

    name = "cosine"
    title = "Cosine similarity"

    def methods_phrase(self) -> str:
        return "the cosine of association profiles"

    def compute(self, train: Training, axis: Axis) -> Part:
        shared, sizes, defined = _overlaps(train.profiles(axis))
        lengths = np.outer(sizes, sizes)
        return Part(np.divide(shared, np.sqrt(lengths, out=lengths), out=lengths), defined)


class Jaccard(Similarity):
    """The Jaccard index of two training profiles, where both have a pair."""

    name = "jaccard"
    title = "Jaccard similarity"

    def methods_phrase(self) -> str:
        return "the Jaccard index of association profiles"

    def compute(self, train: Training, axis: Axis) -> Part:
        return _jaccard(train.profiles(axis))


class Targets(Similarity):
    """The Jaccard index of two miRNAs' target genes, where both have a known target."""

    name = "targets"
    title = "Shared targets"
    axes = ("mirna",)
    needs = ("targets",)
    uses_pairs = False

    def methods_phrase(self) -> str:
        return "shared target genes"

    def compute(self, train: Training, axis: Axis) -> Part:
        genes: dict[str, int] = {}
        columns = [
            [genes.setdefault(gene, len(genes)) for gene in listed.split(";") if gene]
            for listed in train.side["targets"].tolist()
        ]
        # The spare column keeps the matrix from being empty where no miRNA has a target.
        targeted = np.zeros((len(columns), len(genes) + 1), dtype=bool)
        for row, targets in zip(targeted, columns, strict=True):
            row[targets] = True
        return _jaccard(targeted)


def _jaccard(sets: Mask) -> Part:
    shared, sizes, defined = _overlaps(sets)
    union = np.add.outer(sizes, sizes)
    union -= shared
    return Part(np.divide(shared, union, out=union), defined)


def _overlaps(sets: Mask) -> tuple[Floats, Floats, Mask]:
    """What every two rows share, their sizes (1 if empty), and where neither is empty."""
    # Counts are whole numbers, so float32 is exact.
    shared: Floats = sparse(sets, np.float32) @ np.ascontiguousarray(sets.T, dtype=np.float32)
    sizes = shared.diagonal().astype(np.float64)
    filled = sizes > 0
    return shared, np.maximum(sizes, 1), filled[:, None] & filled
