"""Tests on what is left of a matrix once its broad patterns are taken out."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from mdbench.core.arrays import Floats, Mask
from mdbench.leaks.measures import Measure

_MOST_PATTERNS = 16
_HALVINGS = 4
_EXACT = 0.999
_FEW = 16
"""Fewer entities can agree by chance, so only exact agreement in several values counts."""


class _PatternRemover:
    """Subtracts from a symmetric matrix its least-squares fit by u v' + v u'.

    u runs over `patterns`, such as the leading eigenvectors, and each v is free.
    """

    def __init__(self, patterns: Floats) -> None:
        vectors, sizes, _ = np.linalg.svd(patterns, full_matrices=False)
        self._basis = vectors[:, sizes > 1e-8 * sizes[0]]
        size, rank = self._basis.shape
        self._freedom = (size - rank) * (size - rank + 1) / 2 - size
        self._upper = np.triu(np.ones((size, size), dtype=bool), 1)
        self._projection = np.eye(size) - self._basis @ self._basis.T
        self._to_diagonal = np.linalg.inv(self._projection**2 + 1e-9 * np.eye(size))

    def _residual(self, cells: Floats) -> Floats:
        """`cells` and the result are upper triangles."""
        matrix = np.zeros(self._upper.shape)
        matrix[self._upper] = cells
        matrix += matrix.T
        # The diagonal is no evidence, so it is filled in with whatever the fit predicts.
        np.fill_diagonal(matrix, -self._to_diagonal @ self._projected(matrix).diagonal())
        return np.asarray(self._projected(matrix)[self._upper])

    def direction(self, cells: Floats) -> Floats:
        """The residual at unit length, or zeros if it is only rounding."""
        residual = self._residual(cells)
        length = np.linalg.norm(residual)
        return residual / length if length > 1e-5 * np.linalg.norm(cells) else 0 * residual

    def misfit(self, cells: Floats) -> float:
        """The residual's standard error."""
        return float(np.linalg.norm(self._residual(cells))) / math.sqrt(self._freedom)

    def _projected(self, matrix: Floats) -> Floats:
        matrix = matrix - self._basis @ (self._basis.T @ matrix)
        return np.asarray(matrix - (matrix @ self._basis) @ self._basis.T)


def residual_correlation(
    matrix: Floats, measures: Sequence[Measure], partners: int
) -> tuple[Measure, float] | None:
    """The measure whose detail `matrix` follows more closely than an honest one could, if any."""
    size = len(matrix)
    upper = np.triu(np.ones((size, size), dtype=bool), 1)
    cells, remover = matrix[upper], _PatternRemover(_patterns(matrix))
    if size < _FEW and len(np.unique(cells)) < 6:
        return None
    detail, ordered = remover.direction(cells), np.sort(cells)
    least = _EXACT if size < _FEW else 0.25 + 2 / math.sqrt(size)

    def detail_of(values: Floats, dealt: Floats | None) -> Floats:
        measured = values[:size, :size][upper]
        return remover.direction(measured if dealt is None else _in_order(dealt, measured))

    suspects: list[tuple[float, Measure, Floats | None]] = []
    for measure in measures:
        linear = float(detail @ detail_of(measure.values, None))
        # The matrix may be any monotone transform of the measure. To allow for that, the measure's
        # cells are given the matrix's own values, in the order of their ranks.
        dealt = ordered if linear >= 0 else ordered[::-1]
        by_rank = float(detail @ detail_of(measure.values, dealt))
        suspects += [(abs(linear), measure, None), (by_rank, measure, dealt)]
    for correlation, measure, form in sorted(suspects, key=lambda each: -each[0]):
        if correlation < least:
            break
        margin = 0.02 if correlation >= _EXACT else 0.03 + 0.8 / math.sqrt(size)
        found, bound = _with_halves(detail, measure, partial(detail_of, dealt=form), partners)
        if found > bound + margin:
            return measure, correlation
    return None


