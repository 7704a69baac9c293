"""Similarities that ask whether two miRNAs are in one group."""

import numpy as np

from mdbench import Axis, Part, Similarity, Training


class Family(Similarity):
    """1 for two miRNAs of one miRBase family and 0 otherwise, where both have a family."""

    name = "family"
    title = "miRNA families"
    axes = ("mirna",)
    needs = ("family",)
    uses_pairs = False

    def methods_phrase(self) -> str:
        return "family membership"

    def compute(self, train: Training, axis: Axis) -> Part:
        labels = train.side[self.needs[0]]
        _, groups = np.unique(labels, return_inverse=True)
        labelled = labels != ""
        defined = labelled[:, None] & labelled
        return Part(((groups[:, None] == groups) & defined).astype(np.float64), defined)


class Cluster(Family):
    """1 for two miRNAs of one genomic cluster and 0 otherwise, where both have a position."""

    name = "cluster"
    title = "Genomic clusters"
    needs = ("cluster",)

    def methods_phrase(self) -> str:
        return "genomic cluster membership"
