"""No scored pair is in training under another name, and the view betrays no held-out pair."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import mdbench
from mdbench import Data, Dataset, Protocol, Skip, Split
from mdbench.core.twins import scorable
from mdbench.runner.packed_splits import packed_splits
from mdbench_plugins.datasets.huang2019 import Huang2019
from mdbench_plugins.protocols.external import External
from mdbench_plugins.protocols.holdout import Holdout
from mdbench_plugins.protocols.kfold import KFold
from mdbench_plugins.protocols.loocv import LeaveOneOut
from mdbench_plugins.protocols.new_both import NewBoth
from mdbench_plugins.protocols.new_disease import NewDisease
from mdbench_plugins.protocols.new_mirna import NewMirna
from mdbench_plugins.protocols.temporal import Temporal
from tests.protocols.toys import Twinned, cells, meanings, toy

DATA = mdbench.load(Twinned())
SAMPLING = [
    KFold(),
    KFold(within="disease"),
    Holdout(),
    NewDisease(),
    NewDisease(diseases=["Colon Neoplasms", "illness20"]),
    NewMirna(),
    NewMirna(mirnas=["miR-2-1"]),
    NewBoth(folds=3),
    Temporal(pmid=700),
    External(test=Twinned(draw=1)),
]
NEGATIVES = ("all", "1:1", "1:2", "degree-matched")


class Halves(Protocol):
    """Someone else's protocol, which knows nothing of twins."""

    name = "halves"
    sample: bool = False
    fixed: bool = False
    block: bool = False

    def splits(self, data, seed):
        candidates, ratio = ~data.known, 0.0
        if self.sample:
            candidates &= np.random.default_rng(seed).random(data.shape) < 0.02
            ratio = candidates.sum() / len(data.pairs[1::2])
        split = Split("half", data.pairs[::2], data.pairs[1::2], candidates, self.block, ratio)
        yield replace(split, fixed=self.fixed)


def with_negatives(protocol, negatives):
    return protocol.model_copy(update={"negatives": negatives})


def title(protocol):
    return f"{protocol.name}-{getattr(protocol, 'negatives', '')}"


