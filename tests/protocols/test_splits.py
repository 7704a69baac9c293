from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from sklearn.metrics import roc_auc_score

import mdbench
from mdbench import Data, Dataset, InputError, Skip
from mdbench.runner.packed_splits import splits_of
from mdbench_plugins.protocols.external import External
from mdbench_plugins.protocols.holdout import Holdout
from mdbench_plugins.protocols.kfold import KFold
from mdbench_plugins.protocols.loocv import LeaveOneOut
from mdbench_plugins.protocols.new_both import NewBoth
from mdbench_plugins.protocols.new_disease import NewDisease
from mdbench_plugins.protocols.new_mirna import NewMirna
from mdbench_plugins.protocols.temporal import Temporal
from tests.protocols.toys import Toy, candidates, cells, toy

DATA = toy()
KNOWN = cells(DATA.pairs)
SAMPLING = [
    KFold(repeats=2),
    KFold(within="disease"),
    Holdout(repeats=2),
    NewDisease(),
    NewDisease(diseases=["illness1", "illness2"]),
    NewMirna(),
    NewMirna(mirnas=["hsa-mir-1"]),
    NewBoth(folds=3),
    Temporal(pmid=700),
    Temporal(later=Toy(draw=1)),
    External(test=Toy(draw=2)),
]
EVERY = [
    LeaveOneOut(),
    LeaveOneOut(scope="local", sample=100),
    *(
        protocol.model_copy(update={"negatives": negatives})
        for protocol in SAMPLING
        for negatives in ("all", "1:1", "1:3", "degree-matched")
    ),
]


def title(protocol):
    return f"{protocol.name}-{getattr(protocol, 'negatives', 'all')}"


def auc(scores, split):
    positives, negatives = scores[tuple(split.test.T)], scores[split.candidates]
    labels = [1] * len(positives) + [0] * len(negatives)
    return roc_auc_score(labels, np.concatenate([positives, negatives]))


def degrees(split, shape):
    known = mdbench.mask_of(split.train, shape)
    return known.sum(axis=1), known.sum(axis=0)


@pytest.mark.parametrize("protocol", EVERY, ids=title)
def test_splits_are_disjoint_and_repeatable(protocol):
    splits = splits_of(protocol, DATA, 3)
    for split, again in zip(splits, splits_of(protocol, DATA, 3), strict=True):
        train, test = cells(split.train), cells(split.test)
        assert train <= KNOWN and test and not train & test
        assert not candidates(split) & (KNOWN | test)
        assert (train, test, candidates(split)) == (
            cells(again.train),
            cells(again.test),
            candidates(again),
        )


@pytest.mark.parametrize("protocol", EVERY, ids=title)
def test_random_scores_give_a_half(protocol):
    splits = splits_of(protocol, DATA, 0)
    scores, wins = np.random.default_rng(1).random((200, *DATA.shape)), []
    for split in splits[:3]:
        positives, negatives = scores[:, *split.test.T], np.sort(scores[:, split.candidates])
        wins += [
            n.searchsorted(p).mean() / len(n) for p, n in zip(positives, negatives, strict=True)
        ]
    assert np.mean(wins) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("protocol", SAMPLING, ids=title)
def test_degree_matching_takes_away_popularity(protocol):
    matched = splits_of(protocol.model_copy(update={"negatives": "degree-matched"}), DATA, 0)
    for split, full in zip(matched, splits_of(protocol, DATA, 0), strict=True):
        rows, columns = degrees(split, DATA.shape)

        def strata(pairs, rows=rows, columns=columns):
            return Counter((rows[mirna], columns[disease]) for mirna, disease in pairs)

        most = strata(cells(full.test)) & strata(candidates(full))
        assert strata(cells(split.test)) == strata(candidates(split)) == most
        assert split.dropped - full.dropped == len(full.test) - len(split.test)
        assert cells(split.train) == cells(full.train)
    assert auc(np.outer(rows + 1, columns + 1), split) == pytest.approx(0.5)


@pytest.mark.parametrize("ratio", [1, 3, 1000])
def test_sampled_negatives_keep_the_folds_and_state_their_true_ratio(ratio):
    for split, full in zip(
        splits_of(KFold(negatives=f"1:{ratio}"), DATA, 0), splits_of(KFold(), DATA, 0), strict=True
    ):
        assert cells(split.test) == cells(full.test)
        assert split.candidates.sum() == min(ratio * len(split.test), full.candidates.sum())
        assert split.negative_ratio == split.candidates.sum() / len(split.test)


@pytest.mark.parametrize("negatives", [61, "1:0", "2:1", "some"])
def test_other_negatives_are_refused(negatives):
    with pytest.raises(ValidationError, match="ratio in quotes"):
        KFold(negatives=negatives)


def test_kfold_cuts_the_seeds_permutation_and_repeats_only_add():
    one, three = splits_of(KFold(), DATA, 0), splits_of(KFold(repeats=3), DATA, 0)
    order = np.random.default_rng(0).permutation(len(DATA.pairs))
    assert np.array_equal(np.concatenate([split.test for split in one]), DATA.pairs[order])
    assert [cells(split.test) for split in three[:5]] == [cells(split.test) for split in one]
    assert cells(three[5].test) != cells(three[0].test)
    assert len({id(split.candidates) for split in three}) == 1


@given(st.integers(0, 999), st.integers(2, 9), st.sampled_from(["all", "disease"]))
def test_kfold_tests_each_pair_once_in_even_folds(seed, folds, within):
    splits = splits_of(KFold(folds=folds, within=within), DATA, seed)
    assert sorted(pair for split in splits for pair in cells(split.test)) == sorted(KNOWN)
    assert all(cells(split.train) == KNOWN - cells(split.test) for split in splits)
    counts = np.array([np.bincount(split.test[:, 1], minlength=40) for split in splits])
    assert np.ptp(counts.sum(axis=1)) <= 1
    assert within == "all" or np.ptp(counts, axis=0).max() <= 1


