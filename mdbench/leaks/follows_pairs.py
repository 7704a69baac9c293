"""Showing that a similarity matrix was computed from the known pairs.

An honest similarity correlates with shared partners too, since both have the same causes. What it
cannot know is the chance in the pairs: which of two likely partners happens to be listed. Each
test here looks for knowledge of that.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask
from mdbench.leaks.measures import Measure, as_neighbours, count_classes, measures_of
from mdbench.leaks.repeats import Cells
from mdbench.leaks.residuals import (
    is_best_match_average,
    residual_correlation,
    row_correlation,
)

_LOOKED_AT = 600
_FOR_REPEATS = 240
_FOR_RESIDUALS = 140
_FEWEST = 8


def follows_pairs(
    values: Floats,
    profiles: Mask,
    partner_similarities: Sequence[Floats] = (),
    derived: Mapping[str, Floats] | None = None,
) -> str | None:
    """Why `values` must owe something to `profiles`, which has a row for each entity, or None.

    A best-match average may have been taken over any of `partner_similarities`. `derived` names
    matrices that are known to come from associations. NaN counts as 0 throughout.
    """
    distinct = _distinct_entities(values, profiles)
    chosen = distinct[:_FOR_REPEATS]
    if len(chosen) < _FEWEST:
        return None
    matrix, sample = _among(values, chosen), profiles[chosen]
    mean_degree = np.count_nonzero(profiles) / len(profiles)
    measures = measures_of(sample, mean_degree, partner_similarities)
    for name, other in (derived or {}).items():
        title = f"the dataset's '{name}' matrix, which derives from associations"
        measures.append(Measure(title, _among(other, chosen)))

    cells = Cells(matrix)
    for measure in measures:
        if cells.equal(measure.values):
            return f"some or all of its values are those of {measure.title}"
    first = slice(_FOR_RESIDUALS)
    is_graph = len(np.unique(matrix)) <= 3
    graphs = [as_neighbours(each) for each in measures] if is_graph else []
    if found := residual_correlation(matrix[first, first], measures + graphs, profiles.shape[1]):
        return f"it follows {found[0].title}, even in its detail (correlation {found[1]:.2f})"
    for measure in [*measures, count_classes(sample)]:
        if cells.repeat_with(measure.values):
            return f"some or all of its values are a function of {measure.title}"
    kernel = measures[0]
    if correlation := row_correlation(matrix, kernel, profiles.shape[1]):
        return f"its row means follow {kernel.title} (correlation {correlation:.2f})"
    crowd = distinct[_with_few_partners(profiles[distinct])]
    if is_best_match_average(_among(values, crowd), profiles[crowd]):
        return "it is a best-match average over the known pairs, as a functional similarity is"
    return None


def _distinct_entities(values: Floats, profiles: Mask) -> Ints:
    """A sample of the entities that have pairs and similarities, with one of each set of twins.

    The loci of one miRNA agree in everything, with no leak. So do the members of a family.
    """
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(profiles.any(axis=1)))
    chosen = chosen[:_LOOKED_AT]
    matrix = np.nan_to_num(values[np.ix_(chosen, chosen)], posinf=0, neginf=0)
    np.fill_diagonal(matrix, 0)
    np.fill_diagonal(matrix, matrix.max(axis=1, initial=0))
    kept = []
    seen: set[bytes] = set()
    for entity, row in zip(chosen, matrix, strict=True):
        marks = {row.tobytes(), profiles[entity].tobytes()}
        if row.any() and seen.isdisjoint(marks):
            kept.append(entity)
            seen |= marks
    return np.array(kept, dtype=np.int64)


def _with_few_partners(profiles: Mask) -> Ints:
    """A set of rows that has many more members than it has distinct partners."""
    taken, spare = [], []
    unused = profiles.sum(axis=1).astype(float)
    used = np.zeros(profiles.shape[1], dtype=bool)
    for count in range(min(len(profiles), _FOR_RESIDUALS)):
        row = int(unused.argmin())
        unused -= profiles[:, profiles[row] & ~used].sum(axis=1)
        unused[row] = np.inf
        used |= profiles[row]
        taken.append(row)
        spare.append(count - np.count_nonzero(used))
    return np.array(taken[: np.argmax(spare) + 1])


def _among(values: Floats, chosen: Ints) -> Floats:
    matrix = np.nan_to_num(values[np.ix_(chosen, chosen)].astype(np.float64), posinf=0, neginf=0)
    return np.asarray((matrix + matrix.T) / 2)
