"""The influence of each scored cell on a figure: the derivative of the figure by the cell's weight.

A test needs each held-out pair's own influence. Of the candidates' it needs only the sums by miRNA
and by disease.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mdbench.core.arrays import Floats
from mdbench.core.candidate_sums import usual_slopes
from mdbench.core.metric import Influence
from mdbench.core.parts import AXES, Axis
from mdbench.core.ranks import Ranks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_LISTS_WITHIN = {"mirna": "mirna", "disease": "disease", "matched": "disease"}


@dataclass(frozen=True, eq=False)
class Influences:
    """The influence of every scored cell on one figure. They add and scale as figures do."""

    held_out: csr_array
    """A miRNAs x diseases matrix."""
    candidates_by_mirna: Floats
    candidates_by_disease: Floats

    def __add__(self, other: Influences) -> Influences:
        return Influences(
            self.held_out + other.held_out,
            self.candidates_by_mirna + other.candidates_by_mirna,
            self.candidates_by_disease + other.candidates_by_disease,
        )

    def __mul__(self, factor: float) -> Influences:
        return Influences(
            self.held_out * factor,
            self.candidates_by_mirna * factor,
            self.candidates_by_disease * factor,
        )

    def __sub__(self, other: Influences) -> Influences:
        return self + other * -1


def split_influences(ranks: Ranks, part: Influence) -> tuple[Influences, csr_array]:
    """The influences in one split, and each held-out pair's share of its figure.

    A pair's share times the figure has yet to be taken from its influence. That figure is the mean
    of all splits, since the diseases' differences would vanish if each were a split of its own.
    """
    from scipy.sparse import csr_array

    lists = part.lists
    shares, cells = lists.weight / lists.weight.sum(), (lists.mirna, lists.disease)
    own = part.credit + part.lift
    if ranks.pooled:
        # Pairs with equal ranks may stand in either order, which must not decide their influences.
        ranked = np.column_stack([lists.list_number, lists.candidates.above, lists.candidates.tied])
        _, alike = np.unique(ranked, axis=0, return_inverse=True)
        own = (np.bincount(alike, own) / np.bincount(alike))[alike]
    held_out = csr_array((shares * own, cells), ranks.shape)
    by_mirna, by_disease = (_of_candidates(ranks, part, shares, side) for side in AXES)
    return Influences(held_out, by_mirna, by_disease), csr_array((shares, cells), ranks.shape)


def _of_candidates(ranks: Ranks, part: Influence, shares: Floats, side: Axis) -> Floats:
    # To double the weight of all of a list's cells changes nothing. So the influences of its
    # candidates add up to the opposite of its pairs' lifts.
    lists, index, lifts = part.lists, AXES.index(side), shares * part.lift
    if _LISTS_WITHIN.get(lists.kind) == side:
        return -np.bincount(getattr(lists, side), lifts, ranks.shape[index]).astype(float)
    everyone, *losses = ranks.candidate_sums[f"{lists.kind} {side}"].astype(float)
    ahead = losses[_nearest(ranks, part)] if part.ahead is None else np.array(part.ahead[index])
    slope = (shares * part.slope).sum()
    return np.asarray(slope * shares_of(ahead) - (slope + lifts.sum()) * shares_of(everyone))


def _nearest(ranks: Ranks, part: Influence) -> int:
    """Which of the metrics whose sums are stored has slopes most like these, by their cosine."""
    usual = usual_slopes(part.lists, ranks)
    lengths = np.linalg.norm(usual, axis=1)
    nearest = int(np.argmax((usual * part.slope).sum(axis=1) / np.where(lengths > 0, lengths, 1)))
    # Leave-one-out ranks each pair alone, so the stored AP is not that of the pooled pairs. The
    # last row is nearer to it, since `ap-all` weighs the one pair as if it stood for all.
    return -1 if ranks.pooled and nearest else nearest


def shares_of(sums: Floats) -> Floats:
    return np.asarray(sums / (sums.sum() or 1))
