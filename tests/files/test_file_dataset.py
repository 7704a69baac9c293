import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat

import mdbench
from mdbench import InputError
from mdbench.cli.inspect import command
from mdbench.tables import read_names
from mdbench_plugins.datasets.file import File
from mdbench_plugins.similarities.matrix import SuppliedMatrix

MIRNAS = ["hsa-mir-21", "hsa-let-7a", "miR-155-5p", "hsa-mir-34a", "hsa-mir-17"]
DISEASES = ["Breast Neoplasms", "Carcinoma, Hepatocellular", "NA", "Ménière Disease"]
ONES = np.array([[1, 1, 0, 1], [1, 0, 0, 0], [0, 1, 1, 0], [1, 0, 0, 1], [0, 0, 1, 1]])
INDICES = np.argwhere(ONES)
PAIRS = [(MIRNAS[i], DISEASES[j]) for i, j in INDICES]
LIST = pd.DataFrame(PAIRS, columns=["miRNA", "disease"])
MATRIX = pd.DataFrame(ONES, MIRNAS, DISEASES)
LABELLED = MATRIX.stack().rename_axis(["miRNA", "disease"]).reset_index(name="label")
LISTS = {"mirna_names": "m.txt", "disease_names": "d.txt"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.txt").write_text("\n".join(MIRNAS))
    (tmp_path / "d.txt").write_text("\n".join(DISEASES), encoding="utf-8")
    return tmp_path


def load(content, path="f.csv", **options):
    if content is not None:
        with open(path, "wb") as file:  # noqa: PTH123
            file.write(content if isinstance(content, bytes) else content.encode())
    return File(path=path, **options).load()


def named(data):
    return {(data.mirnas[i], data.diseases[j]) for i, j in data.pairs}


def text(table, **options):
    return pd.DataFrame(table).to_csv(**{"index": False, **options})


def bare(table, **options):
    return text(table, header=False, **options)


ORDINARY = {
    "header": text(LIST),
    "no header": bare(LIST),
    "tabs": bare(LIST, sep="\t"),
    "semicolons": "sep=;\n" + text(LIST, sep=";"),
    "quoted with spaces": text(LIST, sep=" "),
    "swapped": bare(LIST[["disease", "miRNA"]]),
    "unknown headings": text(LIST.set_axis(["Molecule", "Illness"], axis=1)),
    "row numbers": text(LIST, index=True),
    "R row numbers": text(LIST, index=True, index_label=False),
    "extra columns": text(LIST.assign(pmid=123456, note="seen, once")),
    "extra columns, no header": bare(LIST.assign(way="up", year=2009), sep="\t"),
    "stray quotes": text(LIST.assign(t='"Big" news'), sep="\t", quoting=csv.QUOTE_NONE),
    "labels": text(LABELLED),
    "labels, no header": bare(LABELLED),
    "titles": "My export\nmade, today\n\n" + text(LIST) + "\n,\n",
    "comments": "# from a paper, 2019\n" + bare(LIST),
    "two files joined": text(LIST[:4]) + text(LIST[4:]),
    "repeats in another case": text(LIST) + "HSA-MIR-21 , breast  neoplasms\n",
    "BOM": text(LIST).encode("utf-8-sig"),
    "UTF-16": text(LIST, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "Windows-1252": text(LIST).encode("cp1252"),
    "old Mac": text(LIST, lineterminator="\r"),
    "matrix": text(MATRIX, index=True),
    "matrix, transposed": text(MATRIX.T, index=True, sep="\t"),
    "matrix, no corner": text(MATRIX, index=True, index_label=False, sep=" "),
    "matrix, named corner": text(MATRIX, index=True, index_label="miRNA/disease"),
    "matrix, title": "Table S1\n\n" + text(MATRIX, index=True),
    "matrix, totals": text(MATRIX, index=True) + "Total,3,2,2,3\n",
    "matrix, names last": text(MATRIX.assign(name=MIRNAS)),
    "matrix, remarks": text(MATRIX.assign(remarks="fine"), index=True),
    "matrix, margin": "".join(f",{line}\n" for line in text(MATRIX, index=True).splitlines()),
    "matrix, blanks": text(MATRIX.where(MATRIX > 0), index=True),
    "matrix, booleans": text(MATRIX > 0, index=True),
    "matrix, decimal commas": text(MATRIX * 1.0, index=True, sep=";", decimal=","),
}


@pytest.mark.parametrize("form", ORDINARY)
def test_ordinary_files_need_no_option(form):
    data = load(ORDINARY[form])
    assert named(data) == set(PAIRS) and data.shape == (5, 4)


WITH_LISTS = {
    "from 0": bare(INDICES),
    "from 1": bare(INDICES + 1, sep="\t"),
    "swapped": bare(INDICES[:, ::-1] + 1, sep=" "),
    "header": text(pd.DataFrame(INDICES, columns=["mirna_id", "disease_id"])),
    "labels": bare([(*cell, one) for cell, one in np.ndenumerate(ONES)]),
    "MATLAB": "".join(f"   {i:.7e}   {j:.7e}\n" for i, j in INDICES + 1),
    "matrix": bare(ONES, sep=" "),
    "matrix, transposed": bare(ONES.T),
    "matrix, pandas labels": text(ONES, index=True),
    "matrix, pandas header": text(ONES),
}


@pytest.mark.parametrize("form", WITH_LISTS)
def test_name_lists_settle_orientation_and_base(form):
    assert named(load(WITH_LISTS[form], **LISTS)) == set(PAIRS)


BINARY = {
    "list.xlsx": lambda path: LIST.to_excel(path, index=False, startrow=2, startcol=1),
    "merged.xlsx": lambda path: LIST.set_index(["miRNA", "disease"]).assign(n="x").to_excel(path),
    "matrix.XLSX": lambda path: MATRIX.T.to_excel(path, engine="xlsxwriter"),
    "names.npy": lambda path: np.save(path, np.array(PAIRS)),
    "bare.npy": lambda path: np.save(path, ONES.T.astype(bool)),
    "bare-indices.npy": lambda path: np.save(path, INDICES),
    "bare.npz": lambda path: np.savez(path, A=ONES, seed=3),
    "bare-sparse.npz": lambda path: sparse.save_npz(path, sparse.csr_array(ONES)),
    "bare.mat": lambda path: savemat(path, {"A": sparse.csc_array(ONES * 1.0), "n": 5}),
}


@pytest.mark.parametrize("name", BINARY)
def test_workbooks_and_arrays(folder, name):
    BINARY[name](folder / name)
    assert named(load(None, name, **(LISTS if "bare" in name else {}))) == set(PAIRS)


INNER = bare([[1, 2], [2, 1], [3, 3]])
DOUBTS = [
    (bare(ONES), {}, "Set `rows`", {"rows": "mirnas"}, 10),
    (bare(INDICES), {}, "Set `mirna_column`", {"mirna_column": 1}, 10),
    (INNER, LISTS, "Set `mirna_column`", {"mirna_column": 1, "index_base": 1}, 3),
    (INNER, {**LISTS, "mirna_column": 1}, "Set `index_base`", {"index_base": 0}, 3),
    (text(MATRIX * 2, index=True), {}, r"line 2: .* holds 2.*`threshold`", {"threshold": 1}, 10),
    (text(LABELLED.replace(0, -1)), {}, r"line 4: .*'-1'.*`threshold`", {"threshold": 1}, 10),
    (bare(LABELLED.replace(0, -1)), {}, "`threshold`", {"threshold": 1}, 10),
    (text(LIST.assign(causal=[0, 1] * 5)), {}, "`label_column`", {"label_column": "causal"}, 5),
    (text(LIST.assign(causal=[0, 1] * 5)), {}, "`label_column`", {"label_column": "none"}, 10),
    ("mir-1,Gout,up\nmir-2,Acne,down\n", {}, "`disease_column`", {"disease_column": 2}, 2),
    ("r1,d1\nr2,d2\n", {"mirna_column": 1}, "Set `header`", {"header": False}, 2),
]


@pytest.mark.parametrize(("content", "options", "message", "answer", "pairs"), DOUBTS)
def test_doubt_names_the_option_that_settles_it(content, options, message, answer, pairs):
    with pytest.raises(InputError, match=message):
        load(content, **options)
    assert len(load(content, **options | answer).pairs) == pairs


MISTAKES = [
    ("", {}, "empty"),
    ("miRNA,disease\n", {}, "no rows below"),
    ("mir-1\nmir-2\n", {}, "two columns"),
    (bytes(range(256)) * 9, {}, "not text"),
    (text(LIST).replace('"', ""), {}, "line 3: it has 3 fields, not 2"),
    ('miRNA,disease\nmir-1,"Gout\nmir-2,Acne\n', {}, "line 2: .*quotation marks"),
    ("mir-1 Breast Neoplasms\nmir-2 Lung Neoplasms\n", {}, "`disease_column`"),
    (text(MATRIX, index=True).replace("1,0,0,0", "1,0,,0"), {}, "line 3: column 'NA' has no value"),
    (text(MATRIX, index=True).replace("1,0,0,0", "1,0,x,0"), {}, "line 3: column 'NA' holds 'x'"),
    (text(MATRIX, index=True).replace("1,0,0,0", "1,0,0"), {}, "line 3: it has 4 fields"),
    (text(MATRIX, index=True).replace("\n", "\n,-,-,-,-\n", 1), {}, "line 2: .*should name each"),
    (text(MATRIX, index=True), {"rows": "diseases"}, "Remove `rows`"),
    (text(MATRIX * 0, index=True), {}, "no known pair"),
    (bare(ONES[:3, :]), LISTS, "3 x 4, but the name lists have 5 and 4"),
    (bare([[1, 1], [9, 2]]), LISTS, "line 2: index 9 is outside"),
    (text(LIST), LISTS, "line 2: 'hsa-mir-21' is not an index"),
    (text(LIST), {"disease_column": "diseese"}, "Did you mean 'disease'"),
    (text(LIST), {"where": {"disease": "Brest Neoplasms"}}, "Did you mean 'Breast Neoplasms'"),
    ("PK not a workbook", {"path": "f.xlsx"}, "cannot be read"),
    ("not an array", {"path": "f.npy"}, "cannot be read"),
    (None, {"path": "absent.csv"}, "Check the path"),
]


@pytest.mark.parametrize(("content", "options", "message"), MISTAKES, ids=range(len(MISTAKES)))
def test_mistakes_name_file_place_and_remedy(content, options, message):
    with pytest.raises(InputError, match=message) as raised:
        load(content, **options)
    assert options.get("path", "f.csv") in str(raised.value)


def test_several_sheets_need_a_choice_but_notes_do_not():
    def save(**sheets):
        with pd.ExcelWriter("f.xlsx") as book:
            for name, table in sheets.items():
                table.to_excel(book, sheet_name=name, index=False)

    save(notes=pd.DataFrame({"About": ["our data"]}), all=LIST)
    assert named(load(None, "f.xlsx")) == set(PAIRS)
    save(**{"all": LIST, "2020": LIST[:3]})
    with pytest.raises(InputError, match="Set `sheet` to one of: all, 2020"):
        load(None, "f.xlsx")
    assert named(load(None, "f.xlsx", sheet=2020)) == set(PAIRS[:3])


def test_files_past_the_limits_are_refused(folder):
    with (folder / "big.csv").open("wb") as file:
        file.truncate(250_000_001)
    with pytest.raises(InputError, match="limit of 250 MB"):
        load(None, "big.csv")
    savemat("big.mat", {"A": sparse.csc_array((50_000, 50_000))})
    with pytest.raises(InputError, match="100,000,000 cells"):
        load(None, "big.mat")


DOWNLOAD = """RDID\tRNA Symbol\tRNA Type\tspecise\tDisease Name\tDO ID\tPMID\tscore
R1\thsa-miR-21-5p\tmiRNA\tHomo sapiens\tBreast Cancer\tDOID:1612\t111|222\t0.99
R2\tMALAT1\tlncRNA\tHomo sapiens\tGout\tDOID:13189\t333\t0.9
R3\tmmu-miR-1\tmiRNA\tMus musculus\tGout\tDOID:13189\t444\t0.9
R4\thsa-miR-21-3p\tmiRNA\tHomo sapiens\tBreast Neoplasms\t\t\t0.4
"""
HUMAN = {"specise": "homo sapiens", "rna type": ["miRNA"]}


def test_a_database_download_is_filtered_by_column():
    data = load(DOWNLOAD, where=HUMAN)
    assert data.mirnas == ("hsa-miR-21-5p", "hsa-miR-21-3p")
    assert data.evidence["pair"].tolist() == [0, 0, 1]
    assert data.evidence["pmid"].tolist() == [111, 222, 0]
    assert [note.action for note in data.notes] == ["dropped", "dropped"]
    assert len(load(DOWNLOAD, where=HUMAN, label_column="score", threshold=0.5).pairs) == 1
    assert "mixes Homo sapiens, Mus musculus" in " ".join(File(path="f.csv").describe().understood)


@pytest.mark.real_data
def test_standard_names_and_side_data_are_opt_in():
    assert named(load(DOWNLOAD, where=HUMAN, names="stems")) == {("hsa-mir-21", "Breast Neoplasms")}
    assert set(File(path="f.csv").side_data()) == {
        "mirna-names",
        "disease-names",
        "listed-mirnas",
        "listed-diseases",
    }
    assert "semantic" in File(path="f.csv", side=True).side_data()


@pytest.mark.parametrize(
    ("content", "base"),
    [
        ("Gout\nDiabetes, Type 2\n", None),
        ('disease\nGout\n"Diabetes, Type 2"\n', None),
        ("1\tGout\n2\tDiabetes, Type 2\n", 1),
        ('id,name\n1,"Diabetes, Type 2"\n0,Gout\n', 0),
    ],
)
def test_name_lists(folder, content, base):
    (folder / "n.txt").write_text(content)
    listed = read_names(folder / "n.txt")
    assert (listed.names, listed.base) == (("Gout", "Diabetes, Type 2"), base)


def test_a_gap_in_a_name_list_is_refused(folder):
    (folder / "n.txt").write_text("Gout\n\nAcne\n")
    with pytest.raises(InputError, match="line 2"):
        read_names(folder / "n.txt")


NAMES = st.from_regex(r"[a-z][a-z,;'\"=|]{0,5}( [a-z]{1,4})?", fullmatch=True)


@given(st.lists(st.tuples(st.integers(1, 9), NAMES), min_size=1), st.sampled_from(",;\t"))
def test_whatever_csv_writes_is_read_back(tmp_path_factory, rows, separator):
    pairs = [(f"mir-{mirna}", f"{name} {index}") for index, (mirna, name) in enumerate(rows)]
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([("miRNA", "disease"), *pairs])
    assert named(load(written.getvalue(), tmp_path_factory.mktemp("csv") / "f.csv")) == set(pairs)


def test_inspect_prints_what_was_understood(folder):
    (folder / "f.csv").write_text(text(LIST) + "HSA-MIR-21,Gout\x1b[2J\n", encoding="utf-8")
    summary = json.loads(CliRunner().invoke(command, ["f.csv", "--json"]).output)
    assert (summary["mirnas"], summary["diseases"], summary["associations"]) == (5, 5, 11)
    assert summary["degrees"]["mirna"]["largest"]["hsa-mir-21"] == 4
    shown = CliRunner().invoke(command, ["f.csv", "--notes"], color=True).output
    assert "mirna merged: 'HSA-MIR-21' (hsa-mir-21)" in shown and "\x1b" not in shown
    options = ["--where", "disease=NA", "--mirna-column", "1", "--json"]
    assert json.loads(CliRunner().invoke(command, ["f.csv", *options]).output)["associations"] == 2


def test_inspect_takes_dataset_names():
    found = mdbench.inspect("simulated", coverage=True)
    assert found.summary["associations"] == len(mdbench.load("simulated").pairs)
    assert found.summary["side_data"]["semantic"]["covered"] > 0
    with pytest.raises(InputError, match="Did you mean 'simulated'"):
        mdbench.inspect("simulatd")
    with pytest.raises(InputError, match=r"Did you mean 'hmdd3\.2-788x374'"):
        mdbench.inspect("hmdd3.2-788x347")


SPELLINGS = "hsa-mir-21,Gout\nmir-9-1,Gout\nmiR-21,Flu\nmir-9-2,Flu\nmiR-21,Gout\n"


def test_spellings_are_one_mirna_and_loci_stay_apart(tmp_path):
    (tmp_path / "p.csv").write_text(SPELLINGS)
    for _ in ("parsed", "cached"):
        data = mdbench.load(File(path=tmp_path / "p.csv"))
        assert data.mirnas == ("miR-21", "mir-9-1", "mir-9-2")
        assert (len(data.pairs), data.mirna_groups.tolist()) == (4, [0, 1, 1])
    assert "miRNA names grouped: 1" in mdbench.inspect(tmp_path / "p.csv").summary["notes"]


@pytest.mark.parametrize(("size", "rows"), [(4, [2, 1, 3]), (3, [0, 1, 2])])
def test_a_matrix_in_order_may_have_a_row_for_each_spelling(tmp_path, size, rows):
    (tmp_path / "p.csv").write_text(SPELLINGS)
    values = np.add.outer(np.arange(size), np.arange(size)) / 10
    np.save(tmp_path / "s.npy", values)
    matrix = SuppliedMatrix(path=tmp_path / "s.npy", in_order=True)
    view = mdbench.training_view(File(path=tmp_path / "p.csv"), matrix)
    assert matrix.compute(view, "mirna").values == pytest.approx(values[np.ix_(rows, rows)])
