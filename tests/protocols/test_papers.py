"""Holding out papers, and later times."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdbench
from mdbench import Data, Papers, Skip, Split
from mdbench.runner.packed_splits import splits_of
from mdbench_plugins.models.paper_count import PaperCount
from mdbench_plugins.protocols.by_paper import ByPaper
from mdbench_plugins.protocols.temporal import Temporal
from tests.protocols.toys import Toy, candidates, cells, toy


def reported(seed, papers=40):
    """Pairs with none, one or several papers, and each pair's set of PMIDs."""
    data, rng = toy(20, 12, seed), np.random.default_rng(seed)
    pair = rng.integers(len(data.pairs), size=3 * len(data.pairs))
    pmid = rng.integers(papers, size=len(pair)) * 10
    by_pair = {cell: set() for cell in cells(data.pairs)}
    for index, paper in zip(pair, pmid, strict=True):
        by_pair[tuple(data.pairs[index])].add(paper)
    return replace(data, evidence={"pair": pair, "pmid": pmid}), by_pair


def among_studied(pairs, train):
    rows, columns = ({pair[side] for pair in train} for side in (0, 1))
    return {(i, j) for i, j in pairs if i in rows and j in columns}


@given(st.integers(0, 1000))
def test_by_paper_follows_its_definition(seed):
    data, by_pair = reported(seed)
    held_out = []
    for split in splits_of(ByPaper(folds=2), data, seed):
        kept = {0, *split.papers.training}
        train = {pair for pair, papers in by_pair.items() if not papers or papers & kept}
        assert cells(split.train) == train
        assert cells(split.test) == among_studied(by_pair.keys() - train, train)
        assert split.dropped == len(by_pair) - len(train) - len(split.test)
        assert candidates(split) == among_studied(cells(np.argwhere(~data.known)), train)
        held_out += sorted(set(data.pmids) - kept)
    assert len(held_out) == len(set(held_out))


def test_every_paper_is_held_out_once_a_repeat_and_more_repeats_keep_the_first():
    data = toy()
    once, twice = (splits_of(ByPaper(repeats=repeats), data, 0) for repeats in (1, 2))
    held_out = np.concatenate([np.setdiff1d(data.pmids, each.papers.training) for each in once])
    assert sorted(held_out) == sorted(set(data.evidence["pmid"]))
    assert [cells(each.test) for each in once] == [cells(each.test) for each in twice[:5]]


@pytest.mark.parametrize(
    ("protocol", "cut_offs"),
    [
        (Temporal(), [110, 190, 280]),
        (Temporal(cuts=[0.5]), [190]),
        (Temporal(cuts=3), [100, 190, 280]),
        (Temporal(pmid=[250, 105]), [105, 250]),
    ],
)
def test_rolling_cuts_test_on_the_next_period(protocol, cut_offs):
    data, by_pair = reported(1)
    assert len(data.pmids) == 38
    first = {pair: min(papers - {0}) for pair, papers in by_pair.items() if papers - {0}}
    splits = splits_of(protocol, data, 0)
    assert [split.name for split in splits] == [f"after-{each}" for each in cut_offs]
    for split, start, end in zip(splits, cut_offs, [*cut_offs[1:], 999], strict=True):
        train = {pair for pair, paper in first.items() if paper <= start}
        later = {pair for pair, paper in first.items() if start < paper <= end}
        assert (cells(split.train), cells(split.test)) == (train, among_studied(later, train))
        assert not candidates(split) & by_pair.keys()


@pytest.mark.parametrize("protocol", [ByPaper(), Temporal()])
def test_data_without_papers_is_skipped(protocol):
    with pytest.raises(Skip, match="no PMIDs"):
        splits_of(protocol, replace(toy(), evidence={}), 0)


def test_a_plugins_protocol_cannot_show_a_paper_that_it_cuts_through():
    class Careless(mdbench.Protocol):
        name = "careless"

        def splits(self, data, seed):
            yield Split("a", data.pairs[9:], data.pairs[:9], ~data.known, papers=Papers(data.pmids))

    with pytest.raises(mdbench.MdbenchError, match="would betray it"):
        splits_of(Careless(), toy(), 0)


def test_paper_count_on_a_case_worked_by_hand():
    # Paper 7 reports three pairs, and paper 9 one of them again.
    evidence = {"pair": np.array([0, 1, 2, 0]), "pmid": np.array([7, 7, 7, 9])}
    data = Data(tuple("abc"), tuple("xy"), np.array([[0, 0], [1, 0], [1, 1]]), evidence)
    forecast = mdbench.training_view(data, "paper-count")
    unseen = replace(forecast, _context=replace(forecast._context, cut="papers"))
    # Half of the papers follow paper 7, which is two half-lives.
    for train, each in ((unseen, 1 / 3), (forecast, 1 / 12)):
        rows, columns = np.array([1 + each, 2 * each, 0]), np.array([1 + 2 * each, each])
        expected = np.outer(rows + 0.05, columns + 0.05)
        np.testing.assert_allclose(PaperCount().score(train), expected)


def test_paper_count_joins_just_where_papers_are_held_out():
    datasets, protocols = [Toy(), "simulated"], ["kfold", "by-paper", "temporal"]
    results = mdbench.run({"datasets": datasets, "models": [], "protocols": protocols})
    rows = results.table.query("model == 'paper-count' and metric == 'ap'")
    assert rows[["dataset", "protocol", "status"]].to_numpy().tolist() == [
        ["toy", "by-paper", "ok"],
        ["toy", "temporal", "ok"],
    ]


def test_kfold_says_what_share_of_held_out_pairs_has_a_paper_in_training():
    data, by_pair = reported(2, papers=400)
    suite = {"datasets": [data], "models": [], "protocols": ["kfold", "loocv", "by-paper"]}
    shares = mdbench.run(suite).manifest["common_papers"]["data"]

    def shared(pair, others):
        return any(by_pair[pair] & by_pair[other] - {0} for other in others)

    folds = splits_of(mdbench.suite.read.read_suite(suite).protocols["kfold"], data, 0)
    in_folds = [shared(pair, cells(fold.train)) for fold in folds for pair in cells(fold.test)]
    alone = [shared(pair, by_pair.keys() - {pair}) for pair in by_pair]
    assert shares == pytest.approx({"kfold": np.mean(in_folds), "loocv": np.mean(alone)}, abs=1e-4)


def test_a_users_file_with_pmids_is_split_by_paper_and_exported_with_its_papers(tmp_path):
    data = toy()
    rows = (f"{data.mirnas[i]},{data.diseases[j]},{pmid}\n" for pmid, i, j in data.reports)
    (tmp_path / "mine.csv").write_text("miRNA,disease,PMID\n" + "".join(rows))
    suite = {"datasets": [tmp_path / "mine.csv"], "models": [], "protocols": ["by-paper"]}
    folder = mdbench.export_splits(suite, out=tmp_path / "splits").folder[0]
    again = mdbench.run(suite | {"protocols": [{"name": "imported", "path": folder}]})
    assert list(again.splits.value) == list(mdbench.run(suite).splits.value)
    assert "paper-count" in set(again.splits.model)
