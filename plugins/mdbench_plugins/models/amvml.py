"""AMVML: adaptive multi-view multi-label learning."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field

from mdbench import Axis, Floats, Mask, Model, Training
from mdbench_plugins.numerics.linear_algebra import NEGLIGIBLE, ratio, row_blocks, single, sparse

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PROPAGATION_ERROR = 1e-12


class Amvml(Model):
    """Learns one graph a side from several similarities, and propagates the associations on both.

    Each part of the recipe is a view. A graph Z stays near the weighted views while joining
    entities whose scores agree; the scores solve (I + 2 alpha Lm) F + 2 beta F Ld = A; and a view
    is weighted by its nearness to Z. Unknown pairs score 1e-4 or far less, so do not round them.
    """

    name = "amvml"
    title = "AMVML"
    new_disease = True
    new_mirna = True
    deterministic = True
    search_space = {"alpha,beta": [1e-4, 1e-2, 0.1]}
    citation = """@article{liang2019amvml,
  author = {Liang, Cheng and Yu, Shengpeng and Luo, Jiawei},
  title = {Adaptive multi-view multi-label learning for identifying disease-associated candidate
    {miRNAs}},
  journal = {PLoS Computational Biology}, volume = {15}, number = {4}, pages = {e1006931},
  year = {2019}
}"""

    alpha: float = Field(1e-4, gt=0, le=10)
    """The weight of smoothness over the miRNA graph, from the authors' program."""
    beta: float = Field(1e-4, gt=0, le=10)
    """The weight of smoothness over the disease graph, from the authors' program."""
    rounds: int = Field(15, ge=1)
    """The most updates of the views' weights."""
    tolerance: float = Field(1e-4, ge=0)
    """It stops once no weight moves by this share, since each round depends on them alone."""
    sweeps: int = Field(2, ge=1)
    """Updates of the graphs and the scores in each round. The authors allow up to 50."""

    def score(self, train: Training) -> Floats:
        mirnas, diseases = _Views(train, "mirna", self.alpha), _Views(train, "disease", self.beta)
        for _ in range(self.rounds):
            scores = train.associations
            for _ in range(self.sweeps):
                mirna_graph, disease_graph = mirnas.graph(scores), diseases.graph(scores.T)
                scores = self._propagate(train.associations, mirna_graph, disease_graph)
            mirna_change = mirnas.reweigh(mirna_graph)
            disease_change = diseases.reweigh(disease_graph)
            if max(mirna_change, disease_change) < self.tolerance:
                break
        return scores

    def _propagate(
        self, associations: Floats, mirna_graph: csr_array[Any], disease_graph: csr_array[Any]
    ) -> Floats:
        """Iterate F <- (A + 2 alpha Nm F + 2 beta F Nd) / (1 + 2 alpha + 2 beta)."""
        total = 1 + 2 * self.alpha + 2 * self.beta
        over_mirnas = 2 * self.alpha / total * _normalised(mirna_graph)
        over_diseases = 2 * self.beta / total * _normalised(disease_graph)
        scores, source = associations, associations / total
        contraction = 1 - 1 / total  # Each step leaves at most this share of the error.
        for _ in range(math.ceil(math.log(_PROPAGATION_ERROR, contraction))):
            scores = source + over_mirnas @ scores + scores @ over_diseases
        return scores

    def memory(self, mirnas: int, diseases: int) -> int:
        return 48 * mirnas * diseases + 24 * (mirnas**2 + diseases**2)


class _Views:
    """One side's similarities, with their weights."""

    def __init__(self, train: Training, axis: Axis, smoothness: float) -> None:
        self.views = np.stack([single(p.values) for p in train.similarities(axis).parts.values()])
        for view in self.views:
            np.fill_diagonal(view, 0)
        self.weights = np.full(len(self.views), 1 / len(self.views))
        self.smoothness = smoothness

    def graph(self, scores: Floats) -> csr_array[Any]:
        """Row i projects (sum c View[i] - alpha/2 |F[i] - F|^2) / sum c onto the simplex."""
        total = float(self.weights.sum())
        shares = (self.weights / total).astype(np.float32)
        profiles = single(scores)
        graph = profiles @ profiles.T  # Each block of its rows is overwritten once it is read.
        half_squares = graph.diagonal() / 2
        for rows in row_blocks(graph):
            blend = np.einsum("v,vik->ik", shares, self.views[:, rows])
            # |F[i]|^2 is left out: adding a constant to a row does not move its projection.
            affinity = blend + self.smoothness / total * (graph[rows] - half_squares)
            graph[rows] = _onto_simplex(affinity, blend > 0)
        half = sparse(graph) / 2
        return (half + half.T).tocsr()

    def reweigh(self, graph: csr_array[Any]) -> float:
        """Set c = 1 / (2 |Z - View|), and return the largest relative change."""
        dense = graph.astype(np.float32).toarray()
        distances = np.array([float(np.linalg.norm(view - dense)) for view in self.views])
        before, self.weights = self.weights, 1 / (2 * np.maximum(distances, NEGLIGIBLE))
        return float(np.abs(self.weights / before - 1).max())


def _onto_simplex(rows: Floats, allowed: Mask) -> Floats:
    """The nearest non-negative rows that sum to 1 over `allowed`. Rows with no such entry are 0."""
    rows = np.where(allowed, rows, rows.min() - 1)
    rows -= rows.max(axis=1, keepdims=True)
    sums = np.cumsum(np.sort(rows, axis=1)[:, ::-1], axis=1)
    counts = np.arange(1, rows.shape[1] + 1, dtype=rows.dtype)
    threshold = ((sums - 1) / counts).max(axis=1, keepdims=True)
    return np.asarray(np.maximum(rows - threshold, 0) * allowed)


def _normalised(graph: csr_array[Any]) -> csr_array[Any]:
    """N = D^-1/2 Z D^-1/2"""
    scale = ratio(1, np.sqrt(graph.sum(axis=1)))
    scaled: csr_array[Any] = graph.multiply(scale[:, None]).multiply(scale).tocsr()
    return scaled
