"""The influence of each scored cell on a figure: the derivative of the figure by the cell's weight.

A test needs each held-out pair's own influence. Of the candidates' it needs only the sums by miRNA
and by disease.
"""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mdbench.core.arrays import Floats, digest
from mdbench.core.candidate_sums import usual_slopes
from mdbench.core.metric import Influence
from mdbench.core.parts import AXES, Axis
from mdbench.core.ranks import Ranks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_LISTS_WITHIN = {"mirna": "mirna", "disease": "disease", "matched": "disease"}


class Cells(NamedTuple):
    """The influences in some splits, summed. Both matrices are miRNAs x diseases."""

    held_out: csr_array
    shares: csr_array
    """Each held-out pair's share of the figure."""
    candidates_by_mirna: Floats
    candidates_by_disease: Floats

    def plus(self, other: Cells) -> Cells:
        return Cells._make(map(operator.add, self, other, strict=True))


class Influences(NamedTuple):
    """What a test needs of the influences on one figure. It does not name the pairs."""

    pairs: Floats
    """That of each held-out pair, in the order of the matrix's cells."""
    pairs_by_mirna: Floats
    pairs_by_disease: Floats
    candidates_by_mirna: Floats
    candidates_by_disease: Floats

    def times(self, factor: float) -> Influences:
        return Influences._make(part * factor for part in self)

    def plus(self, other: Influences) -> Influences:
        return Influences._make(map(operator.add, self, other, strict=True))

    def minus(self, other: Influences) -> Influences:
        return Influences._make(map(operator.sub, self, other, strict=True))


class Shares(NamedTuple):
    """How the held-out pairs divide a figure. It is the same for every model."""

    by_mirna: Floats
    by_disease: Floats
    pairs_digest: str

    @property
    def fewest_clusters(self) -> int:
        """How many miRNAs have a held-out pair, or how many diseases if they are fewer."""
        return int(min(np.count_nonzero(self.by_mirna), np.count_nonzero(self.by_disease)))


def mean_influences(sums: Cells, splits: int, figure: float) -> tuple[Influences, Shares]:
    """Those on `figure`, which is the mean of so many splits."""
    # A pair that several splits hold out, or rank against, counts once, with its mean influence.
    held_out, shares = (sums.held_out - sums.shares * figure) / splits, sums.shares / splits
    shares.sort_indices()
    mirna, disease = shares.nonzero()
    influences = Influences(
        held_out[mirna, disease],
        held_out.sum(axis=1),
        held_out.sum(axis=0),
        sums.candidates_by_mirna / splits,
        sums.candidates_by_disease / splits,
    )
    pairs_digest = digest(np.array([mirna, disease], dtype="<i4"))[:16]
    return influences, Shares(shares.sum(axis=1), shares.sum(axis=0), pairs_digest)


def split_influences(ranks: Ranks, part: Influence) -> Cells:
    """The influences in one split.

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
    return Cells(held_out, csr_array((shares, cells), ranks.shape), by_mirna, by_disease)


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
