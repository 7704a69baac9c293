"""Imitations of the data folders of method repositories, all of one made-up dataset."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from click.testing import CliRunner
from scipy.io import savemat

import mdbench
from mdbench import InputError
from mdbench.cli.inspect import command
from mdbench_plugins.datasets.file import File
from mdbench_plugins.datasets.file.questions import flags
from tests.files.matrices import MEASURES, rough
from tests.files.saved import part_of, save

pytestmark = pytest.mark.usefixtures("scratch")

RNG = np.random.default_rng(0)
KNOWN = RNG.random((40, 25)) < 0.2
KNOWN[np.arange(40), np.arange(40) % 25] = True
ONES, PAIRS = KNOWN.astype(int), RNG.permutation(np.argwhere(KNOWN))
MIRNAS = [f"hsa-mir-{number}" for number in RNG.permutation(40) + 100]
DISEASES = [f"Neoplasms, {letter}ish" for letter in "YBXCWDVEUFTGSHRIQJPKOLNMA"]
NAMED = [(MIRNAS[i], DISEASES[j]) for i, j in PAIRS]
SEMANTIC, SEQUENCE = rough(25, density=0.6), rough(40)
KERNEL = MEASURES["Gaussian"](KNOWN)
LABELS = {"index": True, "header": True}


def numbered(names):
    return list(enumerate(names, 1))


def matrix_with_numbered_lists():
    save("data/m-d.csv", ONES)
    save("data/m-m.csv", KERNEL)
    save("data/d-d.csv", SEMANTIC)
    save("data/miRNA name.csv", numbered(MIRNAS))
    save("data/disease name.csv", numbered(DISEASES))


def transposed_with_headings_and_extras():
    save("data/m_d.csv", ONES.T)
    save("data/d_d_s.csv", SEMANTIC)
    save("data/m_m_f.csv", KERNEL)
    save("data/miR_name.csv", {"miRNA": MIRNAS}, header=True)
    save("data/dis_name.csv", {"DiseaseName": DISEASES}, header=True)
    save("data/miR-sequence.csv", [(name, "ACGUUG") for name in MIRNAS])
    save("data/rnafeat.txt", RNG.random((40, 30)), sep=" ")
    save("data/known_gene_disease.txt", (RNG.random((70, 25)) < 0.2).astype(int), sep=" ")
    save("data/dbDEMC.csv", pd.DataFrame(NAMED[:20], columns=["miRNA", "disease"]), **LABELS)
    save("data/README.txt", "Data for our paper.\n")
    save("data/model.pkl", "x")


def subfolders_with_masks_and_copies():
    save("data/1.association/knowndiseasemirnainteraction.txt", PAIRS + 1, sep="\t")
    save("data/1.association/association data.xlsx", PAIRS + 1)
    save("data/1.association/association.xlsx", NAMED)
    save("data/1.association/miRNA name.xlsx", numbered(MIRNAS))
    save("data/1.association/disease name.xlsx", numbered(DISEASES))
    save("data/2.semantic/similarity matrix 1.txt", SEMANTIC, sep="\t")
    save("data/2.semantic/weighting matrix1.txt", (SEMANTIC > 0).astype(int), sep="\t")
    save("data/4.miNA functional/functional similarity matrix.txt", KERNEL, sep="\t")


def every_pair_with_a_label_and_no_names():
    cells = [(i + 1, j + 1, one) for (i, j), one in np.ndenumerate(ONES)]
    save("data/all_mirna_disease_pairs.csv", cells)
    save("data/D_SSM1.txt", SEMANTIC, sep=" ")
    save("data/M_GSM.txt", KERNEL, sep=" ")


def diseases_first_with_plain_lists():
    save("data/known.txt", [(j + 1, i + 1, 1) for i, j in PAIRS], sep=" ")
    save("data/negative.txt", np.argwhere(~KNOWN)[::3, ::-1] + 1, sep="\t")
    save("data/miRNA number.txt", "\r\n".join(MIRNAS), "utf-16")
    save("data/disease number.txt", "\n".join(DISEASES))
    save("data/SD.npy", SEMANTIC)
    save("data/SM.npy", KERNEL)


def one_matrix_for_each_kind_of_evidence():
    matrix_with_numbered_lists()
    kinds = RNG.integers(3, size=ONES.shape)
    for kind, name in enumerate(["circulation", "genetics", "tissue"]):
        save(f"data/{name}.txt", ONES * (kinds == kind), sep=" ")


def one_mat_file():
    Path("data").mkdir()
    lists = {"r": np.array(MIRNAS, dtype=object), "c": np.array(DISEASES, dtype=object)}
    savemat("data/all.mat", {"A": ONES.T, "S1": KERNEL, "S2": SEMANTIC, "k": 5, **lists})


def one_workbook():
    Path("data").mkdir()
    sheets = {"A": ONES, "m": MIRNAS, "d": DISEASES, "Sheet4": KERNEL, "Sheet5": SEMANTIC}
    with pd.ExcelWriter("data/all.xlsx") as book:
        for name, table in sheets.items():
            pd.DataFrame(table).to_excel(book, sheet_name=name, index=False, header=False)


def graph_edges():
    save("data/edge_index.npy", (PAIRS + np.array([0, 40])).T)
    save("data/nodes/mirna.csv", {"id": range(40), "name": MIRNAS}, header=True)
    save("data/nodes/disease.csv", {"id": range(40, 65), "name": DISEASES}, header=True)
    edges = [(DISEASES[i], DISEASES[j], v) for (i, j), v in np.ndenumerate(SEMANTIC) if v]
    save("data/dd.tsv", edges, sep="\t")
    save("data/mirna_mirna.csv", [(*cell, value) for cell, value in np.ndenumerate(KERNEL)])


def named_pairs_with_lists_for_the_similarities():
    save("data/pairs.csv", NAMED)
    save("data/mirna_gene.csv", [(name, f"GENE{n % 9}") for n, name in enumerate(MIRNAS * 2)])
    save("data/misim/names.txt", "\n".join(MIRNAS[::-1]))
    save("data/misim/matrix.txt", KERNEL[::-1, ::-1])
    save("data/semantic.csv", pd.DataFrame(SEMANTIC, DISEASES, DISEASES), **LABELS)


def names_only_in_the_similarities():
    save("data/adj.csv", ONES.T, **LABELS)
    save("data/sim1.csv", pd.DataFrame(KERNEL, MIRNAS, MIRNAS), **LABELS)
    save("data/sim2.csv", pd.DataFrame(SEMANTIC, DISEASES, DISEASES), **LABELS)


def pairs_of_database_keys():
    mirna_keys, disease_keys = 3 * np.arange(40) + 7, 1000 * np.arange(25)[::-1] + 5
    save("data/links.csv", np.column_stack([disease_keys[PAIRS[:, 1]], mirna_keys[PAIRS[:, 0]]]))
    save("data/a.csv", {"id": mirna_keys, "name": MIRNAS}, header=True)
    save("data/b.csv", {"id": disease_keys, "name": DISEASES}, header=True)
    save("data/c.npy", KERNEL)
    save("data/e.npy", SEMANTIC)


def saved_by_r():
    matrix_with_numbered_lists()
    save("data/m-d.csv", pd.DataFrame(ONES, range(1, 41), range(1, 26)).add_prefix("V"), **LABELS)
    save("data/d-d.csv", pd.DataFrame(SEMANTIC, columns=range(1, 26)).add_prefix("V"), header=True)
    mangled = [name.replace("-", ".") for name in MIRNAS]
    save("data/m-m.csv", pd.DataFrame(KERNEL, MIRNAS, mangled), **LABELS)


LAYOUTS = [
    saved_by_r,
    pairs_of_database_keys,
    matrix_with_numbered_lists,
    transposed_with_headings_and_extras,
    subfolders_with_masks_and_copies,
    every_pair_with_a_label_and_no_names,
    diseases_first_with_plain_lists,
    one_matrix_for_each_kind_of_evidence,
    one_mat_file,
    one_workbook,
    graph_edges,
    named_pairs_with_lists_for_the_similarities,
    names_only_in_the_similarities,
]
# More than one reading fits these. The names of the files would tell, but never decide.
ANSWERS = {
    transposed_with_headings_and_extras: {"associations": "m_d.csv"},
    subfolders_with_masks_and_copies: {"associations": "1.association/association data.xlsx"},
    every_pair_with_a_label_and_no_names: {"mirna_column": 1, "disease_column": 2},
    diseases_first_with_plain_lists: {"associations": "known.txt"},
    one_matrix_for_each_kind_of_evidence: {"associations": "m-d.csv"},
    named_pairs_with_lists_for_the_similarities: {"associations": "pairs.csv"},
}


def parameters(entry):
    return {key: value for key, value in entry.items() if key not in ("name", "label")}


def assert_right(suite, has_names=True):
    dataset = File(**parameters(suite["datasets"][0]))
    data = dataset.load()
    rows, columns = np.arange(40), np.arange(25)
    if has_names:
        rows, columns = (
            list(map(MIRNAS.index, data.mirnas)),
            list(map(DISEASES.index, data.diseases)),
        )
    assert data.shape == KNOWN.shape and np.array_equal(data.known, KNOWN[np.ix_(rows, columns)])
    leak_free, supplied = suite["similarities"]
    assert leak_free == "leak-free" and supplied["all-pairs"] is True
    for axis, values, order in (("mirna", KERNEL, rows), ("disease", SEMANTIC, columns)):
        part, filling = supplied[axis]
        found = np.nan_to_num(part_of(dataset, axis, **parameters(part)))
        off_diagonal = ~np.eye(len(found), dtype=bool)
        assert found[off_diagonal] == pytest.approx(values[np.ix_(order, order)][off_diagonal])
        assert filling == "gip" and "independent" not in part


@pytest.mark.parametrize("write", LAYOUTS)
def test_a_folder_gives_the_right_suite(write):
    write()
    answer = ANSWERS.get(write, {})
    if answer:
        with pytest.raises(InputError, match=re.escape(flags(answer))):
            mdbench.inspect("data")
    found = mdbench.inspect("data", **answer)
    assert_right(found.suite, has_names=write is not every_pair_with_a_label_and_no_names)
    follows = {each["role"]: each["follows_pairs"] for each in found.summary["files"]}
    assert (follows["miRNA similarity"], follows["disease similarity"]) == (True, False)
    assert not found.summary["questions"]


def test_what_is_printed_is_a_suite_that_runs():
    matrix_with_numbered_lists()
    Path("data").rename("数据 #1: [a]")
    printed = CliRunner().invoke(command, ["数据 #1: [a]"]).output
    assert "follows the pairs, and so leaks" in printed
    save("elsewhere/suite.yaml", printed)
    table = mdbench.run("elsewhere/suite.yaml", debug=True).table
    aucs = table.query("model == 'rlsmda' and metric == 'auc'").set_index("similarity")
    assert aucs["leaks"].to_dict() == {"leak-free": False, "supplied": True}
    summary = json.loads(CliRunner().invoke(command, ["数据 #1: [a]", "--json"]).output)
    assert summary["suite"] == yaml.safe_load(printed)["suites"]["folder"]


def test_two_datasets_need_a_choice_and_keep_their_own_files():
    matrix_with_numbered_lists()
    Path("data").rename("v2")
    matrix_with_numbered_lists()
    save("data/m-d.csv", ONES[::-1])
    save("data/disease name.csv", numbered(DISEASES[::-1]))
    Path("both").mkdir()
    Path("v2").rename("both/v2")
    Path("data").rename("both/v3")
    with pytest.raises(InputError, match=r"(?s)`associations`.*v2/m-d.csv\s+40 x 25.*v3/m-d.csv"):
        mdbench.inspect("both")
    assert_right(mdbench.inspect("both", associations="v2/m-d.csv").suite)


def test_one_part_of_a_split_is_not_taken_for_the_whole():
    matrix_with_numbered_lists()
    Path("data/m-d.csv").unlink()
    save("data/train.csv", PAIRS[5:])
    save("data/test.csv", PAIRS[:5])
    with pytest.raises(InputError, match=r"(?s)`associations`.*train.csv"):
        mdbench.inspect("data")


def test_a_folder_called_as_a_dataset_is_pointed_out():
    Path("simulated").mkdir()
    assert "write ./simulated" in mdbench.inspect("simulated").summary["understood"][-1]


def test_nothing_to_tell_the_sides_by_is_a_question():
    save("data/A.csv", ONES.T)
    save("data/S1.csv", KERNEL)
    save("data/S2.csv", SEMANTIC)
    with pytest.raises(InputError, match="Set `rows`"):
        mdbench.inspect("data")
    assert_right(mdbench.inspect("data", rows="diseases").suite, has_names=False)


def test_lists_that_differ_are_a_question():
    matrix_with_numbered_lists()
    save("data/disease sorted.csv", numbered(sorted(DISEASES)))
    with pytest.raises(
        InputError, match=r"disease name.csv or disease sorted.csv.*`disease_names`"
    ):
        mdbench.inspect("data")
    assert_right(mdbench.inspect("data", disease_names="disease name.csv").suite)


def test_a_similarity_in_no_known_order_is_left_out():
    save("data/pairs.csv", NAMED)
    save("data/disease_sim.csv", SEMANTIC)
    found = mdbench.inspect("data")
    assert found.suite["similarities"] == ["leak-free"]
    assert "no single list of 25 names" in found.summary["questions"][0]


def test_a_similarity_with_room_for_unused_indices_is_left_out_until_the_shape_is_given():
    unpaired = PAIRS[(PAIRS < [39, 24]).all(axis=1)]
    save("data/pairs.csv", pd.DataFrame(unpaired, columns=["miRNA", "disease"]), header=True)
    save("data/disease_sim.csv", SEMANTIC)
    found = mdbench.inspect("data")
    assert (
        found.suite["similarities"] == ["leak-free"] and "`shape`" in found.summary["questions"][0]
    )
    assert len(mdbench.inspect("data", shape=(40, 25)).suite["similarities"]) == 2


def test_the_name_of_a_file_never_decides():
    matrix_with_numbered_lists()
    Path("data/m-d.csv").rename("data/triple_negative_removed.csv")
    Path("data/m-m.csv").rename("data/disease similarity.csv")
    Path("data/d-d.csv").rename("data/miRNA mask.csv")
    assert_right(mdbench.inspect("data").suite)
    save("data/mask.csv", ONES[::-1])
    with pytest.raises(InputError, match=r"(?s)mask.csv.*triple_negative_removed.csv"):
        mdbench.inspect("data")


def test_a_folder_without_associations_says_what_it_has():
    save("data/m_d.csv", "version https://git-lfs.github.com/spec/v1\n")
    save("data/rest.zip", "x")
    with pytest.raises(InputError, match=r"(?s)m_d.csv: it is a Git LFS.*rest.zip: an archive"):
        mdbench.inspect("data")
