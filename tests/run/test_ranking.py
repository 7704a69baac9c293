import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mdbench.runner.ranking import rank_pairs


@given(st.integers(0, 2**32), st.integers(1, 9), st.integers(1, 9), st.integers(1, 12))
def test_counts_match_counting_pair_by_pair(seed, mirnas, diseases, held):
    rng = np.random.default_rng(seed)
    shape = mirnas, diseases
    scores = rng.integers(-2, 3, shape).astype(rng.choice(["float32", "float64"]))
    test = rng.permutation(np.argwhere(np.ones(shape)))[:held]
    known, candidates = rng.random(shape) < 0.15, rng.random(shape) < 0.8
    known[tuple(test.T)] = candidates[tuple(test.T)] = False
    candidates &= ~known
    ranks = rank_pairs(scores.copy(), test, candidates, known, 1)
    rows, columns = np.indices(shape)
    for index, (mirna, disease) in enumerate(test):
        lists = {
            "overall": candidates,
            "in_disease": candidates & (columns == disease),
            "in_mirna": candidates & (rows == mirna),
            "warm": candidates & np.outer(known.any(axis=1), known.any(axis=0)),
        }
        for name, among in lists.items():
            rivals, own = scores[among], scores[mirna, disease]
            expected = [(rivals > own).sum(), (rivals == own).sum(), len(rivals)]
            assert [count[index] for count in getattr(ranks, name)] == expected
        assert ranks.mirna_degree[index] == known[mirna].sum()
        assert ranks.disease_degree[index] == known[:, disease].sum()
