"""Ranking each held-out pair among its disease's candidates whose miRNA has the same degree."""

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask
from mdbench.core.ranks import Counts

# Bounds the memory where thousands of miRNAs share a degree, as new ones do.
_COMPARISONS_AT_ONCE = 200_000


def rank_among_matched(
    scores: Floats, test: Ints, candidates: Mask, mirna_degrees: Ints
) -> tuple[Counts, Floats]:
    """`Ranks.matched`, and its two rows of `Ranks.candidate_sums`."""
    by_degree = np.argsort(mirna_degrees.astype(np.uint16), kind="stable")
    sizes = np.bincount(mirna_degrees)
    degree = mirna_degrees[test[:, 0]]
    size, end = sizes[degree], sizes.cumsum()[degree]
    counts, sums = np.empty((3, len(test)), dtype=np.int64), np.zeros((2, len(by_degree)))
    step = max(_COMPARISONS_AT_ONCE // int(size.max(initial=1)), 1)
    for start in range(0, len(test), step):
        some = slice(start, start + step)
        # The peers of one pair after those of another. A pair's own miRNA is always among them.
        stops = size[some].cumsum()
        peers = by_degree[np.arange(stops[-1]) + (end[some] - stops).repeat(size[some])]
        counts[:, some], part = _among_peers(scores, test[some], candidates, peers, size[some])
        sums += part
    return Counts(*counts), sums


def _among_peers(
    scores: Floats, test: Ints, candidates: Mask, peers: Ints, size: Ints
) -> tuple[Counts, Floats]:
    """The counts, and the sums by miRNA. Each pair has `size` entries of `peers`."""
    mirna, disease = test.T
    cells = peers * scores.shape[1] + disease.repeat(size)
    peer_scores, listed = scores.take(cells), candidates.take(cells)
    held = scores[mirna, disease].repeat(size)
    is_above, is_tied = (peer_scores > held) & listed, (peer_scores == held) & listed
    starts = size.cumsum() - size
    flags = np.array([is_above, is_tied, listed]).view(np.uint8)
    # A side is at most 20,000 long, and narrow integers add several times faster.
    above, tied, total = np.add.reduceat(flags, starts, axis=1, dtype=np.uint16)
    weight = 1 / np.maximum(total, 1)
    ahead = (2 * flags[0] + flags[1]) * (weight / 2).repeat(size)
    if_all_alike = listed * ((above + tied / 2) * weight**2).repeat(size)
    sums = [np.bincount(peers, each, len(scores)) for each in (if_all_alike, ahead)]
    return Counts(above, tied, total), np.array(sums)