@given(st.integers(0, 9999))
def test_scorable_agrees_with_comparing_every_two_pairs(seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(5, size=7), rng.integers(5, size=6)
    train, test, other, candidates = (rng.integers(8, size=(7, 6)) == 0 for _ in range(4))

    def lacking(pairs, among):
        return {
            (i, j)
            for i, j in cells(np.argwhere(pairs))
            if not any(
                rows[i] == rows[k] and columns[j] == columns[m] for k, m in np.argwhere(among)
            )
        }

    kept, rivals = scorable(train, np.argwhere(test), candidates, other, rows, columns)
    assert cells(kept) == lacking(test, train)
    assert cells(np.argwhere(rivals)) == lacking(candidates, train | test | other)


@pytest.mark.parametrize(
    "protocol",
    [Halves(), Halves(sample=True), *(with_negatives(p, n) for p in SAMPLING for n in NEGATIVES)],
    ids=title,
)
def test_nothing_scored_is_known_under_another_name(protocol):
    for split in packed_splits(protocol, DATA, 1):
        assert not meanings(split.test()) & meanings(np.argwhere(split.known()))
        true = meanings(DATA.pairs) | meanings(split.test())
        assert not meanings(np.argwhere(split.candidates())) & true
        if split.negative_ratio:
            ratio = split.candidates().sum() / len(split.test())
            assert split.negative_ratio == pytest.approx(ratio)


def test_folds_keep_their_permutation_and_count_their_twins():
    folds = np.array_split(np.random.default_rng(0).permutation(len(DATA.pairs)), 5)
    for split, fold in zip(packed_splits(KFold(), DATA, 0), folds, strict=True):
        train = np.delete(DATA.pairs, fold, axis=0)
        twins = [pair for pair in DATA.pairs[fold] if meanings([pair]) <= meanings(train)]
        assert cells(np.argwhere(split.known())) == cells(train)
        assert cells(split.test()) == cells(DATA.pairs[fold]) - cells(twins)
        assert (split.twins, split.dropped, split.without_twins) == (len(twins), 0, None)
        assert twins and np.array_equal(split.queries(), ~split.known())


@pytest.mark.parametrize(("negatives", "ratio"), [("1:1", 1), ("1:3", 3), ("degree-matched", 1)])
def test_ratios_hold_among_the_scored_pairs(negatives, ratio):
    for split in packed_splits(KFold(negatives=negatives), DATA, 0):
        assert split.twins and split.candidates().sum() == ratio * len(split.test())


@pytest.mark.parametrize("block", [1, 40])
def test_leave_one_out_trains_on_a_pair_that_has_a_twin(block):
    splits = packed_splits(LeaveOneOut(block=block), DATA, 0)
    meaning = {pair: meanings([pair]).pop() for pair in cells(DATA.pairs)}
    listed = list(meaning.values())
    alone = {pair for pair in meaning if listed.count(meaning[pair]) == 1}
    assert set().union(*(cells(split.test()) for split in splits)) == alone
    assert sum(split.twins for split in splits) == len(DATA.pairs) - len(alone) > 0
    for split in splits:
        assert cells(np.argwhere(split.known())) | cells(split.test()) == cells(DATA.pairs)


@pytest.mark.parametrize(
    ("protocol", "side"),
    [(NewDisease(), 1), (NewDisease(diseases=["colon cancer"]), 1), (NewMirna(), 0)],
)
def test_synonyms_and_loci_are_held_out_together(protocol, side):
    for split in packed_splits(protocol, DATA, 0):
        trained = {pair[side] for pair in meanings(np.argwhere(split.known()))}
        assert not trained & {pair[side] for pair in meanings(split.test())}
        assert split.twins == 0


def test_two_names_for_one_disease_make_one_split():
    named = NewDisease(diseases=["Colon Neoplasms", "Colonic Neoplasms"])
    (split,) = packed_splits(named, DATA, 0)
    assert (split.name, set(split.test()[:, 1])) == ("Colon Neoplasms", {0, 1})


@pytest.mark.parametrize("block", [False, True])
def test_a_fixed_split_is_scored_whole_with_the_rest_beside_it(block):
    (whole,) = packed_splits(Halves(fixed=True, block=block), DATA, 0)
    (cleared,) = packed_splits(Halves(block=block), DATA, 0)
    assert cells(whole.test()) == cells(DATA.pairs[1::2])
    assert np.array_equal(whole.candidates(), ~DATA.known)
    rest = whole.without_twins
    assert whole.twins == cleared.twins == len(whole.test()) - len(rest.test()) > 0
    assert rest.view_digest == whole.view_digest and rest.digest != whole.digest
    for part in ("known", "test", "candidates"):
        assert np.array_equal(getattr(rest, part)(), getattr(cleared, part)())
    assert packed_splits(Halves(fixed=True), toy(), 0)[0].without_twins is None


@pytest.mark.parametrize("negatives", NEGATIVES)
def test_a_dataset_of_nothing_but_twins_is_skipped(negatives):
    data = Data(("a", "b"), ("x", "y"), np.array([[0, 0], [0, 1]]), disease_groups=np.zeros(2))
    with pytest.raises(Skip, match="under other names"):
        packed_splits(KFold(folds=2, negatives=negatives), data, 0)


@pytest.mark.parametrize("protocol", SAMPLING, ids=title)
def test_the_view_is_the_same_whatever_is_sampled_and_has_no_gap(protocol):
    choices = [packed_splits(with_negatives(protocol, each), DATA, 1) for each in NEGATIVES]
    for full, *sampled in zip(*choices, strict=True):
        queries = full.queries()
        assert queries[*full.test().T].all() and queries[full.candidates()].all()
        asked = np.outer(queries.any(axis=1), queries.any(axis=0))
        assert np.array_equal(queries, asked & ~full.known())
        for split in sampled:
            assert split.view_digest == full.view_digest
            assert np.array_equal(split.queries(), queries)
        assert sampled[0].digest != full.digest


def test_a_sample_of_unknown_origin_asks_for_every_pair():
    one, other = (packed_splits(Halves(sample=True), DATA, seed)[0] for seed in (0, 1))
    assert np.array_equal(one.queries(), ~one.known())
    assert one.view_digest == other.view_digest and one.digest != other.digest


def test_counting_queries_tells_nothing_of_a_sample():
    def counting_auc(split, shown):
        counts = np.outer(shown.sum(axis=1), shown.sum(axis=0))
        scores = [counts[*split.test().T], counts[split.candidates()]]
        return roc_auc_score(np.repeat([1, 0], list(map(len, scores))), np.concatenate(scores))

    data = mdbench.load("simulated")
    splits = packed_splits(NewBoth(negatives="1:1"), data, 0)
    scored = [split.candidates() | mdbench.mask_of(split.test(), data.shape) for split in splits]
    assert np.mean(list(map(counting_auc, splits, scored, strict=False))) > 0.6
    assert [counting_auc(split, split.queries()) for split in splits] == [0.5] * 5


class Listed(Dataset):
    name = "listed"
    rows: tuple[tuple[str, str], ...]

    def load(self):
        mirnas, diseases = (tuple(dict.fromkeys(side)) for side in zip(*self.rows, strict=True))
        pairs = [(mirnas.index(mirna), diseases.index(disease)) for mirna, disease in self.rows]
        return Data(mirnas, diseases, np.array(pairs))


def test_an_outside_pair_is_no_candidate_on_any_row_that_it_could_mean():
    mirnas = ("mir-1-3p", "mir-1-5p", "mir-2", "mir-3")
    data = mdbench.load(Listed(rows=[*((name, "Gout") for name in mirnas), ("mir-3", "Flu")]))
    (split,) = packed_splits(External(test=Listed(rows=[("miR-1", "flu")])), data, 0)
    assert (len(split.test()), cells(np.argwhere(split.candidates()))) == (1, {(2, 1)})
    assert cells(np.argwhere(split.queries())) == {(0, 1), (1, 1), (2, 1)}


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("dataset", "twins"),
    [
        ("hmdd2", 44),
        ("hmdd3.2", 0),
        ({"name": "hmdd3.2", "normalise": False}, 4536),
        ("hmdd3.2-788x374", 950),
        ("mndr-subset", 5398),
    ],
)
def test_twins_in_five_folds_of_the_public_datasets(dataset, twins):
    assert sum(split.twins for split in packed_splits(KFold(), mdbench.load(dataset), 0)) == twins


@pytest.mark.real_data
def test_outside_sets_hold_no_pair_of_the_training_release():
    with pytest.raises(Skip, match="adds no pair"):
        packed_splits(External(test=Huang2019()), mdbench.load("hmdd3.2"), 0)
    (split,) = packed_splits(External(test=Huang2019()), mdbench.load("hmdd2"), 0)
    assert (len(split.test()), split.twins) == (8560 - 404, 404)
