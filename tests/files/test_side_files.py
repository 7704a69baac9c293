"""A dataset's `features` and `links`."""

import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mdbench
from mdbench import InputError
from mdbench.runner.loading import LoadedDataset
from mdbench.suite.read import read_suite
from tests.files.saved import save

pytestmark = pytest.mark.usefixtures("scratch")

MIRNAS, DISEASES = (
    ["hsa-mir-21", "hsa-let-7a", "hsa-mir-9", "hsa-mir-17"],
    ["Gout", "Acne", "Hay Fever"],
)
PAIRS = pd.DataFrame(np.eye(4, 3, dtype=int) + np.eye(4, 3, -1, dtype=int), MIRNAS, DISEASES)
VALUES = np.array([[0.5, -1.25, 3], [2, 0.125, -4], [1.5, 7, 0.25]])
FEATURES = pd.DataFrame(VALUES, MIRNAS[:3], ["length", "count", "gc"])
GENES = ["BCL2", "PTEN", "TP53", "ZEB1", "ZEB2"]
TARGETS = np.array([[1, 1, 0, 0, 1], [0, 1, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 0, 0]])
LINKS = pd.DataFrame(
    [(MIRNAS[i], GENES[j]) for i, j in np.argwhere(TARGETS)[::-1]], columns=["miRNA", "gene"]
)
LABELS = {"index": True, "header": True}


def loaded(**additions):
    entry = {"name": "file", "path": save("pairs.csv", PAIRS, **LABELS), **additions}
    return LoadedDataset(read_suite({"datasets": [entry], "models": []}).datasets["file"])


def features(path, **options):
    return loaded(features={"f": {"path": path, "of": "mirna", **options}}).side("f")


def links(path, **options):
    return loaded(links={"l": {"path": path, "between": ["mirna", "gene"], **options}}).side("l")


def listed(names, path="names.txt"):
    return save(path, "\n".join(names))


def saved_sparse(matrix):
    sparse.save_npz("s.npz", sparse.csr_array(matrix))
    return "s.npz"


FEATURE_FILES = {
    "plain": lambda: features(save("f.csv", FEATURES, **LABELS)),
    "no header": lambda: features(save("f.csv", FEATURES[::-1], index=True)),
    "workbook": lambda: features(save("f.xlsx", FEATURES, startrow=2, **LABELS)),
    "German Excel": lambda: features(
        save("f.csv", FEATURES, "utf-8-sig", sep=";", decimal=",", **LABELS)
    ),
    "UTF-16": lambda: features(save("f.txt", FEATURES, "utf-16", sep="\t", **LABELS)),
    "title": lambda: features(save("f.csv", "Table S2\n\n" + FEATURES.to_csv() + ",,,\n")),
    "transposed": lambda: features(save("f.csv", FEATURES.T, **LABELS)),
    "spellings": lambda: features(
        save("f.csv", FEATURES.set_axis(["MIR21", "let-7a", "miR-9-5p"]), **LABELS)
    ),
    "npy": lambda: features(save("f.npy", VALUES), names=listed(MIRNAS[:3])),
    "sparse": lambda: features(saved_sparse(VALUES), names=listed(["miRNA", *MIRNAS[:3]])),
    "in order": lambda: features(save("f.npy", np.vstack([VALUES, [np.nan] * 3])), in_order=True),
}


@pytest.mark.parametrize("form", FEATURE_FILES)
def test_features_as_people_save_them(form):
    np.testing.assert_array_equal(FEATURE_FILES[form](), [*VALUES, [np.nan] * 3])


def test_a_mirna_gets_the_mean_of_its_arms_unless_it_has_a_row_itself():
    rows = {"miR-21-5p": [1, 2], "miR-21-3p": [3, 6], "miR-9-5p": [0, 0.5], "hsa-mir-9": [5, 5]}
    found = features(save("f.csv", pd.DataFrame(rows).T, index=True))
    assert found[[0, 2]].tolist() == [[2, 4], [5, 5]]


