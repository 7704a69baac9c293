"""What several of the graph networks share. It needs PyTorch."""

from collections.abc import Callable

import numpy as np
import torch
from scipy.sparse import block_array, csr_array
from torch import Tensor, nn

from mdbench import Array, Axis, Floats, Mask, Training
from mdbench.networks import Sparse, constant, dropout, glorot, product
from mdbench_plugins.numerics.kernels import gaussian_kernel
from mdbench_plugins.numerics.linear_algebra import non_negative, ratio


def similarity_of(train: Training, axis: Axis, zero_fill: bool) -> Floats:
    """The recipe's matrix. `zero_fill` puts the training kernel in the place of every 0."""
    similarity = train.similarities(axis).integrated
    if zero_fill:
        return np.where(similarity == 0, gaussian_kernel(train.profiles(axis)), similarity)
    return similarity


def bipartite(links: Mask | Floats) -> csr_array[np.float64]:
    """B = [0, A; A', 0], with miRNAs first."""
    block = csr_array(links, dtype=np.float64)
    return csr_array(block_array([[None, block], [block.T.tocsr(), None]]))


def inverse_roots(degrees: Array) -> Floats:
    """The diagonal of D^-1/2."""
    return ratio(1.0, np.sqrt(degrees))


class Joint(nn.Module):
    """G = [Sm, A; A', Sd], kept as two dense blocks and a sparse graph."""

    def __init__(self, mirnas: Floats, links: Mask | Floats, diseases: Floats) -> None:
        super().__init__()
        self.mirnas, self.diseases = constant(mirnas), constant(diseases)
        self.links = Sparse(bipartite(links))

    def times(self, dense: Tensor) -> Tensor:
        return self.dropped(0.0)(dense)

    def dropped(self, rate: float) -> Callable[[Tensor], Tensor]:
        """X -> dropout(G) X, with one mask for every call."""
        mirnas, diseases, links = (
            dropout(block, rate, self.training)
            for block in (self.mirnas, self.diseases, self.links.values)
        )

        def times(dense: Tensor) -> Tensor:
            top, bottom = dense.split([len(mirnas), len(diseases)])  # type: ignore[no-untyped-call]
            within_sides = torch.cat([product(mirnas, top), product(diseases, bottom)])
            return within_sides.add_(self.links.times(dense, links))

        return times


class Convolutions(nn.Module):
    """Two layers of relu(N(S) X W + c) over fixed features. It returns the output of each."""

    def __init__(self, similarity: Floats, features: Tensor) -> None:
        super().__init__()
        graph = non_negative(similarity) + np.diag(similarity.diagonal() == 0)
        scale = inverse_roots(graph.sum(axis=1))
        self.graph = constant(scale[:, None] * graph * scale)
        self.smoothed_features = constant(self.graph @ features)
        width = features.shape[1]
        self.weights = nn.ParameterList(glorot(width, width) for _ in range(2))
        self.biases = nn.ParameterList(torch.zeros(width) for _ in range(2))

    def forward(self) -> list[Tensor]:
        first = (product(self.smoothed_features, self.weights[0]) + self.biases[0]).relu_()
        second = product(product(self.graph, first), self.weights[1]) + self.biases[1]
        return [first, second.relu_()]
