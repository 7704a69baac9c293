"""Pair features, all built from one view's known pairs."""

import numpy as np
from scipy import sparse

from mdbench_plugins.stacking.graphs import cosine, nearest


def features(view, descriptions):
    known = view.known.astype(np.float32)
    for axis, links in (("mirna", known), ("disease", np.ascontiguousarray(known.T))):
        for key, values in one_side(links, descriptions[axis], view.similarities(axis).integrated):
            values = values[:, None] if values.ndim == 1 else values
            yield f"{key}/{axis}", values if axis == "mirna" else values.T


def one_side(links, description, recipe):
    degree, other = links.sum(axis=1), links.sum(axis=0)
    total = max(degree.sum(), 1)
    product = np.outer(degree + 0.5, other) / total
    expected = product / (1 + product)
    residual = links - expected
    size, other_size = np.log1p(degree), np.log1p(other)
    yield "degree/log", size
    yield "degree/inverse", 1 / (1 + degree)
    yield "degree/partners", (links @ other_size + other_size @ other / total) / (degree + 1)
    yield "degree/rare", np.log1p(links @ (1 / np.maximum(other, 1)))
    yield from description.traits.items()
    overlap = links @ links.T
    norm = np.sqrt(np.maximum(degree, 1))
    alike = overlap / norm / norm[:, None]
    graphs = {
        **description.graphs,
        "recipe/similar": nearest(recipe, 20),
        "profiles/cosine": nearest(alike**2, 20),
    }
    for key, graph in graphs.items():
        weight = graph.sum(axis=1)
        votes = graph @ links
        yield f"{key}-weight", np.log1p(weight)
        yield f"{key}-size", (graph @ size + 0.1 * size.mean()) / (weight + 0.1)
        yield f"{key}-vote", np.sqrt(votes / (weight[:, None] + 0.1))
        yield f"{key}-lift", np.log((votes + 0.1) / (graph @ expected + 0.1))
    np.fill_diagonal(alike, 0)
    paths = (links / np.maximum(other, 1) ** 0.5) @ links.T / norm / norm[:, None]
    np.fill_diagonal(paths, 0)
    yield "paths/lift", np.log((paths @ links + 0.01) / (paths @ expected + 0.01))
    confidence = (overlap / (degree + 2)) ** 3
    np.fill_diagonal(confidence, 0)
    yield "paths/confidence", np.log(confidence @ links + 0.01)
    yield "ridge/plain", ridge(overlap, 100, links)
    centred = cosine(residual)
    yield "ridge/residual", ridge(centred, 2, residual)
    fixed = sum(
        (g for k, g in description.graphs.items()),
        sparse.csr_array(overlap.shape, dtype=np.float32),
    ).toarray()
    fixed += np.eye(len(links), dtype=np.float32) * 2
    fixed = cosine(fixed)
    yield "ridge/fixed", ridge(fixed, 1, residual)
    yield "ridge/both", ridge(fixed * 0.5 + centred + fixed * centred, 2, residual)


def ridge(kernel, penalty, target):
    inverse = np.linalg.inv(kernel + penalty * np.eye(len(kernel), dtype=np.float32))
    return np.arcsinh(10 * (target - inverse @ target / np.diag(inverse)[:, None]))
