"""AGAEMD: a graph auto-encoder with node-level attention."""

from typing import Literal

import numpy as np
from pydantic import Field

from mdbench import Training, networks


class Agaemd(networks.NetworkModel):
    """Attention over the graph of three quarters of the pairs, trained to predict the rest.

    The features are [Sm, M; M', Sd], where M holds the graph's pairs, and Sm is the best-match
    average over M. The outputs of all layers are joined into E, and the logits Em Ed' are fitted
    by cross-entropy. For scoring, the inputs are rebuilt from all training pairs. The defaults are
    those of the authors' program.
    """

    name = "agaemd"
    title = "AGAEMD"
    needs = ("semantic",)
    new_disease = True
    probabilities = True
    citation = """@article{zhang2023agaemd,
  author = {Zhang and Fang and Sun and Xie and Lin and Gu},
  title = {Predicting {miRNA}-disease associations via node-level attention graph auto-encoder},
  journal = {IEEE/ACM Transactions on Computational Biology and Bioinformatics}, volume = {20},
  pages = {1308--1318}, year = {2023}, doi = {10.1109/TCBB.2022.3170843}
}"""

    epochs: int = Field(5000, ge=1)
    """The most steps."""
    plateau: int = Field(101, ge=1)
    """Training ends after so many epochs with no new least training loss."""
    learning_rate: float = Field(0.0001, gt=0)
    """Adam's step."""
    weight_decay: float = Field(0.01, ge=0)
    """Added to Adam's gradient."""
    patience: int = Field(300, ge=1)
    """Early stopping looks no further after so many epochs with no better validation AUC."""
    layers: int = Field(4, ge=1)
    """Of attention."""
    heads: int = Field(6, ge=1)
    """In each layer. Their outputs are averaged."""
    width: int = Field(200, ge=1)
    """Of each head."""
    dropout: float = Field(0.6, ge=0, lt=1)
    """The share dropped of each layer's input, of the attention and of E."""
    supervision: float = Field(0.25, gt=0, lt=1)
    """The share of the training pairs that are targets, and not in the graph."""
    disease_similarity: Literal["semantic", "recipe"] = "semantic"
    """Sd: the dataset's semantic matrix, or the recipe's before its gaps are filled."""

    def inputs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return (self.needs if self.disease_similarity == "semantic" else ("similarities",)), ()

    def network(self, train: Training) -> networks.Network:
        from mdbench_plugins.models.agaemd.network import AgaemdNetwork

        if self.disease_similarity == "semantic":
            semantic = np.nan_to_num(train.side["semantic"])
        else:
            semantic = train.similarities("disease").primary
        return AgaemdNetwork(
            train,
            semantic,
            layers=self.layers,
            heads=self.heads,
            width=self.width,
            rate=self.dropout,
            supervision=self.supervision,
            plateau=self.plateau,
        )
