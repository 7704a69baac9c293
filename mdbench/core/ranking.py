"""Counting the candidates above, and tied with, each held-out pair."""

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask
from mdbench.core.matching import rank_among_matched
from mdbench.core.ranks import Counts, Ranks
from mdbench.core.rivals import VIEWS
from mdbench.core.tallies import rivals_in_rows, rivals_overall


def rank_pairs(
    scores: Floats, test: Ints, candidates: Mask, known: Mask, known_pairs: int
) -> Ranks:
    """The ranks of the `test` pairs. `known` marks the training pairs."""
    mirna, disease = test.T
    held = scores[mirna, disease]
    mirna_degrees, disease_degrees = _sums(known, axis=1), _sums(known, axis=0)
    cold_mirnas, cold_diseases = mirna_degrees == 0, disease_degrees == 0
    cold_scores = [
        scores[cold_mirnas][candidates[cold_mirnas]],
        scores[:, cold_diseases][candidates[:, cold_diseases] & ~cold_mirnas[:, None]],
    ]
    overall = _count_in_list(scores[candidates], held)
    cold = _count_in_list(np.concatenate(cold_scores), held)
    in_disease = _count_in_rows(scores.T, candidates.T, disease, held)
    in_mirna = _count_in_rows(scores, candidates, mirna, held)
    rivals = {
        ("disease", "mirna"): rivals_in_rows(scores.T, candidates.T, disease, held, in_disease),
        ("mirna", "disease"): rivals_in_rows(scores, candidates, mirna, held, in_mirna),
    }
    rivals["overall", "mirna"], rivals["overall", "disease"] = rivals_overall(
        scores, candidates, held, overall
    )
    matched, matched_rivals = rank_among_matched(scores, test, candidates, mirna_degrees)
    return Ranks(
        mirna=mirna,
        disease=disease,
        score=held.astype(np.float64),
        mirna_degree=mirna_degrees[mirna],
        disease_degree=disease_degrees[disease],
        overall=overall,
        in_disease=in_disease,
        in_mirna=in_mirna,
        warm=Counts(*(every - part for every, part in zip(overall, cold, strict=True))),
        matched=matched,
        known_pairs=known_pairs,
        training_density=float(mirna_degrees.sum() / known.size),
        rivals=np.array([rivals[view] for view in VIEWS]),
        matched_rivals=matched_rivals.astype(np.float32),
    )


def _sums(mask: Mask, axis: int) -> Ints:
    # A side is at most 20,000 long, and narrow integers add several times faster.
    sums: Ints = mask.view(np.uint8).sum(axis=axis, dtype=np.uint16)
    return sums.astype(np.int64)


def _count_in_list(rivals: Floats, held: Floats) -> Counts:
    total = np.full(len(held), len(rivals))
    if len(held) == 1:  # Leave-one-out: two passes cost less than a sort.
        above, tied = np.count_nonzero(rivals > held), np.count_nonzero(rivals == held)
        return Counts(np.array([above]), np.array([tied]), total)
    rivals.sort()
    below, not_above = rivals.searchsorted(held, "left"), rivals.searchsorted(held, "right")
    return Counts(total - not_above, not_above - below, total)


def _count_in_rows(scores: Floats, candidates: Mask, rows: Ints, held: Floats) -> Counts:
    if len(held) == 1:
        return _count_in_list(scores[rows[0]][candidates[rows[0]]], held)
    used, row_of = np.unique(rows, return_inverse=True)
    rivals, counted = scores[used], candidates[used]
    rivals[~counted] = np.inf
    rivals.sort(axis=1)
    total = _sums(counted, axis=1)[row_of]
    below = _bisect(rivals, row_of, held, np.less)
    not_above = _bisect(rivals, row_of, held, np.less_equal)
    return Counts(total - not_above, not_above - below, total)


def _bisect(ordered: Floats, rows: Ints, held: Floats, precedes: np.ufunc) -> Ints:
    """How many entries of its own sorted row precede each held-out score."""
    width = ordered.shape[1]
    count = np.zeros(len(held), dtype=np.int64)
    for bit in reversed(range(width.bit_length())):
        trial = np.minimum(count + (1 << bit), width)
        count = np.where(precedes(ordered[rows, trial - 1], held), trial, count)
    return count
