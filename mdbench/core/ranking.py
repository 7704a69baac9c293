"""Counting the candidates above, and tied with, each held-out pair."""

from dataclasses import replace

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask, sums_of
from mdbench.core.candidate_sums import candidate_sums
from mdbench.core.levels import Levels
from mdbench.core.parts import Axis
from mdbench.core.ranks import Counts, Ranks


def rank_pairs(
    scores: Floats, test: Ints, candidates: Mask, known: Mask, known_pairs: int
) -> Ranks:
    """The ranks of the `test` pairs. `known` marks the training pairs."""
    scores, candidates = np.ascontiguousarray(scores), np.ascontiguousarray(candidates)
    mirna, disease = test.T
    mirna_degrees, disease_degrees = sums_of(known, axis=1), sums_of(known, axis=0)
    levels = Levels(scores, test, candidates)
    own = levels.of_held_out(mirna, disease)
    overall = _count_in_one_list(levels.matrix, own)
    cold_mirnas, cold_diseases = mirna_degrees == 0, disease_degrees == 0
    cold_parts = levels.matrix[cold_mirnas], levels.matrix[:, cold_diseases][~cold_mirnas]
    cold = _count_in_one_list(np.concatenate(cold_parts, axis=None), own)
    matched, matched_sums = rank_among_matched(scores, test, candidates, mirna_degrees)
    ranks = Ranks(
        mirna=mirna,
        disease=disease,
        score=scores[mirna, disease].astype(np.float64),
        mirna_degree=mirna_degrees[mirna],
        disease_degree=disease_degrees[disease],
        overall=overall,
        in_disease=_count_in_own_lists(levels, "disease", test),
        in_mirna=_count_in_own_lists(levels, "mirna", test),
        warm=Counts(*(every - part for every, part in zip(overall, cold, strict=True))),
        matched=matched,
        shape=(len(mirna_degrees), len(disease_degrees)),
        known_pairs=known_pairs,
        training_density=float(mirna_degrees.sum() / known.size),
    )
    return replace(ranks, candidate_sums=candidate_sums(levels, ranks, matched_sums))


def _count_in_one_list(listed: Ints, own: Ints) -> Counts:
    total = np.full(len(own), np.count_nonzero(listed))
    if len(own) == 1:  # Leave-one-out: two passes cost less than a histogram.
        above, tied = np.count_nonzero(listed > own), np.count_nonzero(listed == own)
        return Counts(np.array([above]), np.array([tied]), total)
    at_level = np.bincount(listed.ravel(), minlength=int(own.max(initial=0)) + 1)
    return Counts(listed.size - at_level.cumsum()[own], at_level[own], total)


def _count_in_own_lists(levels: Levels, side: Axis, test: Ints) -> Counts:
    counts = np.empty((3, len(test)), dtype=np.int64)
    for some, own, listed in levels.lists(side, *test.T):
        counts[:, some] = [sums_of(each, 1) for each in (listed > own, listed == own, listed > 0)]
    return Counts(*counts)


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
        # Peers are the miRNAs of a pair's own degree, its own included. Those of all pairs stand in
        # one flat array.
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
