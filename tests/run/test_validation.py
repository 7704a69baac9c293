"""`train.validation()` cuts as the protocol does."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import mdbench
from mdbench.core.literature import Literature
from mdbench.core.validation import Cutter
from mdbench_plugins.datasets.simulated import Simulated
from tests.run.support import SMALL, first_fit

SEEN = []


class Dated(Simulated):
    """Each pair has one paper, and papers have three pairs each."""

    name = "dated"

    def load(self):
        data = super().load()
        order = np.random.default_rng(0).permutation(len(data.pairs))
        return replace(data, evidence={"pair": np.arange(len(order)), "pmid": 1000 + order // 3})


class Spy(mdbench.Model):
    name = "spy"
    entity_order: str = "file"  # These tests look at its rows by the dataset's indices.
    new_disease = new_mirna = True

    def score(self, train):
        SEEN.append(train)
        train.validation()
        return train.associations


DATED = Dated(mirnas=40, diseases=30, associations=300)


def view(protocol):
    first_fit({"datasets": [DATED], "models": [Spy()], "protocols": [protocol]})
    return SEEN.pop()


def test_random_folds_cover_the_training_pairs_once_with_similarities_rebuilt():
    train = view("kfold")
    folds = train.validation(4)
    held_out = np.concatenate([fold.test for fold in folds])
    assert sorted(held_out.tolist()) == train.pairs.tolist()
    for fold in folds:
        direct = mdbench.training_view(DATED, "ncpmda", fold.train.pairs)
        np.testing.assert_array_equal(fold.train.mirna_similarity, direct.mirna_similarity)
        assert not np.array_equal(fold.train.mirna_similarity, train.mirna_similarity)
    assert len(train.validation().test) == len(train.pairs) // 5


@pytest.mark.parametrize(
    ("protocol", "cut", "sides"),
    [("new-mirna", "mirnas", [0]), ("new-disease", "diseases", [1]), ("new-both", "both", [0, 1])],
)
def test_entities_are_held_out_whole(protocol, cut, sides):
    for fold in view(protocol).validation(3):
        assert fold.cut == cut
        for side in sides:
            ranked = np.concatenate([fold.test, np.argwhere(fold.candidates)])[:, side]
            assert not np.isin(ranked, fold.train.pairs[:, side]).any()


def test_a_forecast_is_validated_on_the_latest_training_papers():
    data = DATED.load()
    paper = dict(zip(map(tuple, data.pairs.tolist()), data.evidence["pmid"], strict=True))

    def papers(pairs):
        return [paper[pair] for pair in map(tuple, pairs.tolist())]

    train = view({"name": "temporal", "pmid": 1079})
    once = train.validation()
    assert (once.cut, max(papers(once.train.pairs))) == ("latest", 1063)
    assert 1063 < min(papers(once.test)) <= max(papers(once.test)) <= 1079
    later, earlier = train.validation(2)
    assert max(papers(earlier.train.pairs)) < min(papers(earlier.test))
    assert max(papers(earlier.test)) <= max(papers(later.train.pairs)) < min(papers(later.test))
    assert once.train.validation().cut == "latest"


def test_another_cut_can_be_asked_for_and_is_not_reported_as_the_protocols():
    train = view("kfold")
    fold = train.validation(cut="diseases")
    assert fold.cut == "diseases"
    assert not np.isin(fold.test[:, 1], fold.train.pairs[:, 1]).any()
    assert train.cuts_made == {"pairs"}


def test_leave_one_out_is_validated_on_random_pairs():
    assert view({"name": "loocv", "sample": 2}).validation().cut == "pairs"


def test_the_report_says_when_validation_could_not_follow_the_protocol():
    other = {"name": "external", "test": {**SMALL, "seed": 1}}
    tuned = {"name": "rlsmda", "tune": {"over": {"eta": [0.1, 1]}}}
    table = mdbench.run({"datasets": [SMALL], "models": [tuned], "protocols": [other]}).table
    notes = table.groupby("model").note.first()
    assert "random pairs" in notes["rlsmda"]
    assert notes["degree"] == ""


def test_its_auc_is_scikit_learns():
    fold = mdbench.training_view(SMALL, "degree").validation()
    scores = np.random.default_rng(0).integers(5, size=fold.train.shape).astype(float)
    ranked = np.concatenate([scores[tuple(fold.test.T)], scores[fold.candidates]])
    expected = roc_auc_score(np.arange(len(ranked)) < len(fold.test), ranked)
    assert fold.auc(scores) == pytest.approx(expected)


@given(
    seed=st.integers(0, 10**6),
    cut=st.sampled_from(["pairs", "mirnas", "diseases", "both", "papers", "latest"]),
    folds=st.sampled_from([None, 2, 4]),
)
def test_nothing_that_is_ranked_is_in_training_under_any_name(seed, cut, folds):
    rng = np.random.default_rng(seed)
    known = rng.random((14, 11)) < 0.25
    groups = rng.integers(12, size=14), rng.integers(10, size=11)
    reports = np.column_stack([rng.integers(20, size=known.sum()), np.argwhere(known)])
    cutter = Cutter(known, Literature(np.unique(reports, axis=0), {}), groups, None, rng)

    def named(pairs):
        return {(groups[0][i], groups[1][j]) for i, j in pairs}

    for split in cutter.splits(cut, folds)[1]:
        train = split.known
        assert not named(split.test) & named(np.argwhere(train))
        assert not named(np.argwhere(split.candidates)) & named(np.argwhere(known))
        asked = split.queries | train
        assert asked[np.ix_(split.queries.any(axis=1), split.queries.any(axis=0))].all()
        assert split.queries[tuple(split.test.T)].all()