def by_index(base):
    return np.argwhere(TARGETS) + base


def both_lists():
    return {"mirna": listed(MIRNAS), "gene": listed(GENES, "genes.txt")}


LINK_FILES = {
    "plain": lambda: links(save("l.csv", LINKS, header=True)),
    "no header": lambda: links(save("l.tsv", LINKS, sep="\t")),
    "swapped": lambda: links(save("l.csv", LINKS[["gene", "miRNA"]])),
    "row numbers": lambda: links(save("l.csv", LINKS, **LABELS)),
    "workbook": lambda: links(save("l.xlsx", LINKS, header=True, startrow=1, startcol=1)),
    "title and repeats": lambda: links(
        save("l.csv", f"Our targets\n\n{LINKS.to_csv(index=False)}miR-21-5p,pten\n")
    ),
    "more columns": lambda: links(
        save("l.csv", LINKS.assign(method="blot", pmid=12345678), header=True)
    ),
    "labels": lambda: links(
        save("l.csv", LINKS.assign(label=1).to_csv(index=False) + "mir-17,PTEN,0\n")
    ),
    "matrix": lambda: links(save("l.csv", pd.DataFrame(TARGETS, MIRNAS, GENES).T, **LABELS)),
    "sparse": lambda: links(saved_sparse(TARGETS.T), names=both_lists()),
    "sparse, in order": lambda: links(saved_sparse(TARGETS), in_order=True),
    "indices": lambda: links(save("l.csv", by_index(1)), names=both_lists(), index_base=1),
    "edge index": lambda: links(save("l.npy", by_index(0).T), names=both_lists()),
}


@pytest.mark.parametrize("form", LINK_FILES)
def test_links_as_people_save_them(form):
    np.testing.assert_array_equal(LINK_FILES[form]().toarray(), TARGETS)


def test_all_links_to_a_kind_share_one_sorted_index():
    found = loaded(
        links={
            "targets": {"path": save("l.csv", LINKS), "between": ["mirna", "gene"]},
            "causes": {
                "path": save("d.csv", "Gene,Disease\nabcg2,GOUT\npten,acne\n"),
                "between": ["gene", "disease"],
            },
            "ppi": {
                "path": save("p.csv", "protein1,protein2,score\nTP53,PTEN,0.5\n"),
                "between": ["gene", "gene"],
            },
        }
    )
    assert found.side("gene-names").tolist() == ["abcg2", *GENES]
    np.testing.assert_array_equal(found.side("targets").toarray()[:, 1:], TARGETS)
    assert np.argwhere(found.side("causes").toarray()).tolist() == [[0, 0], [2, 1]]
    ppi = found.side("ppi")
    assert ppi[2, 3] == ppi[3, 2] == 0.5 and ppi.nnz == 2
    assert found.coverage("targets") == {"mirna": 3} and found.coverage("causes") == {"disease": 2}


BAD = {
    "no names": (lambda: features(save("f.npy", VALUES)), "Set `names`"),
    "short list": (
        lambda: features(save("f.npy", VALUES), names=listed(MIRNAS[:2])),
        "another number",
    ),
    "other side": (
        lambda: features(save("f.csv", FEATURES, **LABELS), of="disease"),
        "none of the dataset's",
    ),
    "text": (lambda: features(save("f.csv", "mir-21,1.5,2\nmir-9,x,3\nmir-17,1,2\n")), "line 2"),
    "infinite": (lambda: features(save("f.csv", "mir-21,1.5,2\nmir-9,inf,3\n")), "infinite"),
    "twice": (lambda: features(save("f.csv", "mir-21,1.5,2\nmir-21,1,3\n")), "twice"),
    "direct": (lambda: links("l.csv", between=["disease", "mirna"]), "are associations"),
    "disguised": (lambda: links(save("l.csv", PAIRS, **LABELS)), "are associations"),
    "strangers": (
        lambda: links(save("l.csv", "mir-700,PTEN\nmir-701,PTEN\n")),
        "none of its links",
    ),
    "no name": (
        lambda: links(save("l.csv", LINKS.to_csv(index=False) + "mir-9,\n")),
        "lacks a name",
    ),
    "weight": (
        lambda: links(
            save(
                "l.csv",
                "mir-21,PTEN,1\nmir-9,PTEN,2\nmir-17,TP53,high\nmir-9,TP53,1\nmir-21,TP53,3\n",
            )
        ),
        "line 3",
    ),
    "columns": (lambda: links(save("l.csv", LINKS.assign(other="X1"))), "Set `columns`"),
    "base": (lambda: links(save("l.csv", by_index(1)), names=both_lists()), "Set `index_base`"),
    "past": (
        lambda: links(save("l.csv", by_index(2)), names=both_lists(), index_base=1),
        "do not cover",
    ),
    "taken": (
        lambda: loaded(features={"mirna-names": {"path": "f.csv", "of": "mirna"}}).available,
        "already",
    ),
}


