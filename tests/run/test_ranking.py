import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mdbench.core.ranking import rank_pairs
from mdbench.core.rivals import GROUPS, VIEWS
from mdbench.runner.record import Record, packed, record_in


@given(st.integers(0, 2**32), st.integers(1, 9), st.integers(1, 9), st.integers(1, 12))
def test_counts_match_counting_pair_by_pair(seed, mirnas, diseases, held):
    rng = np.random.default_rng(seed)
    shape = mirnas, diseases
    scores = rng.integers(-2, 3, shape).astype(rng.choice(["float32", "float64"]))
    if rng.random() < 0.5:
        scores = np.asfortranarray(scores)
    test = rng.permutation(np.argwhere(np.ones(shape)))[:held]
    known, candidates = rng.random(shape) < 0.15, rng.random(shape) < 0.8
    known[tuple(test.T)] = candidates[tuple(test.T)] = False
    candidates &= ~known
    ranks = rank_pairs(scores.copy("K"), test, candidates, known, 1)
    rows, columns = np.indices(shape)
    degrees = known.sum(axis=1)
    tallies = np.zeros((len(VIEWS), GROUPS))
    for index, (mirna, disease) in enumerate(test):
        lists = {
            "overall": candidates,
            "in_disease": candidates & (columns == disease),
            "in_mirna": candidates & (rows == mirna),
            "warm": candidates & np.outer(known.any(axis=1), known.any(axis=0)),
            "matched": candidates & (columns == disease) & (degrees == degrees[mirna])[:, None],
        }
        for name, among in lists.items():
            rivals, own = scores[among], scores[mirna, disease]
            expected = [(rivals > own).sum(), (rivals == own).sum(), len(rivals)]
            assert [count[index] for count in getattr(ranks, name)] == expected
        assert ranks.mirna_degree[index] == known[mirna].sum()
        assert ranks.disease_degree[index] == known[:, disease].sum()
        ahead = np.sign(scores - scores[mirna, disease]) + 1
        for view, (kind, side) in enumerate(VIEWS):
            among = lists["overall" if kind == "overall" else f"in_{kind}"]
            owners = rows if side == "mirna" else columns
            tallies[view] += np.bincount(owners[among], ahead[among], GROUPS)
    assert (ranks.rivals[:, :-1].sum(axis=1) == tallies).all()


def test_a_large_matrix_shows_the_disease_that_floods_the_top_and_is_stored_exactly():
    rng = np.random.default_rng(0)
    scores, role = rng.normal(size=(400, 300)), rng.random((400, 300))
    scores[:, 7] += 3
    ranks = rank_pairs(scores + (role < 0.01), np.argwhere(role < 0.01), role > 0.05, role < 0, 1)
    assert ranks.rivals[VIEWS.index(("overall", "disease")), :5].sum(axis=0).argmax() == 7
    restored = record_in(packed(Record(ranks, 0), None)).ranks
    for name, value in vars(ranks).items():
        assert np.array_equal(getattr(restored, name), value)


def test_a_score_of_minus_infinity_ties_with_candidates_only():
    scores, test = np.full((3, 3), -np.inf), np.array([[0, 0], [1, 1]])
    candidates = np.eye(3, k=1, dtype=bool)
    ranks = rank_pairs(scores, test, candidates, np.zeros((3, 3), dtype=bool), 2)
    for counts in (ranks.overall, ranks.in_disease, ranks.in_mirna, ranks.matched):
        assert not counts.above.any() and np.array_equal(counts.tied, counts.total)
