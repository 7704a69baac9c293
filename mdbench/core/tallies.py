"""Tallying by miRNA and by disease the candidates ahead of held-out pairs, for `Ranks.rivals`."""

import math

import numpy as np

from mdbench.core.arrays import Array, Floats, Ints, Mask
from mdbench.core.ranks import Counts
from mdbench.core.rivals import GROUPS, LEVELS, group_of, level_of

# Past about this many comparisons of scores, some held-out pairs stand in for their level.
_COMPARISONS = 100_000


def rivals_overall(
    scores: Floats, candidates: Mask, held: Floats, counts: Counts
) -> tuple[Ints, Ints]:
    """The tallies of the overall list, by miRNA and by disease."""
    pairs, levels = _representatives(counts, scores.size)
    ahead = _ahead(scores, candidates, held[pairs, None, None], counts.tied[pairs])

    def tally(axis: int) -> Ints:
        # A side is at most 20,000 long, and narrow integers add several times faster.
        everyone = candidates.view(np.uint8).sum(axis=axis, dtype=np.uint16)
        return _tally(levels, ahead.sum(axis=axis, dtype=np.uint16), everyone)

    return tally(axis=-1), tally(axis=-2)


def rivals_in_rows(
    scores: Floats, candidates: Mask, rows: Ints, held: Floats, counts: Counts
) -> Ints:
    """The tally by column, where each row is a list."""
    pairs, levels = _representatives(counts, scores.shape[1])
    listed = candidates[rows[pairs]]
    ahead = _ahead(scores[rows[pairs]], listed, held[pairs, None], counts.tied[pairs])
    return _tally(levels, ahead, listed.sum(axis=0))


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


def _ahead(scores: Floats, candidates: Mask, held: Floats, tied: Ints) -> Array:
    """2 at the candidates above each held-out score, and 1 at those that are tied with it."""
    ahead: Array = (scores > held).view(np.uint8)
    ahead += (scores >= held).view(np.uint8) if tied.any() else ahead
    ahead *= candidates.view(np.uint8)
    return ahead


def _tally(levels: Ints, ahead: Array, everyone: Array) -> Ints:
    """`ahead` has a row for each pair and a column for each entity."""
    groups = group_of(np.arange(len(everyone)))
    places = levels[:, None] * GROUPS + groups
    sums = np.bincount(places.ravel(), ahead.ravel(), LEVELS * GROUPS)
    whole = np.concatenate([sums, np.bincount(groups, everyone, GROUPS)])
    return whole.astype(np.int64).reshape(LEVELS + 1, GROUPS)
