from statistics import fmean

import numpy as np
import torch
from torch import Tensor, nn

from mdbench import Training, mask_of
from mdbench.networks import Network, Samples, Sparse, constant, dropout, glorot, product
from mdbench_plugins.numerics.graph_layers import bipartite, similarity_of

STEPS = 10
SLOPE = 0.2
GAIN = (2 * 2**0.5 / 6) ** 0.5
"""Weights start on +-sqrt(2 sqrt(2) / (inputs + outputs))."""


class GaemdaNetwork(Network):
    def __init__(
        self, train: Training, *, width: int, rate: float, negative_edges: bool, zero_fill: bool
    ) -> None:
        super().__init__(train)
        self.samples, self.rate, self.sizes = Samples(train), rate, list(train.shape)
        edges = mask_of(self.samples.pairs, train.shape) if negative_edges else train.known
        graph = bipartite(edges)
        self.mean_of_neighbours = Sparse(graph / np.maximum(graph.sum(axis=1), 1)[:, None])
        self.mirna_features = constant(similarity_of(train, "mirna", zero_fill))
        self.disease_features = constant(similarity_of(train, "disease", zero_fill))
        self.embeddings = nn.ParameterList(glorot(size, width, GAIN) for size in train.shape)
        self.layers = nn.ModuleList(_Layer(width) for _ in range(2))
        self.decoder = glorot(width, width, GAIN)

    def forward(self) -> tuple[Tensor, Tensor]:
        """The logits from miRNAs to diseases, and back. Both are miRNAs x diseases."""
        features = self.mirna_features, self.disease_features
        nodes = self._dropped(
            torch.cat(list(map(product, features, self.embeddings, strict=False)))
        )
        for layer in self.layers:
            joined = torch.cat([nodes, self.mean_of_neighbours.times(nodes)], dim=1)
            nodes = self._dropped(layer(joined.split_with_sizes(self.sizes)))
        mirnas, diseases = nodes.split_with_sizes(self.sizes)
        outward = product(mirnas, product(diseases, self.decoder.T).T)
        inward = product(mirnas, product(diseases, self.decoder).T)
        return outward, inward

    def loss(self) -> Tensor:
        outward, inward = (self.samples.cross_entropy(self.samples.of(each)) for each in self())
        return (outward + inward) / 2

    def scores(self) -> Tensor:
        outward, inward = self.forward()
        return (outward.double().sigmoid() + inward.double().sigmoid()) / 2

    def epoch(self, optimiser: torch.optim.Optimizer, number: int) -> float:
        step = super().epoch
        return fmean(step(optimiser, number) for _ in range(STEPS))

    def _dropped(self, nodes: Tensor) -> Tensor:
        return dropout(nodes, self.rate, self.training)


class _Layer(nn.Module):
    """A dense layer with weights of its own for miRNAs and for diseases."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weights = nn.ParameterList(glorot(2 * width, width, GAIN) for _ in range(2))
        self.biases = nn.ParameterList(torch.zeros(width) for _ in range(2))

    def forward(self, sides: list[Tensor]) -> Tensor:
        each = zip(sides, self.weights, self.biases, strict=True)
        nodes = torch.cat([product(side, weights).add_(bias) for side, weights, bias in each])
        return nn.functional.leaky_relu_(nodes, SLOPE)