@pytest.mark.parametrize("form", BAD)
def test_bad_files_get_a_clear_error(form):
    read, message = BAD[form]
    with pytest.raises(InputError, match=message):
        read()


SIMULATED = {"name": "simulated", "mirnas": 80, "diseases": 50, "associations": 700}


def with_side_data(make_features=None, independent=True):
    """Each miRNA's first feature, and its one gene, give the number in its name."""
    data = mdbench.load(SIMULATED)
    values = np.column_stack([np.arange(80), np.random.default_rng(0).normal(size=(80, 4))])
    values = make_features(data) if make_features else values
    save("f.csv", pd.DataFrame(values, data.mirnas), index=True)
    save("l.csv", [(name, f"G{row % 9}") for row, name in enumerate(data.mirnas)])
    return SIMULATED | {
        "features": {"lm": {"path": "f.csv", "of": "mirna", "independent": independent}},
        "links": {"genes": {"path": "l.csv", "between": ["mirna", "gene"], "independent": True}},
    }


class Aligned(mdbench.Model):
    name = "aligned"
    needs = ("lm", "genes", "gene-names")
    names: tuple[str, ...]

    def score(self, train):
        rows = [self.names.index(name) for name in train.mirnas]
        assert rows != sorted(rows) and train.side["lm"][:, 0].tolist() == rows
        genes = train.side["gene-names"][train.side["genes"].indices]
        assert genes.tolist() == [f"G{row % 9}" for row in rows]
        return train.rng().random(train.shape)


PROGRAM = """
import numpy as np
links, features = (np.loadtxt(f"input/side_{name}.csv", delimiter=",") for name in ("genes", "lm"))
assert (features[links[:, 0].astype(int) - 1, 0] % 9 == links[:, 1] - 1).all()
np.savetxt("output/scores.csv", np.loadtxt("input/associations.csv", delimiter=","), delimiter=",")
"""


def test_they_reach_every_kind_of_model_in_its_own_order_and_are_marked(tmp_path):
    program = [sys.executable, save("program.py", PROGRAM)]
    recipe = {"name": "lm", "mirna": [{"name": "features", "of": "lm"}, "gip"], "disease": "gip"}
    suite = {
        "datasets": [with_side_data()],
        "similarities": [recipe],
        "models": [
            Aligned(names=mdbench.load(SIMULATED).mirnas),
            {"name": "classifier", "features": [], "side": ["lm", "genes"], "components": 3},
            {"name": "command", "run": program, "side": ["lm", "genes"], "index_base": 1},
            "ncpmda",
        ],
        "protocols": ["holdout"],
        "metrics": ["auc"],
    }
    results = mdbench.run(suite, out="out", jobs=1)
    table = results.table.set_index("model")
    assert set(table["status"]) == {"ok"}, list(table["reason"])
    assert table["supplied"].to_dict() == dict.fromkeys(table.index, True) | {"degree": False}
    assert results.manifest["data"]["simulated"]["covered"]["lm"] == {"mirna": 80}
    assert "lm covers 80 of 80 miRNAs" in (tmp_path / "out/report.md").read_text("utf-8")


