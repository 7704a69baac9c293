"""MINIMDA: mixed neighbourhoods in multimodal networks."""

from pydantic import Field

from mdbench import Training, networks


class Minimda(networks.NetworkModel):
    """Mixes near and far neighbours in three graphs, and classifies pairs of embeddings.

    The graphs are each side's nearest neighbours, and the training pairs. A layer is
    relu(batchnorm(sum over k of N^k X W)). Two dense layers turn a pair's four embeddings into a
    logit. The defaults are those of the authors' program, with its three faults: as it stands, it
    can learn only how popular each miRNA and each disease is.
    """

    name = "minimda"
    title = "MINIMDA"
    new_disease = True
    new_mirna = True
    probabilities = True
    citation = """@article{lou2022minimda,
  author = {Lou and others},
  title = {Predicting {miRNA}-disease associations via learning multimodal networks and fusing mixed
    neighborhood information},
  journal = {Briefings in Bioinformatics}, volume = {23}, pages = {bbac159}, year = {2022},
  doi = {10.1093/bib/bbac159}
}"""

    epochs: int = Field(300, ge=1)
    """Steps on the whole graph."""
    weight_decay: float = Field(0.001, ge=0)
    """AdamW's."""
    width: int = Field(64, ge=1)
    """Of every layer."""
    neighbours: int = Field(21, ge=1)
    """In the similarity graphs. The authors' setting says 20, and their program takes 21."""
    order: int = Field(4, ge=0)
    """The highest power of N."""
    train_graph_layers: bool = False
    """The authors' optimiser is never given the graph layers' W. True is the repair."""
    separate_orders: bool = False
    """The authors' first W serves every power of N. True, one for each, is the repair."""
    decoder_relu: bool = False
    """With no activation between the last two layers, every disease gets the same ranking of
    miRNAs. True is the repair."""

    def network(self, train: Training) -> networks.Network:
        from mdbench_plugins.models.minimda.network import Layers, MinimdaNetwork

        layers = Layers(self.width, self.order, self.train_graph_layers, self.separate_orders)
        return MinimdaNetwork(
            train, layers, neighbours=self.neighbours, decoder_relu=self.decoder_relu
        )
