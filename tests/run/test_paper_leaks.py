"""Two worlds share their training papers, and differ in all that the held-out ones say."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

import mdbench
from mdbench.core.literature import Mentions, visible_literature
from mdbench_plugins.datasets.simulated import Simulated
from mdbench_plugins.protocols.papers import paper_split, reported_by
from tests.run.support import first_fit
from tests.run.test_leaks import MODELS

FIRST = 31_415_000
TRAINING = FIRST + 4 * np.arange(60)
"""Held-out papers lie between these and after them. So do papers that only the side data cites."""


class World(Simulated):
    name = "world"
    moved: bool = False

    def _held_out(self):
        return FIRST + 2 + 4 * np.arange(90 if self.moved else 70)

    def load(self):
        data = super().load()
        pairs = np.random.default_rng(0).permutation(data.pairs)[:200]
        rows = [*zip(np.resize(TRAINING, 260), np.resize(pairs, (260, 2)).tolist(), strict=True)]
        rng = np.random.default_rng(self.moved)
        for paper in self._held_out():
            rows += [(paper, rng.integers(data.shape).tolist()) for _ in range(rng.integers(1, 4))]
        pairs, pair = np.unique([row[1] for row in rows], axis=0, return_inverse=True)
        evidence = {"pair": pair.ravel(), "pmid": np.array([row[0] for row in rows])}
        return replace(data, pairs=pairs, evidence=evidence)

    def _mentions(self, data):
        rng = np.random.default_rng(self.moved)
        rows = [(i % 40, f"CITED{i % 7}", paper) for i, paper in enumerate(TRAINING)]
        rows += [(i % 40, f"EARLY{i % 7}", paper + 1) for i, paper in enumerate(TRAINING[:-1])]
        rows += [(rng.integers(40), f"HELD{rng.integers(7)}", paper) for paper in self._held_out()]
        rows += [(rng.integers(40), f"LATE{rng.integers(7)}", FIRST + 999 + i) for i in range(50)]
        return np.array(rows, dtype=str)

    def side_data(self):
        def all_targets(data):
            rows = self._mentions(data)
            return np.array([";".join(rows[rows[:, 0] == str(i), 1]) for i in range(40)])

        targets = mdbench.Side(all_targets, independent=True, by_paper=self._mentions)
        return {**super().side_data(), "targets": targets}


class HeldOutPapers(mdbench.Protocol):
    name = "held-out-papers"
    whole_papers = True

    def splits(self, data, seed):
        yield paper_split("only", data, reported_by(data, TRAINING), TRAINING, data.known)


class LaterPapers(HeldOutPapers):
    forecasts = True


VIEWS = []


class Spy(mdbench.Model):
    name = "spy"
    entity_order: str = "file"  # These tests look at its rows by the dataset's indices.
    wants = ("targets",)
    new_disease = new_mirna = True

    def score(self, train):
        VIEWS.append(train)
        return train.associations


def scores(moved, model, protocol, recipe="leak-free"):
    world = World(mirnas=40, diseases=30, associations=240, moved=moved)
    suite = {"datasets": [world], "similarities": [recipe], "models": [model]}
    fitted = first_fit(suite | {"protocols": [protocol], "keep-scores": True})
    return fitted and fitted.matrix


def view(protocol, moved=False):
    scores(moved, Spy(), protocol)
    return VIEWS.pop()


def kinds_of_target(train):
    return {
        gene.rstrip("0123456789") for each in train.side["targets"] for gene in each.split(";")
    } - {""}


@pytest.mark.parametrize("protocol", [HeldOutPapers(), LaterPapers()], ids=["papers", "later"])
@pytest.mark.parametrize("model", [*MODELS, "paper-count"])
def test_no_held_out_paper_changes_any_score(model, protocol):
    np.testing.assert_array_equal(*(scores(moved, model, protocol) for moved in (False, True)))


def test_nor_a_similarity_made_from_side_data_unless_its_recipe_leaks():
    recipe = {"name": "genes", "mirna": "targets", "disease": "semantic"}
    for leaks in (False, True):
        made = [
            scores(m, "ncpmda", HeldOutPapers(), recipe | {"all-pairs": leaks})
            for m in (False, True)
        ]
        assert np.array_equal(*made) != leaks


def test_the_whole_view_is_the_same_byte_for_byte_and_holds_no_pmid():
    one, other = (pickle.dumps(view(HeldOutPapers(), moved)) for moved in (False, True))
    assert one == other
    for pmid in range(FIRST, FIRST + 1100):
        assert pmid.to_bytes(4, "little") not in one
        assert str(pmid).encode() not in one


def test_the_view_has_the_training_reports_in_time_order_and_their_side_data():
    train, data = view(HeldOutPapers()), World(mirnas=40, diseases=30, associations=240).load()
    expected = data.reports[np.isin(data.reports[:, 0], TRAINING)]
    expected[:, 0] = (expected[:, 0] - FIRST) // 4
    np.testing.assert_array_equal(train.reports, expected)
    assert kinds_of_target(train) == {"CITED", "EARLY"}


@pytest.mark.parametrize(
    "protocol",
    ["kfold", "holdout", "new-disease", "new-mirna", "new-both", {"name": "loocv", "sample": 1}],
)
def test_a_protocol_that_cuts_through_papers_shows_none_that_the_dataset_cites(protocol):
    train = view(protocol)
    assert train.reports is None
    assert kinds_of_target(train) == {"EARLY"}


@pytest.mark.parametrize("protocol", [HeldOutPapers(), LaterPapers()], ids=["papers", "latest"])
def test_validation_loses_its_own_held_out_papers_everywhere(protocol):
    train = view(protocol)
    tables = [frozenset(map(tuple, train.reports[train.reports[:, 0] == k, 1:])) for k in range(60)]
    for fold in train.validation(3):
        inner = fold.train.reports
        kept = [
            frozenset(map(tuple, inner[inner[:, 0] == k, 1:])) for k in range(inner.max(0)[0] + 1)
        ]
        numbers = [tables.index(table) for table in kept]
        assert numbers == sorted(numbers) and len(numbers) < 60
        assert set().union(*kept) == set(map(tuple, fold.train.pairs))
        genes = {(i, g) for i, own in enumerate(fold.train.side["targets"]) for g in own.split(";")}
        assert {each for each in genes if "CITED" in each[1]} == {
            (k % 40, f"CITED{k % 7}") for k in numbers
        }
        assert {each for each in genes if "EARLY" in each[1]} == {
            (k % 40, f"EARLY{k % 7}") for k in range(max(numbers))
        }
    assert train.without(train.pairs[:1]).reports is None


def test_predict_forecasts_and_hides_the_papers_of_a_hidden_name():
    world = World(mirnas=40, diseases=30, associations=240)
    data = world.load()
    mdbench.predict(world, Spy(), "Disease 1", back_test=False, debug=True)
    train = VIEWS.pop()
    assert (train.validation().cut, len(train.reports)) == ("latest", len(data.reports))
    mdbench.predict(world, Spy(), "Disease 1", hide_disease="Disease 1", debug=True)
    train, silent = VIEWS.pop(), np.setdiff1d(data.pmids, data.reports[data.reports[:, 2] == 0, 0])
    assert not (train.reports[:, 2] == 0).any()
    cited = {(k % 40, f"CITED{k % 7}") for k, paper in enumerate(TRAINING) if paper in silent}
    genes = {(i, g) for i, own in enumerate(train.side["targets"]) for g in own.split(";")}
    assert {each for each in genes if "CITED" in each[1]} == cited
    mdbench.fit(world, Spy(), pairs=data.pairs[1:], debug=True)
    assert VIEWS.pop().reports is None


def test_undated_pairs_see_no_side_data_from_the_time_of_a_dated_test():
    mentions = Mentions(np.zeros(4, int), np.array(list("ABCD")), np.array([5, 10, 15, 25]), 1)
    test, undated = mdbench.Papers(outside=np.array([10, 20])), np.empty((0, 3), int)
    seen = visible_literature(undated, {"targets": mentions}, np.ones((1, 1), bool), test)
    assert seen.side()["targets"].tolist() == ["A"]
