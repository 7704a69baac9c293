"""Honest matrices and matrices that follow the pairs, made with no code of the detection's."""

import numpy as np
from scipy.spatial.distance import cdist

from mdbench_plugins.numerics.kernels import best_match_average


def rough(size, seed=0, density=1.0):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.random((size, size)) ** 2 * (rng.random((size, size)) < density), 1)
    return upper + upper.T + np.eye(size)


def smooth(factors):
    distances = cdist(factors, factors, "sqeuclidean")
    return np.exp(-distances / distances.mean())


def _complement(metric):
    return lambda profiles: np.nan_to_num(1 - cdist(profiles, profiles, metric))


def _kernel(metric, width):
    def kernel(profiles):
        return np.exp(-cdist(profiles, profiles, metric) / width / profiles.sum(axis=1).mean())

    return kernel


def _linear(profiles):
    shared = 1.0 * profiles @ profiles.T
    return shared / shared.max()


MEASURES = {
    "Dice": _complement("dice"),
    "Jaccard": _complement("jaccard"),
    "cosine": _complement("cosine"),
    "Pearson": lambda profiles: (1 + _complement("correlation")(profiles)) / 2,
    "Gaussian": _kernel("sqeuclidean", 1),
    "wide Gaussian": _kernel("sqeuclidean", 4),
    "exponential": _kernel("euclidean", 0.3),
    "linear": _linear,
}


def measures_over(partner_similarity):
    return {**MEASURES, "best match": lambda pairs: best_match_average(pairs, partner_similarity)}


def neighbours(values, count):
    """True at each row's `count` highest cells."""
    order = np.argsort(-np.where(np.eye(len(values)), -np.inf, values), axis=1)
    return np.argsort(order, axis=1) < count


def disguises(measure, profiles, honest, seed=0):
    """Each way in which a measure of `profiles` may reach a file."""
    rng, values = np.random.default_rng(seed), measure(profiles)
    near, lacking = neighbours(values, 5), rng.random(len(values)) < 0.15
    sparse = np.where(honest > np.median(honest), honest, 0)
    return {
        "as it is": values,
        "rounded to 2 decimals": values.round(2),
        "rescaled and cubed": 7 * (values + 0.1) ** 3,
        "as a distance": 1 - values,
        "top tenth, as 0 or 1": 1.0 * (values > np.quantile(values, 0.9)),
        "5 neighbours": values * (near | near.T),
        "5 neighbours, as 0 or 1": 1.0 * (near | near.T),
        "filling an honest matrix's zeros": np.where(sparse > 0, sparse, values),
        "filling 15% of its rows": np.where(lacking[:, None] | lacking, values, honest),
        "averaged with it": (values + honest) / 2,
        "a fifth of the average": 0.2 * values + 0.8 * honest,
        "from 90% of the pairs": measure(profiles & (rng.random(profiles.shape) < 0.9)),
        "from 70% of the pairs": measure(profiles & (rng.random(profiles.shape) < 0.7)),
    }


def latent_world(shape, rank, strength, density, seed):
    """Pairs drawn from latent factors, honest similarities of the rows, and one of the columns."""
    rng = np.random.default_rng(seed)
    rows, columns = (rng.normal(size=(size, rank)) for size in shape)
    odds = strength * rows @ columns.T / rank**0.5 + rng.logistic(size=shape)
    kernel = smooth(rows)
    near = neighbours(kernel, 3)
    honest = [kernel, (kernel**6).round(2), 1 - cdist(rows, rows, "cosine") / 2, 1.0 * near]
    return odds > np.quantile(odds, 1 - density), honest, smooth(columns)


def family_world(shape, families, chance, seed):
    """As `latent_world`, with pairs that fall within families."""
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(families, size=shape[0]), np.arange(shape[1]) % families
    known = rng.random(shape) < np.where(rows[:, None] == columns, chance, 0.04)
    same = 1.0 * (rows[:, None] == rows)
    return known, [same, (same + rough(len(rows), seed)) / 2], 1.0 * (columns[:, None] == columns)


def embeddings(profiles, size):
    """Each way in which `size` features for each row may be made from `profiles`."""
    from sklearn.decomposition import NMF, PCA

    links, rng = 1.0 * profiles, np.random.default_rng(0)
    vectors, values, _ = np.linalg.svd(links, full_matrices=False)
    vectors, values = vectors[:, :size], values[:size]
    scaled = vectors * values
    degrees = np.maximum(links.sum(axis=1, keepdims=True), 1) * np.maximum(links.sum(axis=0), 1)
    return {
        "SVD": scaled,
        "SVD, with half of each singular value": vectors * values**0.5,
        "SVD, standardised": (vectors - vectors.mean(axis=0)) / vectors.std(axis=0),
        "SVD, rounded to 2 decimals": scaled.round(2),
        "SVD, with 30% noise": scaled + 0.3 * scaled.std() * rng.normal(size=scaled.shape),
        "SVD, with rows of length 1": scaled / (np.linalg.norm(scaled, axis=1)[:, None] + 1e-9),
        "principal components": PCA(size, random_state=0).fit_transform(links),
        "spectral embedding": np.linalg.svd(links / degrees**0.5, full_matrices=False).U[:, :size],
        "NMF": NMF(size, random_state=0, tol=1e-2).fit_transform(links),
        "random projection": links @ rng.normal(size=(links.shape[1], size)),
    }


def latent_features(shape, rank, strength, density, seed):
    """The pairs of `latent_world`, and the very factors of the rows that made them."""
    known = latent_world(shape, rank, strength, density, seed)[0]
    return known, np.random.default_rng(seed).normal(size=(shape[0], rank))


def family_features(shape, families, chance, seed):
    """The pairs of `family_world`, and a column for each family that made them."""
    rows = np.random.default_rng(seed).integers(families, size=shape[0])
    return family_world(shape, families, chance, seed)[0], np.eye(families)[rows]
