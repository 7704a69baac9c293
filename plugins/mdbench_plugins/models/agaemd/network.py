import math
from collections.abc import Sequence
from functools import reduce

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import elu

from mdbench import Floats, Mask, Training, mask_of
from mdbench.networks import Network, Samples, dropout, glorot, product
from mdbench_plugins.models.agaemd.attention import Neighbours
from mdbench_plugins.numerics.graph_layers import Joint
from mdbench_plugins.numerics.kernels import best_match_average


class AgaemdNetwork(Network):
    def __init__(
        self,
        train: Training,
        semantic: Floats,
        *,
        layers: int,
        heads: int,
        width: int,
        rate: float,
        supervision: float,
        plateau: int,
    ) -> None:
        super().__init__(train)
        self.rate, self.plateau, self.sizes = rate, plateau, list(train.shape)
        shuffled = train.rng().permutation(train.pairs)
        targets, messages = np.split(shuffled, [math.ceil(supervision * len(shuffled))])
        self.samples = Samples(train, targets)
        self.for_training = _Inputs(mask_of(messages, train.shape), semantic)
        self.for_scoring = _Inputs(train.known, semantic)
        nodes = sum(train.shape)
        self.projection, self.projection_bias = glorot(nodes, width), _bias(nodes, width)
        inputs = [nodes, *[width] * (layers - 1)]
        self.weights = nn.ParameterList(glorot(size, heads * width) for size in inputs)
        self.biases = nn.ParameterList(_bias(size, heads * width) for size in inputs)
        self.attentions = nn.ParameterList(glorot(heads, width) for _ in inputs)

    def forward(self) -> Tensor:
        inputs = self.for_training if self.training else self.for_scoring
        outputs = [inputs.features.times(self.projection) + self.projection_bias]
        for weights, bias, attention in zip(
            self.weights, self.biases, self.attentions, strict=True
        ):
            if len(outputs) == 1:
                mixed = inputs.features.dropped(self.rate)(weights)
            else:
                mixed = product(dropout(outputs[-1], self.rate, self.training), weights)
            count = len(attention)
            heads = zip(mixed.chunk(count, dim=1), bias.chunk(count), attention, strict=True)
            each = (elu(inputs.neighbours(z + c, a, self.rate)) for z, c, a in heads)
            outputs.append(reduce(torch.add, each) / count)
        nodes = dropout(torch.cat(outputs, dim=1), self.rate, self.training)
        mirnas, diseases = nodes.split_with_sizes(self.sizes)
        return product(mirnas, diseases.T)

    def loss(self) -> Tensor:
        return self.samples.cross_entropy(self.samples.of(self()))

    def has_converged(self, losses: Sequence[float]) -> bool:
        return len(losses) - 1 - int(np.argmin(losses)) >= self.plateau


class _Inputs(nn.Module):
    def __init__(self, links: Mask, semantic: Floats) -> None:
        super().__init__()
        diseases = np.array(semantic, dtype=np.float64)
        np.fill_diagonal(diseases, 1)
        linked = links.any(axis=1)
        mirnas = best_match_average(links, diseases) * np.outer(linked, linked)
        np.fill_diagonal(mirnas, 0)
        np.fill_diagonal(diseases, 0)
        self.features = Joint(mirnas, links, diseases)
        self.neighbours = Neighbours(links)


def _bias(inputs: int, outputs: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(outputs).uniform_(-(inputs**-0.5), inputs**-0.5))
