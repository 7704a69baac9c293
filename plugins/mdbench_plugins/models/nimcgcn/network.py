from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from mdbench import Floats, Training
from mdbench.networks import Linear, Network, constant, product
from mdbench_plugins.numerics.graph_layers import Convolutions


class NimcgcnNetwork(Network):
    def __init__(
        self, train: Training, *, widths: Sequence[int], unknown_weight: float, last_relu: bool
    ) -> None:
        super().__init__(train)
        self.mirnas = _Encoder(train.mirna_similarity, widths, last_relu)
        self.diseases = _Encoder(train.disease_similarity, widths, last_relu)
        self.weights = constant(np.where(train.known, 1 - unknown_weight, unknown_weight))

    def forward(self) -> Tensor:
        return product(self.mirnas(), self.diseases().T)

    def loss(self) -> Tensor:
        errors: Tensor = self() - self.known
        return (self.weights * errors.square()).sum()

    def scores(self) -> Tensor:
        return self.forward()


class _Encoder(nn.Module):
    def __init__(self, similarity: Floats, widths: Sequence[int], last_relu: bool) -> None:
        super().__init__()
        self.noise = constant(torch.randn(len(similarity), widths[0]))
        self.convolutions = Convolutions(similarity, self.noise)
        self.dense = nn.ModuleList(Linear(*ends) for ends in pairwise(widths))
        self.last_relu = last_relu

    def forward(self) -> Tensor:
        nodes: Tensor = self.convolutions()[-1]
        for layer in self.dense[:-1]:
            nodes = layer(nodes).relu_()
        last: Tensor = self.dense[-1](nodes)
        return last.relu_() if self.last_relu else last