def test_holdout_takes_its_fraction():
    (split,) = splits_of(Holdout(fraction=0.25), DATA, 0)
    assert len(split.test) == round(len(KNOWN) / 4) == len(KNOWN) - len(split.train)


def test_leave_one_out_has_the_same_blocks_in_both_scopes():
    blocks = splits_of(LeaveOneOut(), DATA, 0)
    assert sorted(pair for split in blocks for pair in cells(split.test)) == sorted(KNOWN)
    assert all(split.one_at_a_time for split in blocks)
    local = LeaveOneOut(scope="local", sample=90)
    sampled = splits_of(local, DATA, 0)
    assert local.local and [len(split.test) for split in sampled] == [40, 40, 10]
    assert [cells(split.test) for split in sampled[:2]] == [cells(s.test) for s in blocks[:2]]


@pytest.mark.parametrize(("protocol", "side"), [(NewMirna(), 0), (NewDisease(), 1)])
def test_new_entities_have_no_training_pair(protocol, side):
    splits = splits_of(protocol, DATA, 0)
    assert sorted(pair for split in splits for pair in cells(split.test)) == sorted(KNOWN)
    for split in splits:
        held = set(split.test[:, side])
        assert not held & set(split.train[:, side])
        assert candidates(split) == {c for c in cells(np.argwhere(~DATA.known)) if c[side] in held}


def test_new_both_hides_rows_and_columns():
    for split in splits_of(NewBoth(folds=3), DATA, 0):
        ranked = np.array([*cells(split.test), *candidates(split)])
        rows, columns = set(ranked[:, 0]), set(ranked[:, 1])
        assert len(ranked) == len(rows) * len(columns)
        assert cells(split.train) == {
            (m, d) for m, d in KNOWN if m not in rows and d not in columns
        }


TWINS = Data(
    ("a", "b", "c", "d"),
    ("Glioma ", "Asthma", "Glioma", "Gout"),
    np.array([[0, 2], [1, 2], [0, 1], [2, 3], [2, 0]]),
)


def test_a_named_disease_takes_its_twin_with_it():
    (split,) = splits_of(NewDisease(diseases=["GLIOMA"]), TWINS, 0)
    assert split.name == "Glioma"
    assert cells(split.train) == {(0, 1), (2, 3)}
    assert cells(split.test) == {(0, 2), (1, 2)}
    assert candidates(split) == {(3, 2)}


@given(st.integers(0, 999))
def test_twins_share_a_fold(seed):
    folds = [set(split.test[:, 1]) for split in splits_of(NewDisease(folds=3), TWINS, seed)]
    assert {0, 2} in folds


def test_a_misspelt_disease_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'Asthma'"):
        splits_of(NewDisease(diseases=["astma"]), TWINS, 0)


@pytest.mark.parametrize(
    "protocol", [KFold(folds=6), Holdout(fraction=0.01), NewDisease(folds=4), Temporal(pmid=5)]
)
def test_too_little_data_is_skipped(protocol):
    with pytest.raises(Skip):
        splits_of(protocol, TWINS, 0)


def test_a_pair_is_as_old_as_its_first_report():
    pairs = np.array([[0, 0], [1, 1], [0, 1], [2, 0], [2, 2], [1, 2], [3, 0]])
    evidence = {
        "pair": np.array([0, 0, 1, 2, 2, 3, 4, 5, 6]),
        "pmid": np.array([900, 100, 500, 0, 600, 0, 200, 300, 800]),
    }
    data = Data(tuple("abcd"), tuple("xyz"), pairs, evidence)
    (split,) = splits_of(Temporal(pmid=500), data, 0)
    assert cells(split.train) == {(0, 0), (1, 1), (2, 2), (1, 2)}
    assert cells(split.test) == {(0, 1)}
    assert candidates(split) == {(0, 2), (1, 0), (2, 1)}
    assert split.dropped == 2


class Later(Dataset):
    name = "later"

    def load(self):
        mirnas = ("hsa-miR-1", "hsa-mir-2", "hsa-mir-99")
        return Data(mirnas, ("asthma",), np.array([[0, 0], [1, 0], [2, 0]]))


@pytest.mark.parametrize("protocol", [Temporal(later=Later()), External(test=Later())])
def test_outside_pairs_are_new_and_ranked_in_covered_diseases(protocol):
    mirnas = ("hsa-mir-3", "hsa-mir-2", "hsa-mir-1")
    data = Data(mirnas, ("Gout", "Asthma"), np.array([[2, 1], [0, 0]]))
    (split,) = splits_of(protocol, data, 0)
    assert (cells(split.test), candidates(split), split.dropped) == ({(1, 1)}, {(0, 1)}, 1)
    assert cells(split.train) == cells(data.pairs)


def test_temporal_takes_one_kind_of_time():
    with pytest.raises(ValidationError, match="only one of"):
        Temporal(pmid=5, cuts=2)


@pytest.mark.real_data
def test_hmdd2_folds_twins_and_unmatched_share():
    data = mdbench.load("hmdd2")
    assert [len(split.test) + split.twins for split in splits_of(KFold(), data, 0)] == [1086] * 5
    matched = splits_of(KFold(negatives="degree-matched"), data, 0)
    assert sum(split.dropped for split in matched) == 754
    named = NewDisease(diseases=["stomach neoplasms", "Carcinoma, Hepatocellular"])
    stomach, liver = splits_of(named, data, 0)
    assert "Stomach Neoplasms" not in {data.diseases[j].strip() for j in stomach.train[:, 1]}
    assert len(liver.test) == 214
