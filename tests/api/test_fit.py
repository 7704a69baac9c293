"""`mdbench.fit`, what it returns, and the API as a notebook uses it."""

import contextlib
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mdbench
from mdbench_plugins.models.pmfmda import Pmfmda
from mdbench_plugins.models.rlsmda import Rlsmda
from tests.run.support import SMALL, mdbench_cli, write_suite

KEEPER = """
class Keeper(mdbench.Model):
    name = "keeper"
    needs = ()

    def needs_file_order(self):
        return True

    def fit(self, train):
        print("pairs:", len(train.pairs))
        return mdbench.Fitted(
            train.associations.cumsum(axis=0),
            factors={"disease": train.associations.T},
            history=[{"epoch": epoch, "loss": 1 / epoch} for epoch in (1, 2)],
            files={"weights/last.bin": b"\\0\\1"},
        )
"""


def test_a_fit_has_named_scores_and_the_models_factors():
    data, fitted = mdbench.load(SMALL), mdbench.fit(SMALL, "pmfmda")
    assert (tuple(fitted.scores.index), tuple(fitted.scores)) == (data.mirnas, data.diseases)
    product = fitted.factors["mirna"] @ fitted.factors["disease"].T
    np.testing.assert_allclose(fitted.scores, product, rtol=1e-5)
    by_hand = Pmfmda().score(mdbench.training_view(SMALL, "pmfmda", as_in_a_run=True))
    shown_at = fitted.about["shown_at"]
    by_hand = by_hand[np.ix_(shown_at["mirna"], shown_at["disease"])]
    np.testing.assert_allclose(fitted.scores, by_hand, rtol=1e-5)


def test_a_fit_saves_and_opens_whole_with_no_pickle(tmp_path):
    write_suite(tmp_path, KEEPER)
    mdbench.fit(SMALL, "keeper", plugins=[tmp_path / "mine.py"]).save(tmp_path / "kept")
    assert all(not each.dtype.hasobject for each in np.load(tmp_path / "kept").values())
    assert_whole(mdbench.Fitted.open(tmp_path / "kept"))


def assert_whole(opened):
    associations = mdbench.load(SMALL).known.astype(float)
    np.testing.assert_array_equal(opened.scores, associations.cumsum(axis=0))
    np.testing.assert_array_equal(opened.factors["disease"], associations.T)
    assert opened.scores.columns[0] == "Disease 1"
    assert opened.history.to_dict("list") == {"epoch": [1, 2], "loss": [1, 0.5]}
    assert (opened.files, opened.output) == ({"weights/last.bin": b"\0\1"}, "pairs: 240\n")
    assert opened.about["model"] == {"name": "keeper"}


@pytest.mark.parametrize("stored", sorted(Path(__file__).parent.glob("fit-format-*.npz")))
def test_a_fit_that_a_release_saved_still_opens(stored):
    assert_whole(mdbench.Fitted.open(stored))


