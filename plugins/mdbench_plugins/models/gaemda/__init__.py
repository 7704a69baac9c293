"""GAEMDA: a graph auto-encoder."""

from pydantic import Field

from mdbench import Training, networks


class Gaemda(networks.NetworkModel):
    """A graph auto-encoder over the sampled pairs, with similarities as the nodes' features.

    Two layers join each node to the mean of its neighbours. The chance of a link from i to j is
    sigmoid(h_i Q h_j'), fitted by cross-entropy in both directions. The authors score on a graph
    that has the test pairs in it. Here it is the training graph, and a pair's score is the mean
    of its two directions. The defaults are those of the authors' program.
    """

    name = "gaemda"
    title = "GAEMDA"
    new_disease = True
    probabilities = True
    citation = """@article{li2021gaemda,
  author = {Li and Li and Nie and You and Bao},
  title = {A graph auto-encoder model for {miRNA}-disease associations prediction},
  journal = {Briefings in Bioinformatics}, volume = {22}, pages = {bbaa240}, year = {2021}
}"""

    epochs: int = Field(100, ge=1)
    """Each has ten steps."""
    weight_decay: float = Field(0.001, ge=0)
    """Added to Adam's gradient."""
    patience: int = Field(20, ge=1)
    """Early stopping looks no further after so many epochs with no better validation AUC."""
    width: int = Field(256, ge=1)
    """Of every layer."""
    dropout: float = Field(0.7, ge=0, lt=1)
    """The share dropped after each layer."""
    negative_edges: bool = True
    """The authors make the sampled negatives edges, just as known pairs. False is the repair."""
    zero_fill: bool = False
    """Overwrite a similarity's real zeros with the training kernel, as the authors' files do."""

    def network(self, train: Training) -> networks.Network:
        from mdbench_plugins.models.gaemda.network import GaemdaNetwork

        return GaemdaNetwork(
            train,
            width=self.width,
            rate=self.dropout,
            negative_edges=self.negative_edges,
            zero_fill=self.zero_fill,
        )
