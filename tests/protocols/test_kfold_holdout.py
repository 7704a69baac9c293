from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdbench
from mdbench import mask_of
from mdbench.core.twins import with_twins
from mdbench.runner.packed_splits import packed_splits
from mdbench_plugins.protocols.holdout import Holdout
from mdbench_plugins.protocols.kfold_holdout import KFoldHoldout
from tests.run.support import SMALL

DATA = mdbench.load(SMALL)
NEGATIVES = st.sampled_from(["all", "1:1", "1:3"])


@given(st.integers(0, 999), NEGATIVES, st.sampled_from(["all", "disease"]))
def test_the_test_is_in_no_fold_and_the_final_fit_has_all_the_rest(seed, negatives, within):
    protocol = KFoldHoldout(folds=3, repeats=2, negatives=negatives, within=within)
    *folds, final = packed_splits(protocol, DATA, seed)
    test = mask_of(final.test(), DATA.shape)
    assert test.sum() == 48 and np.array_equal(final.known(), DATA.known & ~test)
    assert np.array_equal(final.test(), packed_splits(Holdout(), DATA, seed)[0].test())
    held_out = [mask_of(fold.test(), DATA.shape) for fold in folds]
    assert np.array_equal(np.sum(held_out, axis=0), 2 * final.known())
    for fold in folds:
        assert not (test & (fold.known() | fold.candidates())).any()
        assert np.array_equal(fold.queries(), ~fold.known())
    parts = [packed_splits(each, DATA, seed) for each in protocol.expanded_entries().values()]
    assert [each.digest for each in (*parts[0], *parts[1])] == [
        each.digest for each in (*folds, final)
    ]


@pytest.mark.parametrize("negatives", ["all", "1:1", "degree-matched"])
def test_other_test_pairs_change_nothing_that_any_fit_is_shown(negatives):
    protocol = KFoldHoldout(negatives=negatives)
    (aside,) = Holdout().splits(DATA, 0)
    pairs = DATA.pairs.copy()
    moved = mask_of(aside.test, DATA.shape)[*pairs.T]
    pairs[moved] = np.random.default_rng(0).permutation(np.argwhere(~DATA.known))[: moved.sum()]
    one, other = (packed_splits(protocol, each, 0) for each in (DATA, replace(DATA, pairs=pairs)))
    assert [each.view_digest for each in one] == [each.view_digest for each in other]
    assert one[-1].digest != other[-1].digest


@given(st.integers(0, 999), NEGATIVES)
def test_no_fold_meets_a_scored_test_pair_under_another_name(seed, negatives):
    data = replace(DATA, mirna_groups=np.arange(40) // 2)
    *folds, final = packed_splits(KFoldHoldout(negatives=negatives), data, seed)
    test = with_twins(mask_of(final.test(), data.shape), data.mirna_groups, data.disease_groups)
    assert final.twins == 48 - len(final.test()) > 0
    for fold in folds:
        met = fold.known() | fold.candidates() | mask_of(fold.test(), data.shape)
        assert not (test & met).any()


def test_results_and_exports_keep_the_two_figures_apart(tmp_path):
    entry = {"name": "kfold-holdout", "label": "cv", "folds": 3, "negatives": "1:2"}
    suite = {"datasets": [SMALL], "models": ["random"], "protocols": [entry], "metrics": ["ap"]}
    table = mdbench.run(suite, debug=True).table
    assert dict(zip(table.protocol, table.n, strict=True)) == {"cv-folds": 3, "cv-test": 1}
    imported = [
        {"name": "imported", "label": row.protocol, "path": row.folder}
        for row in mdbench.export_splits(suite, out=tmp_path).itertuples()
    ]
    assert mdbench.run(suite | {"protocols": imported}, debug=True).table.equals(table)
