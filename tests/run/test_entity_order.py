"""The order of a file tells a model nothing."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mdbench
from mdbench import Data, InputError, Side
from mdbench.host.registry import Registry
from mdbench_plugins.protocols.kfold import KFold
from tests.data.spy import views
from tests.run.support import SMALL, model, write_suite


class ReadsOrder(mdbench.Model):
    """In a file that is sorted by disease, a miRNA's first disease is that of its neighbours."""

    name = "reads-order"
    needs = ()
    new_disease = new_mirna = True
    by_number: bool = False

    def score(self, train):
        rows = np.arange(train.shape[0])
        if self.by_number:
            rows = np.array([int(name.removeprefix("mirna-")) for name in train.mirnas])
        near = np.exp(-np.abs(rows[:, None] - rows) / 2) - np.eye(len(rows))
        return near @ train.associations


IN_FILE_ORDER = {"name": ReadsOrder(), "label": "in-file-order", "order": "file"}


def sorted_file(folder, numbered=False):
    """Pairs drawn at random, so that nothing honest can predict them."""
    rng = np.random.default_rng(0)
    disease, mirna = np.nonzero(rng.random((40, 400)) < 0.04)
    mirna = pd.factorize(mirna)[0] + 1 if numbered else [f"mir-{each}" for each in mirna]
    disease = disease + 1 if numbered else [f"Illness {each}" for each in disease]
    table = {"miRNA": mirna, "disease": disease, "pmid": rng.integers(1, 400, len(mirna))}
    pd.DataFrame(table).to_csv(folder / "pairs.csv", index=False)
    return {"name": "file", "path": str(folder / "pairs.csv")}


def means(dataset, models, protocols, metric="auc", **options):
    suite = {"datasets": [dataset], "models": models, "protocols": protocols, "metrics": [metric]}
    results = mdbench.run(suite, **options)
    assert not results.failed, set(results.table.reason)
    return results.table.pivot(index="protocol", columns="model", values="mean")


def test_a_users_sorted_file_gives_nothing_away_under_any_protocol(tmp_path):
    protocols = ["kfold", "holdout", "kfold-holdout", "by-paper", "temporal", "new-mirna"]
    protocols += [{"name": "loocv", "sample": 200}]
    auc = means(sorted_file(tmp_path), [ReadsOrder(), IN_FILE_ORDER], protocols)
    assert (auc["in-file-order"] > 0.62).all()
    assert (auc["reads-order"] - 0.5).abs().max() < 0.07


def test_nor_do_the_numbers_of_entities_that_have_no_names(tmp_path):
    models = [ReadsOrder(by_number=True), {**IN_FILE_ORDER, "by_number": True}]
    auc = means(sorted_file(tmp_path, numbered=True), models, ["kfold"]).loc["kfold"]
    assert auc["in-file-order"] > 0.62 and auc["reads-order"] == pytest.approx(0.5, abs=0.04)


class FirstDisease(mdbench.Model):
    """Counts pairs, and bets on the disease at which each row must first have appeared."""

    name = "first-disease"
    needs = ()

    def score(self, train):
        first = np.where(train.known.any(axis=1), train.known.argmax(axis=1), train.shape[1] - 1)
        scores = np.outer(train.known.sum(axis=1), train.known.sum(axis=0)) / train.known.size
        scores[np.arange(len(first)), np.minimum.accumulate(first[::-1])[::-1]] += 1
        return scores


@pytest.mark.real_data
def test_nor_does_hmdd2s_published_index():
    models = [FirstDisease(), IN_FILE_ORDER | {"name": FirstDisease()}]
    ap = means("hmdd2", models, ["by-paper"], "ap").loc["by-paper"]
    assert ap["first-disease"] < ap["degree"] < ap["in-file-order"] / 1.3


class Shuffled(mdbench.Dataset):
    """One dataset, whose rows, columns and pairs are listed in an order that `seed` gives."""

    name = "shuffled"
    seed: int
    inner: str = "simulated"

    def places(self, data):
        return [np.random.default_rng(self.seed).permutation(size) for size in data.shape]

    def load(self):
        data = mdbench.load(self.inner)
        rows, columns = self.places(data)
        pairs = np.column_stack(
            [rows.argsort()[data.pairs[:, 0]], columns.argsort()[data.pairs[:, 1]]]
        )
        mirnas = tuple(data.mirnas[row] for row in rows)
        diseases = tuple(data.diseases[column] for column in columns)
        evidence = {"pair": np.arange(len(pairs)), "pmid": 1 + np.arange(len(pairs)) % 50}
        return Data(mirnas, diseases, pairs, evidence)

    def side_data(self):
        def by_paper(data):
            return np.array([(row, name, 1) for row, name in enumerate(data.mirnas)], dtype=str)

        return {"targets": Side(lambda data: np.array(data.mirnas), True, by_paper=by_paper)}


@pytest.mark.parametrize("protocol", ["by-paper", "temporal"])
def test_a_view_is_the_same_whatever_the_order_of_the_file(tmp_path, protocol):
    one, other = (views(Shuffled(seed=seed), protocol, tmp_path, "any")[0] for seed in (1, 2))
    assert (one.mirnas, one.diseases, one.seed) == (other.mirnas, other.diseases, other.seed)
    for name in ("known", "pairs", "queries", "reports"):
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name))
    np.testing.assert_array_equal(one.side["targets"], other.side["targets"])
    np.testing.assert_array_equal(one.validation().test, other.validation().test)