def test_no_flipped_bit_changes_a_saved_fit_in_silence(tmp_path):
    fitted = mdbench.Fitted(np.eye(2), factors={"mirna": np.ones(2)}, files={"w": b"1"})
    fitted.save(path := tmp_path / "fit.npz")
    content = path.read_bytes()
    for bit in range(8 * content.index(b"PK\1\2"), 8 * len(content)):
        damaged = bytearray(content)
        damaged[bit // 8] ^= 1 << bit % 8
        path.write_bytes(damaged)
        with contextlib.suppress(mdbench.InputError):
            np.testing.assert_equal(mdbench.Fitted.open(path).arrays(), fitted.arrays())


def test_other_files_are_neither_opened_nor_overwritten(tmp_path):
    fitted = mdbench.Fitted(np.eye(2))
    (notes := tmp_path / "notes.txt").write_text("mine")
    np.savez(tmp_path / "pickled.npz", about=np.array([{}], dtype=object))
    fitted.save(tmp_path / "cut.npz")
    (tmp_path / "cut.npz").write_bytes((tmp_path / "cut.npz").read_bytes()[:-50])
    zipfile.ZipFile(tmp_path / "empty.npz", "w").close()
    for name in ("notes.txt", "pickled.npz", "cut.npz", "empty.npz", "absent.npz"):
        with pytest.raises(mdbench.InputError, match=name):
            mdbench.Fitted.open(tmp_path / name)
    with pytest.raises(mdbench.InputError, match="not a saved fit"):
        fitted.save(notes)
    assert notes.read_text() == "mine"


@pytest.mark.parametrize("name", ["../up", "/root", "a\\b", "C:x", ""])
def test_a_kept_file_cannot_leave_its_folder(name):
    with pytest.raises(mdbench.MdbenchError, match="outside"):
        mdbench.Fitted(np.eye(2), files={name: b""})


def test_a_suite_keeps_each_splits_fit_and_labels_what_the_model_prints(tmp_path):
    suite = write_suite(tmp_path, KEEPER, models=["keeper"], **{"keep-fits": True})
    done = mdbench_cli("run", suite, "--out", tmp_path / "first", "--cache", tmp_path)
    assert "[keeper · simulated · kfold · leak-free · repeat-1-fold-2] pairs: 160" in done.stderr
    assert mdbench.run(suite, out=tmp_path / "again", cache=tmp_path, reuse=True).fits.reused == 6
    for out in ("first", "again"):
        folder = tmp_path / out / "fits/simulated/leak-free/keeper/kfold/repeat-1-fold-2"
        assert mdbench.Fitted.open(folder / "fit.npz").about["split"] == "repeat-1-fold-2"
        assert (folder / "output.txt").read_text() == "pairs: 160\n"
        assert (folder / "files/weights/last.bin").read_bytes() == b"\0\1"
        assert list(pd.read_csv(folder / "history.csv").epoch) == [1, 2]


def test_a_helper_called_fit_beside_score_is_the_models_own():
    class Classic(mdbench.Model):
        name = "classic"

        def fit(self, matrix, rank):
            return matrix * rank

        def score(self, train):
            return self.fit(train.associations, 2)

    assert mdbench.fit(SMALL, Classic()).matrix.max() == 2


def forms_of(data):
    pairs = pd.DataFrame(
        {
            "Disease": [data.diseases[j] for j in data.pairs[:, 1]],
            "miRNA": [data.mirnas[i] for i in data.pairs[:, 0]],
        }
    )
    matrix = pd.DataFrame(data.known, data.mirnas, data.diseases)
    return {
        "a Data": data,
        "a list": pairs,
        "a filtered list": pairs.set_index(pairs.index * 2),
        "a list with an index": pairs.set_index("miRNA"),
        "a matrix": matrix.astype(int),
        "a transposed matrix of truths": matrix.T,
        "a crosstab": pd.crosstab(pairs.miRNA, pairs.Disease),
        "an entry": {"name": pairs, "label": "mine"},
    }


DATA = mdbench.Data(
    tuple(f"hsa-mir-{number}" for number in (21, 155, 16, 34)),
    ("Asthma", "Gout", "Melanoma"),
    np.array([[0, 0], [0, 1], [0, 2], [1, 0], [2, 0], [3, 2]]),
)


@pytest.mark.parametrize("form", forms_of(DATA))
def test_a_table_or_a_data_stands_for_a_dataset(form):
    loaded = mdbench.load({"name": forms_of(DATA)[form]} if form == "a Data" else unlabelled(form))
    pairs = {(loaded.mirnas[i], loaded.diseases[j]) for i, j in loaded.pairs}
    assert pairs == {(DATA.mirnas[i], DATA.diseases[j]) for i, j in DATA.pairs}


def unlabelled(form):
    entry = forms_of(DATA)[form]
    return {"name": entry["name"]} if isinstance(entry, dict) else entry


@pytest.mark.parametrize("form", ["a Data", "a list"])
def test_they_do_so_everywhere(form):
    dataset = forms_of(DATA)[form]
    assert mdbench.fit(dataset, "degree").scores.loc["hsa-mir-21", "Asthma"] == 4 * 4
    assert mdbench.inspect(dataset).summary["associations"] == 6
    assert mdbench.training_view(dataset, "degree").shape == (4, 3)
    assert mdbench.predict(dataset, "degree", "asthma", sources=()).mirna[0] == "hsa-mir-34"
    suite = {"datasets": [{"name": dataset, "label": "mine"}], "models": []}
    assert set(mdbench.run(suite | {"protocols": ["loocv"]}).table.dataset) == {"mine"}


def test_model_objects_carry_labels_and_share_their_fits(tmp_path):
    models = [Rlsmda(label="a"), {"name": Rlsmda(), "label": "b"}, Rlsmda, "ncpmda"]
    models.append({"name": Rlsmda(), "label": "c", "grid": {"eta": np.array([0.5, 2])}})
    results = mdbench.run(
        {"datasets": [SMALL], "models": models, "protocols": ["holdout"]}, cache=tmp_path
    )
    labels = ["a", "b", "rlsmda", "ncpmda", "c[eta=0.5]", "c[eta=2.0]", "degree"]
    assert (list(results.table.model.unique()), results.fits.computed) == (labels, 5)


class Blend(mdbench.Model):
    name = "blend"
    parts: tuple[mdbench.ModelEntry, ...] = ()
    link: Callable | None = None

    def score(self, train):
        return sum(part.score(train) for part in self.parts)


def test_a_name_stands_for_a_model_in_a_parameter():
    blend = Blend(parts=["degree", {"name": "rlsmda", "eta": 2}])
    assert [part.name for part in blend.parts] == ["degree", "rlsmda"]


@pytest.mark.parametrize(
    "entry",
    [
        Blend(link=lambda x: x),
        {"name": "rlsmda", "eta": lambda: 1},
        {"name": "rlsmda", "grid": {"eta": [lambda: 1]}},
        {"name": "classifier", "settings": {"C": lambda: 1}},
        lambda train: train.associations,
        DATA,
        None,
    ],
)
def test_bad_input_is_an_input_error(entry):
    with pytest.raises(mdbench.InputError):
        mdbench.fit(SMALL, entry)
    with pytest.raises(mdbench.InputError):
        mdbench.run({"datasets": [SMALL], "models": [entry]})


@pytest.mark.parametrize("dataset", [pd.DataFrame(), [1, 2], pd.DataFrame({"a": [0.3]}), Rlsmda()])
def test_so_is_a_dataset_that_is_none(dataset):
    with pytest.raises(mdbench.InputError):
        mdbench.fit(dataset, "degree")


@pytest.fixture
def labelled_suite(tmp_path):
    def write(**study):
        tuned = {"name": "rlsmda", "label": "best", "tune": {"over": {"eta": [0.01, 100]}}}
        entry = {"name": "case-study", "dataset": "mine", "model": "best", "similarity": "overlap"}
        return write_suite(
            tmp_path,
            datasets=[{**SMALL, "label": "mine"}],
            similarities=[{"name": "overlap", "mirna": "cosine", "disease": "jaccard"}],
            models=[tuned],
            analyses=[{**entry, "diseases": ["Disease 1"], **study}],
        )

    return write


def test_analyses_and_predict_use_a_suites_labels_recipes_and_tuning(tmp_path, labelled_suite):
    suite = labelled_suite()
    tuned = mdbench.fit("mine", "best", similarity="overlap", file=suite).about["tuned"]
    recipe = {"name": "overlap", "mirna": "cosine", "disease": "jaccard"}
    expected = mdbench.predict(SMALL, {"name": "rlsmda", **tuned}, "Disease 1", similarity=recipe)
    assert not expected.score.equals(mdbench.predict(SMALL, "rlsmda", "Disease 1").score)
    mdbench.run(suite, out=tmp_path / "out")
    options = "--dataset", "mine", "--model", "best", "--similarity", "overlap", "--file", suite
    mdbench_cli("predict", *options, "--disease", "Disease 1", "--out", tmp_path / "top.csv")
    for file in ("out/analyses/case-study/candidates.csv", "top.csv"):
        np.testing.assert_allclose(pd.read_csv(tmp_path / file).score, expected.score)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"model": "bets"}, "Did you mean 'best'"),
        ({"similarity": "overlop"}, "no recipe 'overlop'"),
        ({"diseases": ["Disease 999"]}, "no disease 'Disease 999'"),
        ({"model": "rwrmda", "hide_diseases": ["Disease 1"]}, "cannot rank"),
        ({"sources": ["nowhere"]}, "no evidence source"),
    ],
)
def test_a_dry_run_checks_analyses(tmp_path, labelled_suite, mistake, message):
    mdbench.dry_run(labelled_suite(), cache=tmp_path / "cache")
    assert not (tmp_path / "cache").exists()
    with pytest.raises(mdbench.InputError, match=message):
        mdbench.dry_run(labelled_suite(**mistake))


def test_a_plugin_offers_a_source_of_evidence(tmp_path):
    source = """
    class Lab(mdbench.EvidenceSource):
        name = "lab"
        def look_up(self, dataset, data):
            everyone = [np.ones(size, bool) for size in data.shape]
            return mdbench.Evidence("lab", {(3, 0): [123]}, *everyone)
    mdbench_evidence = mdbench.hookimpl(lambda: [Lab])
    """
    write_suite(tmp_path, source)
    top = mdbench.predict(DATA, "degree", "Asthma", sources="lab", plugins=[tmp_path / "mine.py"])
    assert top[["mirna", "lab", "pmids"]].to_numpy().tolist() == [
        ["hsa-mir-34", "confirmed", "123"]
    ]
