"""Tallying by miRNA and by disease the candidates ahead of held-out pairs, for `Ranks.rivals`."""

import math

import numpy as np

from mdbench.core.arrays import Array, Floats, Ints, Mask
from mdbench.core.ranks import Counts
from mdbench.core.rivals import GROUPS, LEVELS, level_of

# Past about this many comparisons of scores, some held-out pairs stand in for their level.
_COMPARISONS = 100_000


def rivals_overall(
    field: Floats, per_mirna: Ints, per_disease: Ints, held: Floats, counts: Counts
) -> tuple[Ints, Ints]:
    """The tallies of the overall list, by miRNA and by disease.

    `field` has the candidates' scores and minus infinity elsewhere. `per_mirna` and `per_disease`
    count the candidates.
    """
    pairs, levels = _representatives(counts, field.size)
    ahead = _ahead(field, held[pairs, None, None], counts.tied[pairs])
    # A side is at most 20,000 long, and narrow integers add several times faster.
    by_mirna, by_disease = (ahead.sum(axis=axis, dtype=np.uint16) for axis in (2, 1))
    return _tally(levels, by_mirna, per_mirna), _tally(levels, by_disease, per_disease)


def rivals_in_rows(
    field: Floats, candidates: Mask, rows: Ints, held: Floats, counts: Counts
) -> Ints:
    """The tally by column, where each row is a list."""
    pairs, levels = _representatives(counts, field.shape[1])
    ahead = _ahead(field[rows[pairs]], held[pairs, None], counts.tied[pairs])
    listed = candidates[rows[pairs]].view(np.uint8).sum(axis=0, dtype=np.uint32)
    return _tally(levels, ahead, listed)


def _representatives(counts: Counts, list_length: int) -> tuple[Ints, Ints]:
    """Held-out pairs that are spread evenly over each level, and their levels."""
    levels = level_of(counts.above, counts.tied)
    step = math.ceil(len(levels) * list_length / _COMPARISONS)
    if step <= 1 or len(levels) == 1:
        return np.arange(len(levels)), levels
    order = np.argsort(counts.above + counts.tied // 2, kind="stable")
    levels = levels[order]
    place = np.arange(len(levels)) - levels.searchsorted(levels)
    first = np.minimum(np.bincount(levels)[levels], step) // 2
    chosen = place % step == first
    return order[chosen], levels[chosen]


def _ahead(field: Floats, held: Floats, tied: Ints) -> Array:
    """2 at the candidates above each held-out score, and 1 at those that are tied with it."""
    ahead: Array = (field > held).view(np.uint8)
    ahead += (field >= held).view(np.uint8) if tied.any() else ahead
    return ahead


def _tally(levels: Ints, ahead: Array, everyone: Array) -> Ints:
    """`ahead` has a row for each pair and a column for each entity."""
    rows = np.zeros((LEVELS + 1, math.ceil(len(everyone) / GROUPS) * GROUPS), dtype=np.uint32)
    for level in set(levels.tolist()):
        rows[level, : len(everyone)] = ahead[levels == level].sum(axis=0, dtype=np.uint32)
    rows[LEVELS, : len(everyone)] = everyone
    # The same dealing into groups as `group_of`.
    return np.asarray(rows.reshape(LEVELS + 1, -1, GROUPS).sum(axis=1, dtype=np.int64))
