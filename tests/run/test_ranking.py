from dataclasses import asdict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mdbench.core import levels, ranking
from mdbench.core.ranking import rank_pairs
from mdbench.runner.record import Record, packed, record_in
from tests.metrics.cases import random_case


@given(st.integers(0, 2**32), st.integers(1, 9), st.integers(1, 9), st.integers(1, 12))
def test_counts_match_counting_pair_by_pair(seed, mirnas, diseases, held):
    rng = np.random.default_rng(seed)
    shape = mirnas, diseases
    scores = rng.integers(-2, 3, shape).astype(rng.choice(["float32", "float64"]))
    # Scores that differ only in their last bits, and zeros of either sign.
    scores *= rng.choice([-1, 1, 1 + np.finfo(scores.dtype).eps], shape).astype(scores.dtype)
    if rng.random() < 0.5:
        scores = np.asfortranarray(scores)
    test = rng.permutation(np.argwhere(np.ones(shape)))[:held]
    known, candidates = rng.random(shape) < 0.15, rng.random(shape) < 0.8
    known[tuple(test.T)] = candidates[tuple(test.T)] = False
    candidates &= ~known
    ranks = rank_pairs(scores.copy("K"), test, candidates, known, 1)
    rows, columns = np.indices(shape)
    degrees = known.sum(axis=1)
    for index, (mirna, disease) in enumerate(test):
        lists = {
            "overall": candidates,
            "in_disease": candidates & (columns == disease),
            "in_mirna": candidates & (rows == mirna),
            "warm": candidates & np.outer(known.any(axis=1), known.any(axis=0)),
            "matched": candidates & (columns == disease) & (degrees == degrees[mirna])[:, None],
        }
        for name, among in lists.items():
            others, own = scores[among], scores[mirna, disease]
            expected = [(others > own).sum(), (others == own).sum(), len(others)]
            assert [count[index] for count in getattr(ranks, name)] == expected
        assert ranks.mirna_degree[index] == known[mirna].sum()
        assert ranks.disease_degree[index] == known[:, disease].sum()


def test_a_large_matrix_shows_the_disease_that_fills_the_top_and_is_stored_exactly():
    rng = np.random.default_rng(0)
    scores, role = rng.normal(size=(400, 300)), rng.random((400, 300))
    scores[:, 7] += 3
    ranks = rank_pairs(scores + (role < 0.01), np.argwhere(role < 0.01), role > 0.05, role < 0, 1)
    assert list(ranks.candidate_sums["overall disease"][1:].argmax(axis=1)) == [7, 7, 7]
    restored = record_in(packed(Record(ranks, 0), None)).ranks
    np.testing.assert_equal(asdict(restored), asdict(ranks))


def test_ranking_a_few_pairs_at_a_time_changes_nothing(monkeypatch):
    case = random_case(0, (90, 9))
    whole = case.ranks()
    monkeypatch.setattr(ranking, "_COMPARISONS_AT_ONCE", 100)
    monkeypatch.setattr(levels, "_LEVELS_AT_ONCE", 200)
    np.testing.assert_equal(asdict(case.ranks()), asdict(whole))


def test_a_score_of_minus_infinity_ties_with_candidates_only():
    scores, test = np.full((3, 3), -np.inf), np.array([[0, 0], [1, 1]])
    candidates = np.eye(3, k=1, dtype=bool)
    ranks = rank_pairs(scores, test, candidates, np.zeros((3, 3), dtype=bool), 2)
    for counts in (ranks.overall, ranks.in_disease, ranks.in_mirna, ranks.matched):
        assert not counts.above.any() and np.array_equal(counts.tied, counts.total)