@pytest.mark.real_data
@pytest.mark.parametrize("name", sorted(set(Registry().classes("dataset")) - {"file", "timely"}))
def test_no_public_dataset_shows_its_own_order(name):
    view, data = mdbench.training_view(name, "degree", as_in_a_run=True), mdbench.load(name)
    for shown, own in ((view.mirnas, data.mirnas), (view.diseases, data.diseases)):
        places = pd.Index(own).get_indexer(shown)
        assert abs(np.corrcoef(places, range(len(own)))[0, 1]) < 4 / len(own) ** 0.5


class Echo(mdbench.Model):
    name = "echo"
    needs = ("semantic", "family")

    def fit(self, train):
        factors = {"disease": train.known.sum(axis=0)[:, None]}
        factors |= {"alike": train.side["semantic"], "families": train.side["family"]}
        return mdbench.Fitted(train.associations, factors)


def test_what_users_get_back_is_in_the_datasets_order(tmp_path):
    data, view = mdbench.load(SMALL), mdbench.training_view(SMALL, Echo())
    fitted = mdbench.fit(SMALL, Echo())
    assert (fitted.mirnas, fitted.diseases) == (data.mirnas, data.diseases)
    np.testing.assert_array_equal(fitted.matrix, data.known)
    np.testing.assert_array_equal(fitted.factors["disease"][:, 0], data.degrees("disease"))
    np.testing.assert_array_equal(fitted.factors["alike"], view.side["semantic"])
    np.testing.assert_array_equal(fitted.factors["families"], view.side["family"])
    mdbench.run({"datasets": [SMALL], "models": [Echo()], "keep-scores": True}, out=tmp_path)
    for split in KFold().splits(data, 0):
        kept = np.load(tmp_path / f"scores/simulated/leak-free/echo/kfold/{split.name}.npy")
        np.testing.assert_array_equal(kept, mdbench.mask_of(split.train, data.shape))


def test_a_supplied_matrix_in_the_files_order_lands_on_the_right_names(tmp_path):
    values = np.add.outer(*[np.random.default_rng(0).random(40)] * 2) / 2
    np.save(tmp_path / "matrix.npy", values)
    matrix = {
        "name": "matrix",
        "path": tmp_path / "matrix.npy",
        "in_order": True,
        "independent": True,
    }
    recipe = {"name": "it", "mirna": matrix, "disease": "gip"}
    view = mdbench.training_view(SMALL, "ncpmda", similarity=recipe, as_in_a_run=True)
    rows = [mdbench.load(SMALL).mirnas.index(name) for name in view.mirnas]
    np.testing.assert_array_equal(view.mirna_similarity, values[np.ix_(rows, rows)])


def test_a_model_cannot_ask_for_the_list_of_names_in_the_files_order(tmp_path):
    class Asks(ReadsOrder):
        wants = ("listed-mirnas", "mirna-names")

    view = mdbench.training_view(sorted_file(tmp_path, numbered=True), Asks(), as_in_a_run=True)
    assert {name: tuple(each) for name, each in view.side.items()} == {"mirna-names": view.mirnas}


@pytest.mark.parametrize("focus", [None, "in-file-order"])
def test_figures_in_the_files_order_are_marked_and_never_the_best(tmp_path, focus):
    first, second = sorted_file(tmp_path), sorted_file(tmp_path) | {"label": "again"}
    suite = {"datasets": [first, second], "models": [IN_FILE_ORDER, "random"], "focus": focus}
    results = mdbench.run(suite | {"protocols": ["kfold", "holdout"]}, out=tmp_path / "out")
    auc = results.table.query("metric == 'auc'")
    assert set(auc[auc.file_order].model) == {auc.model[auc["mean"].idxmax()]} == {"in-file-order"}
    assert "in-file-order" not in {*results.tests.query("against == 'best'").reference}
    assert "in-file-order" not in {*results.ranks.model}
    lines = (tmp_path / "out/report.md").read_text().splitlines()
    rows = [line for line in lines if line.startswith("| in-file-order")]
    assert rows and all("(file order" in row and "**" not in row for row in rows)
    assert not [
        line for line in lines if "in-file-order is best" in line or ": in-file-order" in line
    ]


def test_an_entry_with_data_files_must_say_which_order_it_needs(tmp_path):
    (tmp_path / "vectors.npy").touch()
    (tmp_path / "helper.R").touch()
    declares = "path: mdbench.SuitePath\n    def files(self): return [self.path]"
    mine = model("mine", "return train.associations", declares)

    def plan(**entry):
        return mdbench.dry_run(write_suite(tmp_path, mine, models=[{"name": "mine", **entry}]))

    with pytest.raises(InputError, match=r"line \d+.* declares vectors.npy.*`order: any`"):
        plan(path="vectors.npy")
    with pytest.raises(InputError, match="either `file` or `any`"):
        plan(path="vectors.npy", order="sorted")
    assert len(plan(path="vectors.npy", order="any")) == len(plan(path="helper.R")) == 2


def test_side_data_of_a_square_dataset_must_say_which_side_it_describes():
    class Square(mdbench.Dataset):
        name = "square"

        def load(self):
            return mdbench.load(SMALL | {"diseases": 40})

        def side_data(self):
            unnamed = Side(lambda _: np.ones((40, 3)), independent=True)
            return {"vectors": unnamed, "placed": replace(unnamed, axes=("disease", None))}

    class Reads(ReadsOrder):
        side: str

        def inputs(self):
            return (self.side,), ()

    assert mdbench.training_view(Square(), Reads(side="placed")).side["placed"].shape == (40, 3)
    with pytest.raises(InputError, match="Give its `Side` `axes`"):
        mdbench.training_view(Square(), Reads(side="vectors"))
