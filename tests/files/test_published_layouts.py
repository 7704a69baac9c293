"""Layouts of published files that are easily misread."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat

import mdbench
from mdbench import InputError
from mdbench_plugins.datasets.file import File
from mdbench_plugins.protocols.imported import Imported
from tests.files.saved import load, named, part_of, save, save_v73
from tests.protocols.test_stored_splits import FIRST_RELEASE, export_as_first_release

pytestmark = pytest.mark.usefixtures("scratch")

SIMILAR = np.array([[1, 0.9, 0], [0.9, 1, 0], [0, 0, 1]])
INDEX_PAIRS = "miRNA,disease\n0,2\n1,0\n2,1\n3,2\n0,0\n3,1\n"


def test_index_pairs_keep_the_order_of_their_indices():
    dataset = File(path=save("p.csv", INDEX_PAIRS))
    assert dataset.load().diseases == ("0", "1", "2")
    found = part_of(dataset, "disease", path=save("s.csv", SIMILAR), in_order=True)
    assert np.array_equal(found, SIMILAR)


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([0, 1]), st.booleans(), st.booleans())
def test_any_index_pairs_give_their_matrix(tmp_path_factory, seed, base, is_joint, in_rows):
    rng = np.random.default_rng(seed)
    known = rng.random((14, 9)) < 0.15
    known[0, 0] = known[-1, -1] = True
    pairs = rng.permutation(np.argwhere(known)) + base + [0, 14 * is_joint]
    path = save(tmp_path_factory.mktemp("pairs") / "p.npy", pairs.T if in_rows else pairs)
    assert np.array_equal(load(path, mirna_column=1).known, known)


def test_the_last_indices_may_have_no_pair():
    options = {"path": save("s.csv", np.eye(4)), "in_order": True}
    with pytest.raises(InputError, match="`shape`"):
        part_of(File(path=save("p.csv", INDEX_PAIRS)), "disease", **options)
    assert np.array_equal(
        part_of(File(path="p.csv", shape=(4, 4)), "disease", **options), np.eye(4)
    )


def test_identifiers_are_not_indices():
    data = load(save("p.csv", "miRNA,DOID\nmir-1,1612\nmir-2,0050117\nmir-2,162\n"))
    assert data.diseases == ("162", "1612", "0050117")


def test_splits_on_indices_in_order_of_appearance_still_open():
    save("p.csv", INDEX_PAIRS)
    then = load("p.csv", indices=False)
    assert then.diseases == ("2", "0", "1")
    folder = shutil.copytree(FIRST_RELEASE / "splits/file/kfold", Path("out"))
    export_as_first_release(folder, then)
    form = Imported(path=folder).dataset_to_split(File(path="p.csv"))
    assert form.load().diseases == ("2", "0", "1")
    found = part_of(form, "disease", path=save("s.csv", SIMILAR), in_order=True)
    assert found[1, 2] == 0.9


@pytest.mark.parametrize("options", [{"header": True}, {"header": True, "index": True}])
def test_the_header_of_pandas_is_no_pair(options):
    known = np.random.default_rng(0).random((9, 7)) < 0.6
    save("p.csv", np.argwhere(known) + 1, **options)
    column = 2 if "index" in options else 1
    assert np.array_equal(
        load("p.csv", mirna_column=column, disease_column=column + 1).known, known
    )


NO_DISEASES = [
    "miRNA,pmid\nmir-1,12345678\nmir-2,22345678\n",
    "miRNA,PubMed ID,year\nmir-1,123,2001\nmir-2,456,2002\n",
    "mir-1\t12345678\nmir-2\t22345678\n",
    "mir-1,0.5\nmir-2,0.25\n",
    "mir-1,ACGUACGU\nmir-2,GGGUACGU\n",
    "disease,pmid\nGout,12345678\nAcne,22345678\n",
]


@pytest.mark.parametrize("content", NO_DISEASES)
def test_details_are_never_taken_for_a_side(content):
    with pytest.raises(InputError, match=r"it has no (disease|mirna) column") as raised:
        load(save("p.csv", content))
    assert "`" not in str(raised.value)


@pytest.mark.parametrize("spelling", ["Gout.", "\uff27\uff4f\uff55\uff54", "gout \u3002"])
def test_a_stray_spelling_is_no_new_disease(spelling):
    data = load(save("p.csv", f"miRNA,disease\nmir-1,{spelling}\nmir-2,Gout\nmir-2,Acne\n"))
    assert data.diseases == ("Gout", "Acne")


@pytest.mark.parametrize("rows", [1, 60, 30_000])
@pytest.mark.parametrize("name", ["乳腺癌", "Sjögren", "β-Thalassemia", "Рак"])
def test_valid_utf_8_is_read_as_that_however_little_of_it_there_is(name, rows):
    plain = "".join(f"hsa-mir-{n % 900},Breast Neoplasms\n" for n in range(rows))
    assert load(save("p.csv", f"miRNA,disease\n{plain}hsa-mir-1,{name}\n")).diseases[-1] == name


def test_the_encoding_is_shown_and_can_be_set():
    rows = "".join(f"mir-{n},Breast Neoplasms\n" for n in range(500))
    rare = ["Crohn\u2019s Disease", "β-Thalassemia"]
    save("p.csv", f"{rows}mir-1,{rare[0]}\nmir-2,{rare[1]}\n{rows}", encoding="gbk")
    guessed = mdbench.inspect("p.csv")
    told = " ".join(guessed.summary["understood"])
    assert "read as" in told and "`encoding`" in told
    assert all(name in told for name in guessed.degrees["name"][-2:])
    assert list(load("p.csv", encoding="gbk").diseases[1:]) == rare
    for wrong in ("utf-8", "klingon", "hex"):
        with pytest.raises(InputError, match="Correct `encoding`"):
            load("p.csv", encoding=wrong)


def test_each_list_may_have_its_own_encoding():
    names = ("Crohn\u2019s", "β-Thalassemia")
    dataset = File(
        path=save("a.csv", [[1, 0], [0, 1], [1, 1]]),
        encoding="gbk",
        mirna_names={"path": save("m.txt", "m1\nm2\nm3", "utf-16"), "encoding": "utf-16"},
        disease_names=save("d.txt", "\n".join(names), "gbk"),
    )
    assert dataset.load().diseases == names
    save("e.csv", f"{names[0]},{names[1]},0.5\n", "gbk")
    assert part_of(dataset, "disease", path="e.csv", encoding="gbk")[0, 1] == 0.5


@pytest.mark.parametrize("by", [{"in_order": True}, {"names": "d.txt"}])
def test_merged_names_keep_a_similarity_in_step(by):
    dataset = File(
        path=save("a.csv", [[1, 0, 0], [0, 1, 0], [1, 0, 1], [0, 0, 1]]),
        mirna_names=save("m.txt", "m1\nm2\nm3\nm4\n"),
        disease_names=save("d.txt", "Flu\nGout\nflu \n"),
    )
    save("s.csv", [[1, 0.1, 1], [0.1, 1, 0.7], [1, 0.7, 1]])
    assert dataset.load().diseases == ("Flu", "Gout")
    assert part_of(dataset, "disease", path="s.csv", **by).tolist() == [[1, 0.1], [0.1, 1]]


ONES = np.array([[1.0, 0], [0, 1], [1, 0]])
BUNDLE = {"rows": ["mir-a", "mir-b", "mir-c"], "cols": ["Flu", "Ménière"], "S": SIMILAR, "A": ONES}


def save_v5(path, variables):
    def cells(value):
        if isinstance(value, dict):
            return {name: cells(each) for name, each in value.items()}
        return np.array(value, dtype=object) if isinstance(value, list) else value

    savemat(path, cells(variables))


@pytest.mark.parametrize("write", [save_v5, save_v73])
@pytest.mark.parametrize(
    "variables",
    [BUNDLE, BUNDLE | {"A": ONES.T}, BUNDLE | {"A": sparse.csc_array(ONES)}, {"data": BUNDLE}],
    ids=["plain", "transposed", "sparse", "struct"],
)
def test_a_mat_file_is_usable_whole(write, variables):
    write("b.mat", variables)
    dataset = File(path="b.mat")
    assert named(dataset.load()) == {("mir-a", "Flu"), ("mir-b", "Ménière"), ("mir-c", "Flu")}
    assert np.array_equal(part_of(dataset, "mirna", path="b.mat"), SIMILAR)


def test_lists_of_one_length_need_a_choice():
    save_v5("b.mat", BUNDLE | {"other": ["Acne", "Gout"]})
    with pytest.raises(InputError, match=r"sheet: NAME.*cols, other"):
        load("b.mat")
    chosen = load("b.mat", disease_names={"path": "b.mat", "sheet": "other"})
    assert chosen.diseases == ("Acne", "Gout")


def test_v73_says_what_it_needs(monkeypatch):
    save_v73("b.mat", {"A": ONES})
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(InputError, match="the extra `matlab`"):
        load("b.mat", rows="mirnas")


NAMED_PAIRS = "miRNA,disease\nm1,Flu\nm2,Gout\nm3,Acne\nm1,Acne\n"
EDGES = np.array([[1, 0.4, 0.2], [0.4, 1, 0], [0.2, 0, 1]])
IN_ORDER = {"in_order": True}
SIMILARITIES = [
    ("Disease1,Disease2,Sim\nFlu,Gout,0.4\nFlu,Acne,0.2\n", {}),
    ("Our edges\n\nFLU\tGout\t0,4\nAcne\tflu\t0,2\nGout\tFlu\t0,4\n", {}),
    (",score,a,b,note\n0,0.4,Flu,Gout,x\n1,0.2,Acne,Flu,y\n", {}),
    ("source,target,weight\n0,1,0.4\n2,0,0.2\n", IN_ORDER),
    ("1 2 0.4\n1 3 0.2\n2 3 0\n", IN_ORDER),
    ("2,1,0.4\n0,2,0.2\n", {"names": "d.txt"}),
    ("1,0.4,0.2\n0,1,0\n0,0,1\n", IN_ORDER),
    (",Flu,Gout,Acne\nFlu,1,,\nGout,0.4,1,\nAcne,0.2,0,1\n", {}),
    (",name,Flu,Gout,Acne\n0,Flu,1,0.4,0.2\n1,Gout,0.4,1,0\n2,Acne,0.2,0,1\n", {}),
]


@pytest.mark.parametrize(("content", "options"), SIMILARITIES)
def test_edge_lists_and_triangles_give_the_matrix(content, options):
    save("d.txt", "Acne\nGout\nFlu\n")
    dataset = File(path=save("p.csv", NAMED_PAIRS))
    assert np.array_equal(
        part_of(dataset, "disease", path=save("s.csv", content), **options), EDGES
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Flu,Gout,high\nFlu,Acne,0.2\nGout,Acne,0.1\n", "line 1: 'high' is no similarity"),
        ("Flu,Gout,0.4\nFlu,Acne,0.2\nFlu,Gout,0.1\n", "line 3: .*another value"),
        (NAMED_PAIRS, "none of its edges links"),
        ("1,2,0.4\n", "does not show how they fit"),
        (",Flu,Gout,Acne\n", "no matrix of numbers"),
        ("Similarities\nFlu,Gout,Acne\n", "no matrix of numbers"),
    ],
)
def test_a_doubtful_edge_list_is_refused(content, message):
    dataset = File(path=save("p.csv", NAMED_PAIRS))
    with pytest.raises(InputError, match=message):
        part_of(dataset, "disease", path=save("s.csv", content), in_order=True)


@pytest.mark.parametrize("name", ["e.npy", "e.csv"])
def test_an_index_array_may_have_a_column_for_each_pair(name):
    save(name, np.array([[0, 0, 1, 2, 3], [0, 1, 1, 0, 2]]))
    with pytest.raises(InputError, match=r"have 4 and 3 different values. Set `mirna_column`"):
        load(name)
    data = load(name, mirna_column=1)
    assert (data.shape, data.pairs.tolist()) == ((4, 3), [[0, 0], [0, 1], [1, 1], [2, 0], [3, 2]])


RNAS = [f"hsa_circ_000000{n}" for n in (1, 2, 3)]
CIRCULAR = pd.DataFrame(ONES.astype(int), pd.Index(RNAS, name="label"), ["Flu", "Gout"])


@pytest.mark.parametrize(
    "table",
    [
        CIRCULAR,
        CIRCULAR.T,
        CIRCULAR.assign(**{"Unnamed: 0": [7, 3, 5]}),
        CIRCULAR.assign(Total=1),
        CIRCULAR.reset_index().set_axis([7, 3, 5]),
        CIRCULAR.set_axis(["MALAT1", "LINC00152", "PCAT6"]).T,
    ],
)
def test_other_rnas_settle_the_orientation_and_strays_are_no_disease(table):
    data = load(save("a.csv", table, index=True, header=True))
    assert data.diseases == ("Flu", "Gout") and np.array_equal(data.known, ONES)


WIDE = pd.DataFrame(np.eye(6, 5, dtype=int), [f"mir-{n}" for n in range(6)], list("ABCDE"))
BLOCKS = np.block([[np.zeros((6, 6)), WIDE.to_numpy()], [WIDE.to_numpy().T, np.zeros((5, 5))]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (WIDE.assign(papers=range(2, 8)).to_csv(), "column may hold numbering or totals"),
        (WIDE.T.assign(papers=range(2, 7)).T.to_csv(), "row may hold numbering or totals"),
        (SIMILAR, "looks like a similarity"),
        (np.random.default_rng(0).random((6, 5)), "scores or counts"),
        (BLOCKS, "square and symmetric"),
        ("Disease1,Disease2,Sim\nFlu,Gout,0.4\nFlu,Acne,0.2\n", "same kind of thing"),
        ("mir-1,mir-2\nmir-2,mir-3\nmir-3,mir-1\n", "same kind of thing"),
        ("1,mir-1\n2,mir-2\n3,mir-3\n", "a list of names"),
        ("<!DOCTYPE html>\n<html>", "web page"),
    ],
)
def test_no_option_is_offered_that_would_give_wrong_data(content, message):
    with pytest.raises(InputError, match=message) as raised:
        load(save("a.csv", content))
    assert "Set `" not in str(raised.value) and "threshold" not in str(raised.value)


@pytest.mark.parametrize("name", ["a.csv", "a.mat", "a.xlsx", "a.npy"])
def test_a_git_lfs_pointer_is_named(name):
    save(name, "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1234\n")
    with pytest.raises(InputError, match="Git LFS pointer"):
        load(name)


@pytest.mark.parametrize("heading", ["specise", "Species"])
def test_rnadisease_is_filtered_under_either_spelling(heading):
    header = (
        "RDID,specise,RNA Symbol,RNA Type,Disease Name,DO ID,MeSH ID,KEGG disease ID,PMID,score"
    )
    rows = [
        "R1,Homo sapiens,hsa-miR-21-5p,miRNA,Gout,DOID:13189,D006073,H01532,111,0.9",
        "R2,Mus musculus,mmu-miR-1,miRNA,Gout,DOID:13189,D006073,H01532,222,0.9",
        "R3,Homo sapiens,MALAT1,lncRNA,Gout,DOID:13189,D006073,H01532,333,0.9",
        "R4,Homo sapiens,hsa-miR-9,miRNA,Acne,,,,444,0.3",
    ]
    where = {heading: "Homo sapiens", "RNA Type": "miRNA"}
    save("r.csv", "\n".join([header, *rows]))
    data = load("r.csv", where=where, label_column="score", threshold=0.5)
    assert named(data) == {("hsa-miR-21-5p", "Gout")}
