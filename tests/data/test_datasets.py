import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

import mdbench
from mdbench import InputError
from mdbench.leaks.follows_pairs import follows_pairs
from mdbench_plugins.datasets.hmdd2 import Hmdd2
from mdbench_plugins.datasets.hmdd2_clean import Hmdd2Clean
from mdbench_plugins.datasets.hmdd32 import Hmdd32Mmgcn
from mdbench_plugins.datasets.resources import tcga
from mdbench_plugins.datasets.resources.mesh import load_mesh
from mdbench_plugins.datasets.resources.public_files import read_rows
from mdbench_plugins.datasets.resources.side import spellings, standard_side_data
from mdbench_plugins.datasets.simulated import Simulated
from mdbench_plugins.datasets.timely import Timely
from mdbench_plugins.names.rename import from_reports
from mdbench_plugins.numerics.mesh_trees import semantic_similarity
from tests.data.public import load

COUNTS = {
    "hmdd2": (495, 383, 5430),
    "hmdd2-clean": (495, 366, 5406),
    "hmdd3.2": (1002, 821, 15698),
    "hmdd3.2-788x374": (788, 374, 8968),
    "hmdd3.2-853x591": (853, 591, 12446),
    "hmdd4-subset": (1119, 1456, 21213),
    "hmdd4-recent": (1313, 1231, 23469),
    "timely": (1917, 5032, 69602),
    "mndr-subset": (263, 465, 22013),
    "dbdemc": (1513, 45, 11488),
    "mircancer": (590, 107, 4742),
    "mir2disease": (319, 139, 2264),
    "merged": (1550, 423, 16449),
    "huang2019": (450, 285, 7178),
    "huang2019-causal": (357, 194, 2339),
    "huang2019-dbdemc": (488, 35, 7616),
    "lncrna-disease": (240, 412, 2697),
    "yamanishi-nr": (26, 54, 90),
    "yamanishi-gpcr": (95, 223, 635),
}


@pytest.mark.real_data
@pytest.mark.parametrize("name", COUNTS)
def test_counts_and_distinct_names(name):
    data = load(name)
    assert (*data.shape, len(data.pairs)) == COUNTS[name]
    assert (len(set(data.mirnas)), len(set(data.diseases))) == data.shape


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("extract", "counts"),
    [
        ("low-throughput", (355, 31, 634)),
        ("doid", (2203, 32, 13289)),
        ("hmdd2-names", (336, 14, 1815)),
    ],
)
def test_each_dbdemc_extract_as_published(extract, counts):
    data = mdbench.load({"name": "dbdemc", "extract": extract, "normalise": False})
    assert (*data.shape, len(data.pairs)) == counts


@pytest.mark.real_data
def test_hmdd2_keeps_the_files_order_and_every_pair_has_a_publication():
    data = load("hmdd2")
    listed = np.array(read_rows("hmdd2/associations-index.txt"), dtype=int)
    assert np.array_equal(data.pairs, listed - 1)
    assert len(set(data.evidence["pair"])) == 5430
    assert len(set(data.evidence["pmid"])) == 3486
    mirna, disease = data.pairs[data.evidence["pair"][0]]
    assert (data.mirnas[mirna], data.diseases[disease]) == ("hsa-let-7a", "Colonic Neoplasms")


@pytest.mark.real_data
def test_hmdd2s_functional_similarity_is_declared_to_leak():
    sides = Hmdd2().side_data()
    assert [name for name, side in sides.items() if not side.independent] == ["functional"]
    for name, covered in (("functional", 255), ("semantic", 352)):
        defined = ~np.isnan(sides[name].read(load("hmdd2")))
        assert np.count_nonzero(defined.sum(axis=1) > 1) == covered


@pytest.mark.real_data
def test_a_merged_disease_keeps_the_supplied_similarities():
    def between(dataset, one, other):
        data = load(dataset.name)
        matrix = dataset.side_data()["semantic"].read(data)
        return matrix[data.diseases.index(one), data.diseases.index(other)]

    names = ("Colonic Neoplasms", "Stomach Neoplasms")
    assert between(Hmdd2Clean(), *names) == between(Hmdd2(), *names) > 0


@pytest.mark.real_data
def test_hmdd32_keeps_its_evidence():
    evidence = load("hmdd3.2").evidence
    assert len(set(evidence["pmid"])) == 19281
    assert evidence["causal"].sum() == 6667
    assert len(set(evidence["mesh"]) - {""}) == 640


@pytest.mark.real_data
def test_hmdd4_recent_keeps_its_odd_rows():
    data = load("hmdd4-recent")
    assert (len(data.pmids), data.pmids[-1]) == (36097, 39963562)
    assert np.count_nonzero(data.evidence["pmid"] == 0) == 1
    assert sum(name.startswith("DOID:") for name in data.diseases) == 5
    assert not any("&" in name for name in data.mirnas)
    former = data.former_names("disease")
    assert data.diseases[former["cervix carcinoma"]] == "Uterine Cervical Neoplasms"


@pytest.mark.real_data
def test_the_semantic_matrix_supplied_with_853x591_is_from_mesh_and_not_from_its_pairs():
    data = load("hmdd3.2-853x591")
    supplied = Hmdd32Mmgcn().side_data()["semantic"].read(data)
    assert follows_pairs(supplied, data.known.T) is None
    ours = semantic_similarity(standard_side_data()["mesh"].read(data), load_mesh().descriptors)
    assert np.isclose(supplied, ours)[~np.isnan(ours)].mean() > 0.95
    merged = Hmdd32Mmgcn(normalise=True)
    assert merged.side_data()["semantic"].files == standard_side_data()["semantic"].files


