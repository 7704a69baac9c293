from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from mdbench import Floats, Mask, Training
from mdbench.networks import Linear, Network, Samples, Sparse, constant, glorot, product
from mdbench_plugins.numerics.graph_layers import bipartite, inverse_roots
from mdbench_plugins.numerics.neighbours import nearest


class Layers(NamedTuple):
    width: int
    order: int
    trained: bool
    separate_orders: bool


class MinimdaNetwork(Network):
    def __init__(
        self, train: Training, layers: Layers, *, neighbours: int, decoder_relu: bool
    ) -> None:
        super().__init__(train)
        self.samples, self.decoder_relu, self.sizes = Samples(train), decoder_relu, train.shape
        similarities = train.mirna_similarity, train.disease_similarity
        self.mirna_features, self.disease_features = map(constant, similarities)
        self.within_sides = nn.ModuleList(
            _Encoder(_neighbour_graph(each, neighbours), len(each), layers) for each in similarities
        )
        self.embeddings = nn.ModuleList(Linear(n, layers.width, bias=False) for n in train.shape)
        self.across_sides = _Encoder(bipartite(train.known), layers.width, layers)
        self.hidden, self.last = Linear(4 * layers.width, layers.width), nn.Linear(layers.width, 1)

    def forward(self) -> Tensor:
        mirnas, diseases = self._halves()
        return torch.stack([self._logits(mirna + diseases) for mirna in mirnas])

    def loss(self) -> Tensor:
        mirnas, diseases = self._halves()
        hidden = mirnas.index_select(0, self.samples.mirnas)
        hidden = hidden + diseases.index_select(0, self.samples.diseases)
        return self.samples.cross_entropy(self._logits(hidden))

    def optimiser(self, learning_rate: float, weight_decay: float) -> torch.optim.Optimizer:
        return torch.optim.AdamW(
            self.parameters(), learning_rate, weight_decay=weight_decay, fused=True
        )

    def _halves(self) -> tuple[Tensor, Tensor]:
        """What each miRNA and each disease adds to the hidden layer of a pair."""
        features = self.mirna_features, self.disease_features
        embedded = [embed(each) for embed, each in zip(self.embeddings, features, strict=True)]
        across = self.across_sides(torch.cat(embedded)).split_with_sizes(self.sizes)
        weights = self.hidden.weight.T.chunk(2)
        mirnas, diseases = (
            torch.cat([self.within_sides[side](features[side]), across[side]], 1) @ weights[side]
            for side in (0, 1)
        )
        return mirnas + self.hidden.bias, diseases

    def _logits(self, hidden: Tensor) -> Tensor:
        return self.last.forward(hidden.relu() if self.decoder_relu else hidden).squeeze(-1)


class _Encoder(nn.Module):
    def __init__(self, links: Any, inputs: int, layers: Layers) -> None:
        super().__init__()
        graph = csr_array(links, dtype=np.float64)
        scale = inverse_roots(graph.sum(axis=1))
        self.graph, self.order = Sparse(graph * scale[:, None] * scale), layers.order
        count = layers.order + 1 if layers.separate_orders else 1
        self.weights = nn.ParameterList(
            torch.stack([glorot(size, layers.width) for _ in range(count)])
            for size in (inputs, layers.width)
        ).requires_grad_(layers.trained)
        self.norms = nn.ModuleList(nn.BatchNorm1d(layers.width) for _ in range(2))

    def forward(self, nodes: Tensor) -> Tensor:
        for weights, norm in zip(self.weights, self.norms, strict=True):
            terms = [product(nodes, each) for each in weights]
            # Horner's rule, from the highest power down. A lone term serves every power.
            mixed = terms[-1]
            for power in reversed(range(self.order)):
                mixed = self.graph.times(mixed) + terms[power % len(terms)]
            nodes = norm(mixed).relu()
        return nodes


def _neighbour_graph(similarity: Floats, count: int) -> Mask:
    columns, weights = nearest(similarity - np.eye(len(similarity)), count, skip_self=False)
    chosen = np.zeros(similarity.shape, dtype=bool)
    np.put_along_axis(chosen, columns, weights != 0, axis=1)
    return chosen | chosen.T | np.eye(len(chosen), dtype=bool)
