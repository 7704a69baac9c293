"""The usual ways to make a similarity from association profiles."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from mdbench.core.arrays import Floats, Mask

_MOST_MATCHES = 50_000_000


class Measure(NamedTuple):
    title: str
    values: Floats
    from_partners: Callable[[Mask], Floats] | None = None
    """Computes it again from the pairs of only some partners."""


class _Counts(NamedTuple):
    """For every two entities: the partners that they share, and how many each has."""

    shared: Floats
    first: Floats
    second: Floats
    partners: int


def measures_of(
    profiles: Mask, mean_degree: float, partner_similarities: Sequence[Floats]
) -> list[Measure]:
    """The measures of a sample of profiles, the Gaussian kernel first."""
    # The kernel's bandwidth comes from the mean degree of all entities, not the sample's.
    bandwidth_ratio = mean_degree / profiles.sum(axis=1).mean()
    formulas: dict[str, Callable[[_Counts], Floats]] = {
        "the Gaussian kernel": partial(_gaussian, bandwidth_ratio),
        "the Dice similarity": _dice,
        "the Jaccard similarity": _jaccard,
        "the cosine similarity": _cosine,
        "the Pearson correlation": _pearson,
        "the linear kernel": lambda counts: counts.shared,
    }
    counts = _count(profiles)
    measures = [
        Measure(f"{name} of the known pairs", formula(counts), partial(_again, formula, profiles))
        for name, formula in formulas.items()
    ]
    if np.count_nonzero(profiles) * profiles.shape[1] <= _MOST_MATCHES:
        everyone = np.ones(profiles.shape[1], dtype=bool)
        for similarity in partner_similarities:
            average = partial(_best_match_average, profiles, similarity)
            title = "the best-match average (functional similarity) of the known pairs"
            measures.append(Measure(title, average(everyone), average))
    return measures


def as_neighbours(measure: Measure) -> Measure:
    """Higher where either entity is among the other's nearest, as in a graph of k neighbours."""

    def nearness(values: Floats) -> Floats:
        values = np.where(np.eye(len(values), dtype=bool), -np.inf, values)
        places = np.argsort(np.argsort(-values, axis=1, kind="stable"), axis=1)
        closeness = 1 / (places + 2.0)
        return np.asarray(closeness + closeness.T)

    compute = measure.from_partners
    return Measure(
        f"the nearest neighbours by {measure.title}",
        nearness(measure.values),
        (lambda partners: nearness(compute(partners))) if compute else None,
    )


def count_classes(profiles: Mask) -> Measure:
    """A number for each combination of counts. Any overlap or kernel is a function of it."""
    shared, first, second, partners = _count(profiles)
    base = partners + 1
    classes = (np.minimum(first, second) * base + np.maximum(first, second)) * base + shared
    return Measure("the numbers of known pairs that two entities have and share", classes)


def _count(profiles: Mask) -> _Counts:
    # Counts are whole numbers, so float32 is exact.
    links = profiles.astype(np.float32)
    shared = (links @ links.T).astype(np.float64)
    degrees = np.maximum(shared.diagonal(), 1)
    return _Counts(shared, degrees[:, None], degrees, profiles.shape[1])


def _again(formula: Callable[[_Counts], Floats], profiles: Mask, partners: Mask) -> Floats:
    return formula(_count(profiles & partners))


def _gaussian(bandwidth_ratio: float, counts: _Counts) -> Floats:
    distances = counts.first + counts.second - 2 * counts.shared
    return np.asarray(np.exp(-distances / (bandwidth_ratio * counts.first.mean())))


def _dice(counts: _Counts) -> Floats:
    return 2 * counts.shared / (counts.first + counts.second)


def _jaccard(counts: _Counts) -> Floats:
    return counts.shared / (counts.first + counts.second - counts.shared)


def _cosine(counts: _Counts) -> Floats:
    return np.asarray(counts.shared / np.sqrt(counts.first * counts.second))


def _pearson(counts: _Counts) -> Floats:
    shared, first, second, partners = counts
    spread = np.sqrt(first * (partners - first) * (second * (partners - second)))
    return np.asarray((shared * partners - first * second) / np.maximum(spread, 1))


def _best_match_average(profiles: Mask, similarity: Floats, partners: Mask) -> Floats:
    links = profiles & partners
    best = np.array([np.fmax.reduce(similarity[row], axis=0, initial=0) for row in links])
    matched = links.astype(np.float64) @ best.T
    degrees = np.maximum(links.sum(axis=1), 1)
    return np.asarray((matched + matched.T) / (degrees[:, None] + degrees))