def test_the_similarity_is_their_cosine():
    entry, similarity = with_side_data(), {"name": "features", "of": "lm"}
    recipe = {"name": "lm", "mirna": similarity, "disease": "gip"}
    view = mdbench.training_view(entry, {"name": "classifier", "side": ["lm"]}, similarity=recipe)
    unit = view.side["lm"] / np.linalg.norm(view.side["lm"], axis=1, keepdims=True)
    assert view.mirna_similarity == pytest.approx(np.maximum(unit @ unit.T, 0))


def suite_of(entry, side):
    return {
        "datasets": [entry],
        "models": [{"name": "classifier", "side": side}],
        "protocols": ["holdout"],
    }


def test_features_that_nobody_vouches_for_reach_no_model():
    table = mdbench.run(suite_of(with_side_data(independent=False), ["lm"]), jobs=1).table
    assert "not declared independent" in table.query("model == 'classifier'")["reason"].iloc[0]


@pytest.mark.parametrize("header", [True, False])
def test_weights_may_stand_before_the_nodes(header):
    weighted = LINKS.assign(score=0.25)[["score", "gene", "miRNA"]]
    found = links(save("l.csv", weighted, header=header))
    np.testing.assert_array_equal(found.toarray(), TARGETS * 0.25)


def test_a_side_may_be_called_by_its_noun():
    drugs = {"entities": ["drug", "disease"]}
    table, listed = save("f.csv", FEATURES, **LABELS), save("l.csv", LINKS, header=True)
    found = [
        loaded(
            features={"f": {"path": table, "of": word}},
            links={"l": {"path": listed, "between": [word, "gene"], "columns": [1, 2]}},
            **drugs,
        )
        for word in ("mirna", "Drug")
    ]
    np.testing.assert_array_equal(found[0].side("f"), found[1].side("f"))
    np.testing.assert_array_equal(*(each.side("l").toarray() for each in found))
    with pytest.raises(InputError, match="are associations"):
        loaded(links={"l": {"path": listed, "between": ["drug", "disease"]}}, **drugs)
    with pytest.raises(InputError, match="both sides are 'drug'"):
        loaded(features={"f": {"path": table, "of": "drug"}}, entities=["drug", "drug"])


def test_features_that_were_made_from_the_pairs_are_refused():
    entry = with_side_data(lambda data: np.linalg.svd(data.known * 1.0)[0][:, :16])
    with pytest.raises(InputError, match="would leak"):
        mdbench.run(suite_of(entry, ["lm"]))


def test_links_through_papers_that_spell_out_the_pairs_are_refused():
    data = mdbench.load(SIMULATED)
    entry = SIMULATED | {"links": {}}
    for side, axis in enumerate(("mirna", "disease")):
        rows = [
            (data.names(axis)[pair[side]], f"P{paper}") for paper, pair in enumerate(data.pairs)
        ]
        path = save(f"{axis}.csv", pd.DataFrame(rows, columns=[axis, "paper"]), header=True)
        entry["links"][axis] = {"path": path, "between": [axis, "paper"], "independent": True}
    with pytest.raises(InputError, match="700 of the 700 pairs that share a node"):
        mdbench.run(suite_of(entry, ["mirna", "disease"]))


@pytest.mark.real_data
def test_a_built_in_dataset_keeps_its_citation_and_its_marks():
    data = mdbench.load("hmdd2")
    values = np.random.default_rng(0).normal(size=(len(data.mirnas), 3))
    save("f.csv", pd.DataFrame(values, data.mirnas), index=True)
    entry = {"name": "hmdd2", "features": {"f": {"path": "f.csv", "of": "mirna"}}}
    results = mdbench.run(
        {"datasets": [entry], "models": ["imipmf"], "protocols": ["holdout"]}, jobs=1
    )
    assert results.table.query("model == 'imipmf'")["development"].all()
    assert results.manifest["components"]["dataset"]["hmdd2"]["citation"].startswith("@")
