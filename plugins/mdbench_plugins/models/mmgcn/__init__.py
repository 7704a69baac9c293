"""MMGCN: a multi-view, multichannel attention graph convolutional network."""

from typing import Literal

from pydantic import Field

from mdbench import Floats, Training, networks
from mdbench_plugins.numerics.kernels import gaussian_kernel
from mdbench_plugins.similarities.sequence import MatureSequence


class Mmgcn(networks.NetworkModel):
    """Graph convolutions over two similarities a side, whose outputs are weighted and merged.

    Each view has two layers over fixed noise. Four scalars weight their outputs, a linear layer
    merges them into Z, and F = Zm Zd' is fitted to A by least squares. Nothing restrains the fit,
    so held-out pairs sink as training goes on: `early_stopping` is the repair. The defaults are
    those of the authors' program, except the views, since theirs are not available.
    """

    name = "mmgcn"
    title = "MMGCN"
    new_disease = True
    citation = """@article{tang2021mmgcn,
  author = {Tang and Luo and Shen and Lai},
  title = {Multi-view multichannel attention graph convolutional network for {miRNA}-disease
    association prediction},
  journal = {Briefings in Bioinformatics}, volume = {22}, pages = {bbab174}, year = {2021}
}"""

    epochs: int = Field(650, ge=1)
    """Updates. The authors score in their 651st pass, before its update."""
    width: int = Field(256, ge=1)
    """Of the noise and of the graph layers."""
    rank: int = Field(128, ge=1)
    """Columns of Z."""
    second_views: Literal["kernels", "side-data"] = "kernels"
    """Beside the recipe's matrices: the kernels of the training pairs, or the similarity of
    sequences and the diseases' similarity before its gaps are filled."""

    def inputs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        sequences = ("sequence",) if self.second_views == "side-data" else ()
        return (*self.needs, *sequences), self.wants

    def network(self, train: Training) -> networks.Network:
        from mdbench_plugins.models.mmgcn.network import MmgcnNetwork

        mirna_view, disease_view = self._second_views(train)
        return MmgcnNetwork(
            train,
            mirna_views=[train.mirna_similarity, mirna_view],
            disease_views=[train.disease_similarity, disease_view],
            width=self.width,
            rank=self.rank,
        )

    def _second_views(self, train: Training) -> tuple[Floats, Floats]:
        if self.second_views == "kernels":
            return gaussian_kernel(train.known), gaussian_kernel(train.known.T)
        sequences = MatureSequence().compute(train, "mirna")
        return sequences.values, train.similarities("disease").primary
