"""What intervals need to know of the candidates, which are too many to store one by one.

A held-out pair loses credit to the candidates ahead of it. AUC and AP weigh those losses
differently, and each is summed here by the miRNA and by the disease of the candidate.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mdbench.core.arrays import Floats, sums_of
from mdbench.core.levels import Levels
from mdbench.core.parts import Axis
from mdbench.core.ranks import Ranks, Standings
from mdbench.errors import Skip

_BITS = 8


def candidate_sums(levels: Levels, ranks: Ranks, matched: Floats) -> dict[str, Floats]:
    """By kind of list and side, such as "overall mirna": sums with a column for each entity.

    The first row has the losses in AUC if all of a list's candidates were alike, and the others
    the true losses under each of `usual_slopes`. Only the shares within a row have a meaning.
    """
    sums = {"matched mirna": matched}
    with suppress(Skip):  # There may be no candidate.
        sums["overall mirna"], sums["overall disease"] = _in_one_list(levels, ranks)
    with suppress(Skip):
        sums["disease mirna"] = _in_own_lists(levels, "disease", ranks)
    with suppress(Skip):
        sums["mirna disease"] = _in_own_lists(levels, "mirna", ranks)
    return {name: _rounded(rows) for name, rows in sums.items()}


def usual_slopes(lists: Standings, ranks: Ranks) -> Floats:
    """`Influence.slope` of AUC and, where they apply, of AP and of `ap-all`. Each has a row."""
    slopes = [lists.candidates.share_below() - 1]
    if lists.kind != "matched":
        slopes.append(lists.precision_slope())
    if lists.kind == "overall":
        slopes.append(lists.precision_slope(ranks.known_pairs / len(ranks.score)))
    return np.array(slopes)


class _Losses(NamedTuple):
    """What each held-out pair loses to one candidate."""

    to_any: Floats
    """In AUC, on average over its list."""
    to_above: Floats
    """With a row for each of `usual_slopes`."""
    to_tied: Floats


def _losses(lists: Standings, ranks: Ranks) -> _Losses:
    above, tied, total = lists.candidates
    whole = -usual_slopes(lists, ranks) * lists.weight
    # AUC counts half of a tie, and AP all of it.
    tie = np.array([0.5, 1, 1])[: len(whole), None]
    ahead = above + tie * tied
    to_above = whole / np.where(ahead > 0, ahead, 1)
    return _Losses(whole[0] / total, to_above, tie * to_above)


def _in_one_list(levels: Levels, ranks: Ranks) -> list[Floats]:
    """By miRNA, and by disease."""
    lists, listed = ranks.standings(), levels.matrix
    to_any, to_above, to_tied = _losses(lists, ranks)
    own = levels.of_held_out(lists.mirna, lists.disease)
    sides = {axis: [to_any.sum() * sums_of(listed > 0, axis)] for axis in (1, 0)}
    if len(own) == 1:  # Leave-one-out: to count is quicker than to look up each candidate's level.
        for axis, rows in sides.items():
            above, tied = sums_of(listed > own, axis), sums_of(listed == own, axis)
            rows.extend(to_above * above + to_tied * tied)
    else:
        indices = listed.astype(np.intp)
        for to_one_above, to_one_tied in zip(to_above, to_tied, strict=True):
            by_level = np.bincount(own + 1, to_one_above, levels.count).cumsum()
            by_level += np.bincount(own, to_one_tied, levels.count)
            by_candidate = by_level.take(indices)
            for axis, rows in sides.items():
                rows.append(by_candidate.sum(axis=axis))
    return [np.array(rows) for rows in sides.values()]


def _in_own_lists(levels: Levels, side: Axis, ranks: Ranks) -> Floats:
    """For a list within each entity of `side`, by the entities of the other side."""
    lists, rows = ranks.standings(side), levels.by_side[side]
    to_any, to_above, to_tied = _losses(lists, ranks)
    losses = np.zeros((len(to_above), rows.shape[1]))
    for some, own, listed in levels.lists(side, lists.mirna, lists.disease):
        losses += to_above[:, some] @ (listed > own)
        if lists.candidates.tied[some].any():
            losses += to_tied[:, some] @ (listed == own)
    is_candidate = rows[np.unique(getattr(lists, side))] > 0
    if_all_alike = np.einsum("l,le->e", np.bincount(lists.list_number, to_any), is_candidate)
    return np.vstack([if_all_alike, losses])


def _rounded(sums: Floats) -> Floats:
    """To the first two bytes of a float32, so that the other two cost a record nothing."""
    fraction, exponent = np.frexp(sums.astype(np.float32))
    return np.asarray(np.ldexp(np.rint(fraction * 2**_BITS), exponent - _BITS))
