import numpy as np

from mdbench import Axis, Part, Similarity, Training
from mdbench_plugins.numerics.kernels import best_match_average


class Functional(Similarity):
    """Functional similarity of miRNAs: the best-match average over their training diseases.

    Each disease of one miRNA is matched with the semantically closest disease of the other, and
    the matches are averaged. It is defined where both miRNAs have a training pair.
    """

    name = "functional"
    title = "Functional similarity"
    axes = ("mirna",)
    needs = ("semantic",)
    citation = """@article{wang2010misim,
  author = {Wang, Dong and Wang, Juan and Lu, Ming and Song, Fei and Cui, Qinghua},
  title = {Inferring the human {microRNA} functional similarity and functional network
           based on {microRNA}-associated diseases},
  journal = {Bioinformatics}, volume = {26}, pages = {1644--1650}, year = {2010}
}"""

    supplied: bool = False
    """Prefer the dataset's own matrix. Only a leaking recipe gets one that derives from pairs."""

    def methods_phrase(self) -> str:
        return ("the dataset's own " if self.supplied else "") + "functional similarity"

    def inputs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        wants = ("functional",) if self.supplied else ()
        return self.needs, wants

    def compute(self, train: Training, axis: Axis) -> Part:
        if "functional" in train.side:
            return Part.of(train.side["functional"])
        values = best_match_average(train.known, train.side["semantic"])
        studied = train.known.any(axis=1)
        np.fill_diagonal(values, studied)
        return Part(values, np.outer(studied, studied))
