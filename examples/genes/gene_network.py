"""A network over miRNAs, diseases and genes. Run it with `mdbench run` in this folder."""

import torch

from mdbench import Training, hookimpl
from mdbench.networks import Linear, Network, NetworkModel, Sparse, dropout


class ThreeKinds(Network):
    """Each node has an embedding, and adds the mean of its neighbours of each kind."""

    def __init__(self, train: Training, links: str, width: int) -> None:
        super().__init__(train)
        # Both hold only what this split may see: its pairs, and its papers' target genes.
        pairs, targets = train.associations, train.links(links)
        self.diseases_of_mirna = Sparse.averaging(pairs)
        self.mirnas_of_disease = Sparse.averaging(pairs.T)
        self.genes_of_mirna = Sparse.averaging(targets)
        self.mirnas_of_gene = Sparse.averaging(targets.T)
        sizes = (*train.shape, targets.shape[1])
        self.nodes = torch.nn.ParameterList(0.1 * torch.randn(size, width) for size in sizes)
        self.mix = Linear(3 * width, width)

    def forward(self) -> torch.Tensor:
        mirnas, diseases, genes = (dropout(each, 0.5, self.training) for each in self.nodes)
        genes = genes + self.mirnas_of_gene.times(mirnas)
        heard = [mirnas, self.diseases_of_mirna.times(diseases), self.genes_of_mirna.times(genes)]
        mirnas = self.mix(torch.cat(heard, dim=1))
        diseases = diseases + self.mirnas_of_disease.times(mirnas)
        return mirnas @ diseases.T


class GeneNetwork(NetworkModel):
    """One round of messages between miRNAs, diseases and genes."""

    name = "gene-network"

    links: str = "targets"
    """The built-in `targets`, or the name of `links` between `mirna` and a kind of your own."""
    width: int = 32
    learning_rate: float = 0.01
    epochs: int = 100

    def inputs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return (self.links,), ()

    def network(self, train: Training) -> Network:
        return ThreeKinds(train, self.links, self.width)


@hookimpl
def mdbench_models() -> list[type[NetworkModel]]:
    return [GeneNetwork]