def _patterns(matrix: Floats) -> Floats:
    """A constant, and the leading eigenvectors."""
    size = len(matrix)
    matrix = matrix.copy()
    np.fill_diagonal(matrix, -np.inf)
    np.fill_diagonal(matrix, matrix.max(axis=1))
    matrix -= matrix.mean(axis=0)
    matrix -= matrix.mean(axis=1, keepdims=True)
    strengths, vectors = np.linalg.eigh(matrix)
    leading = np.argsort(-np.abs(strengths))[: min(size // 6, _MOST_PATTERNS)]
    return np.column_stack([np.ones(size), vectors[:, leading]])


def _in_order(ordered: Floats, measured: Floats) -> Floats:
    """The values of `ordered`, dealt out by rank in `measured`. Ties share their mean."""
    _, place, ties = np.unique(measured, return_inverse=True, return_counts=True)
    return np.asarray((np.add.reduceat(ordered, np.cumsum(ties) - ties) / ties)[place])


def row_correlation(matrix: Floats, measure: Measure, partners: int) -> float | None:
    """How the rows' means follow those of `measure`, if more closely than honest ones could.

    A mean has little noise, so this finds a kernel beneath a rough matrix.
    """

    def row_means(values: Floats) -> Floats:
        sums = values.sum(axis=1) - values.diagonal()
        sums -= sums.mean()
        return np.asarray(sums / (np.linalg.norm(sums) or 1))

    means = row_means(matrix)
    correlation = float(means @ row_means(measure.values))
    if len(matrix) < 3 * _FEW or correlation < 0.95:
        return None
    found, bound = _with_halves(means, measure, row_means, partners)
    return correlation if 1 - found < 0.8 * (1 - bound) else None


def _with_halves(
    detail: Floats, measure: Measure, detail_of: Callable[[Floats], Floats], partners: int
) -> tuple[float, float]:
    """The correlation of `detail` with the measure of half the partners, and its honest bound.

    Two halves give two measures that share their causes but not their chance. Whatever knows only
    the causes can correlate with each by at most the square root of their correlation with one
    another (Spearman's attenuation).
    """
    if not (compute := measure.from_partners):
        return 1.0, 0.0
    rng = np.random.default_rng(0)
    with_both, with_one_another = 0.0, 0.0
    for _ in range(_HALVINGS):
        half = rng.permutation(partners) % 2 == 0
        one, other = detail_of(compute(half)), detail_of(compute(~half))
        with_both += float((detail @ one) * (detail @ other)) / _HALVINGS
        with_one_another += float(one @ other) / _HALVINGS
    return math.sqrt(max(with_both, 0)), math.sqrt(max(with_one_another, 0))


def is_best_match_average(matrix: Floats, profiles: Mask) -> bool:
    """Whether `matrix` is a best-match average of `profiles`, over whatever similarity.

    Its sums are P M' + M P' for the profiles P and some M, so that taking out the partners'
    columns leaves nothing. Taking out most of them must leave much more.
    """
    links = profiles[:, profiles.any(axis=0)].astype(np.float64)
    size, partners = links.shape
    if (size - partners) < 2 * math.sqrt(size) or partners < 5:
        return False
    upper = np.triu(np.ones((size, size), dtype=bool), 1)
    degrees = links.sum(axis=1, keepdims=True)
    pooled = links, (matrix * (degrees + degrees.T))[upper]
    mean_of_both_ways = links / degrees, matrix[upper]
    for patterns, sums in (pooled, mean_of_both_ways):
        whole = _PatternRemover(patterns).misfit(sums)
        if whole > 0.1 * sums.std():
            continue
        fifths = (np.delete(patterns, np.s_[start::5], axis=1) for start in range(5))
        most = min(_PatternRemover(each).misfit(sums) for each in fifths)
        if most > 4 * whole and most > 1e-5 * np.abs(sums).max():
            return True
    return False
