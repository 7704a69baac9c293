from collections.abc import Sequence
from itertools import pairwise

import torch
from scipy.sparse import eye_array
from torch import Tensor, nn

from mdbench import Floats, Training
from mdbench.networks import Network, Sparse, constant, glorot, product
from mdbench_plugins.numerics.graph_layers import Joint, bipartite, similarity_of
from mdbench_plugins.numerics.linear_algebra import non_negative

SLOPE = 0.2


class MkgatNetwork(Network):
    def __init__(
        self,
        train: Training,
        *,
        widths: Sequence[int],
        gamma: float,
        penalties: tuple[float, float],
        exact_solves: bool,
        random_start: bool,
        zero_fill: bool,
    ) -> None:
        super().__init__(train)
        self.sizes, self.solve_scale = list(train.shape), 4 if exact_solves else 1
        nodes, (rows, columns) = sum(train.shape), train.shape
        mirnas = non_negative(similarity_of(train, "mirna", zero_fill))
        diseases = non_negative(similarity_of(train, "disease", zero_fill))
        self.features = Joint(mirnas, train.known, diseases)
        self.graph = Sparse(bipartite(train.known) + eye_array(nodes))
        self.weights = nn.ParameterList(glorot(*ends) for ends in pairwise([nodes, *widths]))
        self.layers = nn.ModuleList(_Attention(width) for width in widths)
        start = torch.randn if random_start else torch.zeros
        self.mirnas = _Side(mirnas, start(rows, columns), len(widths), gamma, penalties[0])
        self.diseases = _Side(diseases, start(columns, rows), len(widths), gamma, penalties[1])

    def scores(self) -> Tensor:
        (mirna_kernel, _), (disease_kernel, _) = self.forward()
        by_mirna = mirna_kernel @ self.mirnas.coefficients
        return (by_mirna + (disease_kernel @ self.diseases.coefficients).T) / 2

    def forward(self) -> list[tuple[Tensor, Tensor]]:
        """J and L, for miRNAs and for diseases."""
        outputs = [self.layers[0](self.graph, self.features.times(self.weights[0]))]
        for weights, layer in zip(self.weights[1:], self.layers[1:], strict=True):
            outputs.append(layer(self.graph, product(outputs[-1], weights)))
        mirnas, diseases = zip(
            *(each.split_with_sizes(self.sizes) for each in outputs), strict=True
        )
        return [self.mirnas(mirnas), self.diseases(diseases)]

    def loss(self) -> Tensor:
        """The loss with the present Um and Ud, which are then replaced by their solves."""
        mirnas, diseases = self.mirnas, self.diseases
        (mirna_kernel, mirna_laplacian), (disease_kernel, disease_laplacian) = self.forward()
        by_disease = (disease_kernel @ diseases.coefficients).T
        errors = self.known - (mirna_kernel @ mirnas.coefficients + by_disease) / 2
        penalty = mirnas.roughness(mirna_laplacian) + diseases.roughness(disease_laplacian)
        with torch.no_grad():
            left = 2 * self.known - by_disease
            mirnas.solve(mirna_kernel, self.solve_scale * mirna_laplacian, left)
            left = 2 * self.known - mirna_kernel @ mirnas.coefficients
            diseases.solve(disease_kernel, self.solve_scale * disease_laplacian, left.T)
        return errors.square().sum() + penalty


class _Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.of_neighbour, self.of_self = glorot(width, 1), glorot(width, 1)
        self.bias = nn.Parameter(torch.zeros(width))

    def forward(self, graph: Sparse, mixed: Tensor) -> Tensor:
        logits = (mixed @ self.of_neighbour)[graph.columns] + (mixed @ self.of_self)[graph.rows]
        shares = graph.softmax(nn.functional.leaky_relu(logits.squeeze(1), SLOPE))
        return (graph.times(mixed, shares) + self.bias).relu()


class _Side(nn.Module):
    """One side's kernels and its U. From R on, it is float64."""

    def __init__(
        self, similarity: Floats, start: Tensor, layers: int, gamma: float, penalty: float
    ) -> None:
        super().__init__()
        self.similarity, self.gamma, self.penalty = constant(similarity), gamma, penalty
        self.coefficients: Tensor = nn.Buffer(start.double())
        self.shares = nn.Parameter(torch.ones(layers + 1, dtype=torch.float64))

    def forward(self, embeddings: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        kernels = [*(_kernel(each, self.gamma) for each in embeddings), self.similarity]
        combined = torch.tensordot(self.shares, torch.stack(kernels).double(), dims=1)
        sizes = combined.abs()
        sizes = torch.where(sizes > 0, sizes, sizes.where(sizes > 0, torch.inf).min())
        scale = combined.sum(dim=1).rsqrt()
        laplacian = torch.diag(torch.ones_like(scale)) - scale[:, None] * combined * scale
        return sizes / sizes.diagonal(), laplacian

    def roughness(self, laplacian: Tensor) -> Tensor:
        """l tr(U' L U)."""
        return self.penalty * (laplacian * (self.coefficients @ self.coefficients.T)).sum()

    def solve(self, kernel: Tensor, laplacian: Tensor, target: Tensor) -> None:
        system = kernel @ kernel + self.penalty * laplacian
        self.coefficients = torch.linalg.solve(system, kernel @ target)


def _kernel(embeddings: Tensor, gamma: float) -> Tensor:
    shifted = embeddings - embeddings.amin(dim=1, keepdim=True)
    scaled = _over(shifted, shifted.amax(dim=1, keepdim=True))
    lengths = scaled.square().sum(dim=1)
    distances = lengths[:, None] + lengths - 2 * product(scaled, scaled.T)
    return torch.exp(-gamma * _over(distances, lengths.mean()))


def _over(numerator: Tensor, denominator: Tensor) -> Tensor:
    """Division in which 0 / 0 is 0."""
    return numerator / denominator.where(denominator > 0, 1)
