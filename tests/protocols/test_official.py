"""A dataset's own split is scored as it is given."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu

import mdbench
from mdbench import Data, HeldOut, InputError, OwnSplit, Side, Skip, mask_of
from mdbench.runner.packed_splits import packed_splits, splits_of
from mdbench_plugins.protocols.imported import Imported
from mdbench_plugins.protocols.official import Official
from tests.data.spy import views
from tests.protocols.toys import cells

SHAPE = 9, 7


def with_own_split(seed=0):
    shuffled = np.random.default_rng(seed).permutation(np.argwhere(np.ones(SHAPE)))
    test = HeldOut(shuffled[:6], shuffled[30:42], last_training_pmid=200)
    validation = HeldOut(shuffled[6:11], shuffled[42:47], last_training_pmid=100)
    mirnas = tuple(f"mir-{row + 1}" for row in range(SHAPE[0]))
    diseases = tuple(f"disease {column}" for column in range(SHAPE[1]))
    return Data(mirnas, diseases, shuffled[:30], own_split=OwnSplit(test, validation))


class Theirs(mdbench.Dataset):
    """A third party's dataset. Its first miRNA has a target from each period."""

    name = "theirs"

    def load(self):
        return with_own_split()

    def side_data(self):
        listed = np.array(["EARLY;LATE;MIDDLE"] + [""] * (SHAPE[0] - 1))
        papers = np.array([[0, "EARLY", 50], [0, "MIDDLE", 150], [0, "LATE", 250]])
        return {"targets": Side(lambda _: listed, independent=True, by_paper=lambda _: papers)}


@given(st.integers(0, 999), st.integers(0, 9))
def test_the_split_is_the_given_one_whatever_the_seed(data_seed, seed):
    data = with_own_split(data_seed)
    test, validation = data.own_split
    (split,) = splits_of(Official(), data, seed)
    assert cells(split.train) == cells(data.pairs[6:])
    assert cells(split.validation.train) == cells(data.pairs[11:])
    for made, listed in ((split, test), (split.validation, validation)):
        assert cells(made.test) == cells(listed.pairs)
        assert cells(np.argwhere(made.candidates)) == cells(listed.negatives)
    assert split.negative_ratio == 2


def test_a_model_gets_the_own_validation_and_no_sign_of_the_sample_or_of_later_papers(tmp_path):
    train = views(Theirs(), "official", tmp_path)[0]
    assert np.array_equal(train.queries, ~train.known)
    inner = train.validation()
    assert inner.cut == "given"
    assert cells(inner.train.pairs) == cells(with_own_split().pairs[11:])
    assert (train.side["targets"][0], inner.train.side["targets"][0]) == ("EARLY;MIDDLE", "EARLY")


def test_it_is_exported_without_loss(tmp_path):
    suite = {"datasets": [Theirs()], "models": ["degree"], "protocols": ["official"]}
    (folder,) = mdbench.export_splits(suite, out=tmp_path)["folder"]
    (given,), (read,) = (
        packed_splits(protocol, with_own_split(), 0)
        for protocol in (Official(), Imported(path=folder))
    )
    assert read.digest == given.digest
    assert (read.papers.last, read.validation.papers.last) == (200, 100)


def test_twins_are_scored_and_counted():
    data = replace(with_own_split(), disease_groups=np.zeros(SHAPE[1], dtype=int))
    (split,) = splits_of(Official(), data, 0)
    assert (len(split.test), split.candidates.sum()) == (6, 12) and split.twins > 0


def test_validation_is_optional():
    data = with_own_split()
    (split,) = splits_of(Official(), replace(data, own_split=OwnSplit(data.own_split.test)), 0)
    assert split.validation is None and len(split.test) == 6


def test_it_is_skipped_without_an_own_split():
    with pytest.raises(Skip, match="no split of its own"):
        splits_of(Official(), replace(with_own_split(), own_split=None), 0)


TEST, VALIDATION = with_own_split().own_split


@pytest.mark.parametrize(
    ("own_split", "message"),
    [
        (OwnSplit(TEST._replace(negatives=VALIDATION.pairs)), "5 .* test negatives are known"),
        (OwnSplit(TEST._replace(pairs=TEST.pairs[[0, 0, 1]])), "1 .* test pairs are repeats"),
        (OwnSplit(TEST._replace(pairs=VALIDATION.negatives)), "5 .* test pairs are not among"),
        (OwnSplit(TEST._replace(pairs=TEST.pairs - 9)), "0-based indices"),
        (OwnSplit(TEST._replace(negatives=TEST.negatives + 9)), "0-based indices"),
        (OwnSplit(TEST._replace(pairs=TEST.pairs[:0])), "one or more rows"),
        (OwnSplit(TEST, TEST), "6 .* validation pairs are not among"),
    ],
)
def test_a_faulty_split_is_refused(own_split, message):
    with pytest.raises(InputError, match=message):
        splits_of(Official(), replace(with_own_split(), own_split=own_split), 0)


@pytest.mark.real_data
def test_timely_has_its_published_lists_also_from_the_cache():
    for data in (mdbench.load("timely"), mdbench.load("timely")):
        test, validation = data.own_split
        assert (len(test.pairs), len(test.negatives)) == (18288, 18280)
        assert (len(validation.pairs), len(validation.negatives)) == (10224, 9407)
        assert validation.last_training_pmid < test.last_training_pmid < 33_000_000


@pytest.mark.real_data
def test_degree_on_timely(tmp_path):
    suite = {"datasets": ["timely"], "models": ["degree"], "protocols": ["official"]}
    results = mdbench.run(suite | {"metrics": ["auc", "ap-all"]}, cache=tmp_path, jobs=1)
    means = results.table.set_index("metric")["mean"].dropna()
    assert list(means.index) == ["auc"]

    data = mdbench.load("timely")
    test = data.own_split.test
    train = data.known & ~mask_of(test.pairs, data.shape)
    rows, columns = train.sum(axis=1) + 1, train.sum(axis=0) + 1
    held_out, negatives = (rows[each[:, 0]] * columns[each[:, 1]] for each in test[:2])
    wins = mannwhitneyu(held_out, negatives).statistic
    assert means["auc"] == pytest.approx(wins / len(held_out) / len(negatives))
