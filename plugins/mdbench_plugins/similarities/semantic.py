"""Semantic similarity of diseases: supplied with the dataset, or built from MeSH."""

from typing import Literal

from pydantic import Field

from mdbench import Axis, Part, Similarity, Training
from mdbench_plugins.numerics.mesh_trees import semantic_similarity
from mdbench_plugins.similarities.functional import Functional


class Semantic(Similarity):
    """The semantic similarity of diseases that the dataset supplies."""

    name = "semantic"
    title = "Semantic similarity"
    axes = ("disease",)
    needs = ("semantic",)
    uses_pairs = False

    def methods_phrase(self) -> str:
        return "semantic similarity"

    def compute(self, train: Training, axis: Axis) -> Part:
        return Part.of(train.side["semantic"])


class Mesh(Similarity):
    """Semantic similarity of diseases, built from their MeSH tree numbers.

    Each term t of a disease d and its ancestors contributes D_d(t). The similarity is the sum of
    D_a(t) + D_b(t) over the common terms, divided by the sum of all the contributions to a and b.
    """

    name = "mesh"
    title = "MeSH similarity"
    axes = ("disease",)
    needs = ("mesh",)
    wants = ("mesh-terms",)
    uses_pairs = False
    citation = Functional.citation

    model: Literal[1, 2] = 1
    """1: a term contributes `decay` to the power of its distance. 2: its information content."""
    decay: float = Field(0.5, gt=0, le=1)
    """The contribution factor of model 1. The PMFMDA paper has 0.5."""

    def methods_phrase(self) -> str:
        return "MeSH semantic similarity"

    def compute(self, train: Training, axis: Axis) -> Part:
        terms = dict(train.side["mesh-terms"].tolist()) if "mesh-terms" in train.side else {}
        numbers = train.side["mesh"].tolist()
        return Part.of(semantic_similarity(numbers, terms, self.model, self.decay))