@pytest.mark.real_data
def test_timely_has_side_data_from_its_own_tables():
    data, sides = load("timely"), Timely().side_data()
    assert sides.keys() == standard_side_data().keys()
    covid, mirna = data.diseases.index("COVID-19"), data.mirnas.index("hsa-let-7a-1")
    places = sides["mesh"].read(data)
    assert (places != "").all()
    assert "C01.925.782.600.550.200.163" in places[covid].split(";")
    assert dict(sides["mesh-terms"].read(data).tolist())["C01"] == "Infections"
    assert np.count_nonzero(sides["disease-text"].read(data) == "") == 1
    assert sides["sequence"].read(data)[mirna] == "CUAUACAAUCUACUGUCUUUC;UGAGGUAGUAGGUUGUAUAGUU"


@pytest.mark.real_data
def test_hmdd2_needs_only_its_own_files_under_the_default_recipe():
    files = (*Hmdd2().files(), *Hmdd2().side_data()["semantic"].files)
    assert {each.file.split("/")[0] for each in files} == {"hmdd2", "hmdd2-raw"}


@pytest.mark.real_data
def test_side_data_by_name():
    mirnas = ["miR-17", "hsa-mir-20a", "hsa-miR-21-5p", "mir-103", "HOTAIR"]
    data = from_reports(zip(mirnas, ["breast cancer"] * 4 + ["No such thing"], strict=True))
    sides = standard_side_data()
    side = {name: sides[name].read(data) for name in sides if name != "cohort-expression"}
    assert side["sequence"][2] == "UAGCUUAUCAGACUGAUGUUGA"
    assert side["family"].tolist() == ["mir-17", "mir-17", "mir-21", "mir-103", ""]
    assert side["cluster"][0] == side["cluster"][1] != side["cluster"][2]
    assert "PTEN" in side["targets"][2].split(";")
    assert np.isnan(side["expression"]).any(axis=1).tolist() == [False] * 4 + [True]
    assert side["mesh"].tolist() == ["C04.588.180;C17.800.090.500", ""]
    assert side["disease-text"].tolist() == ["Tumors or cancer of the human BREAST.", ""]
    assert dict(side["mesh-terms"].tolist())["C04.588"] == "Neoplasms by Site"
    assert np.array_equal(side["semantic"], [[1, np.nan], [np.nan, np.nan]], equal_nan=True)


@pytest.mark.real_data
def test_side_data_of_names_that_match_nothing_is_all_unknown():
    data = from_reports([("a", "x1"), ("b", "y1")])
    for name in standard_side_data().keys() - spellings().keys():
        values = standard_side_data()[name].read(data)
        assert (values == "").all() if values.dtype.kind == "U" else np.isnan(values).all()


@pytest.mark.real_data
def test_cohort_expression_is_the_mean_over_primary_tumours():
    precursors, tumours = tcga.read_cohort("tcga-mirnaseq/paad.rda")
    assert tumours.shape == (1046, 178)
    assert np.allclose((2**tumours - 1).sum(axis=0), 1e6, rtol=1e-3)
    levels = tcga.cohort_expression(["miR-21", "HOTAIR"], ["Asthma", "Pancreatic Neoplasms"])
    assert np.isnan(levels).tolist() == [[True, False], [True, True]]
    assert levels[0, 1] == pytest.approx(tumours[precursors.index("hsa-mir-21")].mean())


def test_cohort_expression_names_the_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadr", None)
    with pytest.raises(InputError, match=r"mdbench-mirna\[tcga\]"):
        tcga.read_cohort("tcga-mirnaseq/paad.rda")


@given(st.integers(2, 30), st.integers(2, 30), st.floats(0, 1), st.integers(0, 99))
def test_simulated_has_exactly_the_pairs_asked_for(mirnas, diseases, density, seed):
    count = 1 + int(density * (mirnas * diseases - 2))
    dataset = Simulated(mirnas=mirnas, diseases=diseases, associations=count, seed=seed)
    data = dataset.load()
    assert (*data.shape, len(data.pairs)) == (mirnas, diseases, count)
    assert np.array_equal(data.pairs, dataset.load().pairs)
    for name, side in dataset.side_data().items():
        assert len(side.read(data)) == (diseases if name in ("mesh", "semantic") else mirnas)


def test_simulated_has_skewed_degrees_and_informative_side_data():
    dataset = Simulated()
    data = dataset.load()
    degrees = data.known.sum(axis=0)
    assert len(data.pairs) == 1800
    assert degrees.min() >= 1
    assert degrees.max() > 4 * np.median(degrees)
    assert not np.array_equal(data.pairs, Simulated(seed=1).load().pairs)
    apart = ~np.eye(120, dtype=bool)
    semantic = dataset.side_data()["semantic"].read(data)[apart]
    alike = np.corrcoef(data.known.T)[apart]
    assert alike[semantic > 0].mean() > alike[semantic == 0].mean() + 0.05


def test_simulated_refuses_what_cannot_be_made():
    with pytest.raises(ValidationError, match="fewer than"):
        Simulated(mirnas=5, diseases=4, associations=20)
    with pytest.raises(InputError, match="past the limit"):
        Simulated(mirnas=10**6, diseases=10**6).load()


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["yamanishi-gpcr", "lncrna-disease", "mir2disease"])
def test_runs_with_or_without_a_semantic_similarity(name, tmp_path):
    suite = {
        "datasets": [name],
        "models": [{"name": "pmfmda", "rank": 10}],
        "protocols": [{"name": "kfold", "folds": 2, "repeats": 1}],
        "metrics": ["auc"],
    }
    table = mdbench.run(suite, cache=tmp_path, jobs=1).table
    assert table["model"].tolist() == ["pmfmda", "degree"]
    assert (table["mean"] > 0.6).all()
