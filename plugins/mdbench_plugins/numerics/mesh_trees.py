"""Semantic similarity of diseases from their places in the MeSH tree."""

from collections.abc import Iterable, Mapping
from typing import Literal

import numpy as np

from mdbench import Floats


def steps_to_ancestors(tree_numbers: str, descriptors: Mapping[str, str]) -> dict[str, int]:
    """Each term of a disease's graph, itself included, with the fewest steps up to it."""
    steps: dict[str, int] = {}
    for number in filter(None, tree_numbers.split(";")):
        for step, ancestor in enumerate(lineage(number)):
            term = descriptors.get(ancestor, ancestor)
            steps[term] = min(step, steps.get(term, step))
    return steps


def lineage(tree_number: str) -> list[str]:
    """A tree number and then its ancestors, upwards."""
    parts = tree_number.split(".")
    return [".".join(parts[:depth]) for depth in range(len(parts), 0, -1)]


def semantic_similarity(
    tree_numbers: Iterable[str],
    descriptors: Mapping[str, str],
    model: Literal[1, 2] = 1,
    decay: float = 0.5,
) -> Floats:
    """The share of two diseases' semantic values that comes from their common terms.

    A term contributes decay ** steps in model 1, and -log(share of the diseases in the tree that
    have it) in model 2. `descriptors` names the term at a tree number, since one term can stand
    in several places. A disease with no tree number gets NaN.
    """
    from scipy.sparse import csr_array

    graphs = [steps_to_ancestors(numbers, descriptors) for numbers in tree_numbers]
    listed = [term for graph in graphs for term in graph]
    column_of = {term: column for column, term in enumerate(dict.fromkeys(listed))}
    terms = np.array([column_of[term] for term in listed], int)
    sizes = np.array([len(graph) for graph in graphs])
    if model == 1:
        weights = decay ** np.array([step for graph in graphs for step in graph.values()], float)
    else:
        weights = np.log(np.count_nonzero(sizes) / np.bincount(terms)[terms])
    starts, shape = np.append(0, sizes.cumsum()), (len(graphs), len(column_of))
    contributions = csr_array((weights, terms, starts), shape)
    has_term = csr_array((np.ones(len(terms)), terms, starts), shape)
    shared = (contributions @ has_term.T).toarray()
    # The floor matters in model 2 only, where a term that every disease has is worth nothing.
    values = np.maximum(shared.diagonal(), np.finfo(float).tiny)
    similarity: Floats = (shared + shared.T) / np.add.outer(values, values)
    np.fill_diagonal(similarity, 1.0)
    similarity[sizes == 0] = similarity[:, sizes == 0] = np.nan
    return similarity


def mean_semantic_similarity(tree_numbers: Iterable[str], descriptors: Mapping[str, str]) -> Floats:
    """The mean of the two models, as the field uses on HMDD v2.0."""
    numbers = list(tree_numbers)
    first, second = (semantic_similarity(numbers, descriptors, model) for model in (1, 2))
    return (first + second) / 2
