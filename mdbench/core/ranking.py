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
    scores, candidates = np.ascontiguousarray(scores), np.ascontiguousarray(candidates)
    mirna, disease = test.T
    held = scores[mirna, disease]
    mirna_degrees, disease_degrees = _sums(known, axis=1), _sums(known, axis=0)
    per_mirna, per_disease = _sums(candidates, axis=1), _sums(candidates, axis=0)
    # With all other pairs at the bottom, no later step needs the mask.
    field = scores.copy()
    field.put(np.flatnonzero(~candidates), -np.inf)
    in_disease = _count_in_rows(field.T, disease, held, per_disease[disease])
    in_mirna = _count_in_rows(field, mirna, held, per_mirna[mirna])
    overall = _count_in_list(field.ravel(), held, per_mirna.sum())
    cold_mirnas, cold_diseases = mirna_degrees == 0, disease_degrees == 0
    cold_scores = [
        scores[cold_mirnas][candidates[cold_mirnas]],
        scores[:, cold_diseases][candidates[:, cold_diseases] & ~cold_mirnas[:, None]],
    ]
    cold = _count_in_list(np.concatenate(cold_scores), held, sum(map(len, cold_scores)))
    rivals = {
        ("disease", "mirna"): rivals_in_rows(field.T, candidates.T, disease, held, in_disease),
        ("mirna", "disease"): rivals_in_rows(field, candidates, mirna, held, in_mirna),
    }
    rivals["overall", "mirna"], rivals["overall", "disease"] = rivals_overall(
        field, per_mirna, per_disease, held, overall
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


def _count_in_list(field: Floats, held: Floats, candidates: int) -> Counts:
    total = np.full(len(held), candidates)
    if len(held) == 1:  # Leave-one-out: two passes cost less than a sort.
        above, reached = np.count_nonzero(field > held), np.count_nonzero(field >= held)
        return _counts(np.array([above]), np.array([reached]), total)
    ordered = np.sort(field)
    # Searching for scores in their order stays within the processor's cache.
    rising, place = np.unique(held, return_inverse=True)
    below = ordered.searchsorted(rising, "left")[place]
    not_above = ordered.searchsorted(rising, "right")[place]
    return _counts(len(field) - not_above, len(field) - below, total)


def _count_in_rows(field: Floats, rows: Ints, held: Floats, total: Ints) -> Counts:
    if len(held) == 1:
        return _count_in_list(field[rows[0]], held, total[0])
    used = np.bincount(rows, minlength=len(field)) > 0
    ordered, width = np.ascontiguousarray(field[used]), field.shape[1]
    ordered.sort(axis=1)
    starts = (used.cumsum() - 1)[rows] * width
    below = _bisect(ordered.ravel(), starts, width, held, np.less)
    not_above = _bisect(ordered.ravel(), starts, width, held, np.less_equal)
    return _counts(width - not_above, width - below, total)


def _counts(above: Ints, above_or_tied: Ints, total: Ints) -> Counts:
    # A score of minus infinity would tie with pairs that are not candidates.
    return Counts(above, np.minimum(above_or_tied, total) - above, total)


def _bisect(ordered: Floats, starts: Ints, width: int, held: Floats, precedes: np.ufunc) -> Ints:
    """How many entries of its own sorted row, which begins at its start, precede each score."""
    place = starts.copy()
    while width > 1:
        half = width // 2
        place += half * precedes(ordered.take(place + half), held)
        width -= half
    return np.asarray(place - starts + precedes(ordered.take(place), held))
