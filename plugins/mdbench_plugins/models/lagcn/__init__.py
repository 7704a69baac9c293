"""LAGCN: a graph convolutional network with layer attention."""

from typing import Literal

from pydantic import Field

from mdbench import Training, networks


class Lagcn(networks.NetworkModel):
    """Graph convolutions over similarities and pairs together, with a weight for each layer.

    With P = N([u Sm, A; A', u Sd]) and H0 = [0, A; A', 0], three layers give
    H_l = elu(P H_(l-1) W_l), and E is their weighted sum. F = sigmoid(Em Q Ed') is fitted to all of
    A by a balanced cross-entropy. It was written for drugs, whose place miRNAs take. The defaults
    are those of the authors' program.
    """

    name = "lagcn"
    title = "LAGCN"
    citation = """@article{yu2021lagcn,
  author = {Yu and Huang and Zhao and Xiao and Zhang},
  title = {Predicting drug-disease associations through layer attention graph convolutional
    network},
  journal = {Briefings in Bioinformatics}, volume = {22}, pages = {bbaa243}, year = {2021},
  doi = {10.1093/bib/bbaa243}
}"""

    epochs: int = Field(4000, ge=1)
    """Steps on the whole graph."""
    learning_rate: float = Field(0.001, gt=0)
    """The least rate. It swings up to ten times this every 40 steps, by less and less."""
    patience: int = Field(400, ge=1)
    """Early stopping looks no further after so many epochs with no better validation AUC."""
    width: int = Field(64, ge=1)
    """Of every layer."""
    similarity_weight: float = Field(6.0, ge=0)
    """u."""
    graph_dropout: float = Field(0.6, ge=0, lt=1)
    """The share dropped of P."""
    dropout: float = Field(0.4, ge=0, lt=1)
    """The share dropped of each layer's input."""
    double_sigmoid: bool = True
    """The authors' loss takes F for a logit, and so drives it to 0 or 1. False is the repair."""
    scores: Literal["probabilities", "logits"] = "probabilities"
    """F in float32, where thousands of pairs tie at 1, or Em Q Ed', where they do not."""

    @property
    def probabilities(self) -> bool:  # type: ignore[override]
        return self.scores == "probabilities"

    def network(self, train: Training) -> networks.Network:
        from mdbench_plugins.models.lagcn.network import LagcnNetwork

        return LagcnNetwork(
            train,
            width=self.width,
            similarity_weight=self.similarity_weight,
            graph_rate=self.graph_dropout,
            rate=self.dropout,
            double_sigmoid=self.double_sigmoid,
            scores_logits=self.scores == "logits",
        )
