import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdbench import InputError
from mdbench.tables import read_names
from tests.files.saved import load, save

pytestmark = pytest.mark.usefixtures("scratch")

MIRNAS = ("mir-a", "mir-b", "mir-c")
DISEASES = ("Gout", "Diabetes, Type 2", "Ménière Disease", "Acne")
ONES = np.array([[1, 0, 0, 1], [0, 1, 0, 0], [1, 0, 1, 0]])
LAYOUTS = {
    "matrix": (ONES, False),
    "indices from 0": (pd.DataFrame(np.argwhere(ONES), columns=["miRNA", "disease"]), True),
    "indices from 1": (np.argwhere(ONES) + 1, False),
}


def lines(form, names, start=0):
    return "".join(form.format(n=n, name=name) + "\n" for n, name in enumerate(names, start))


def read(layout, **lists):
    content, header = LAYOUTS[layout]
    plain = {
        "mirna_names": save("m.txt", "\n".join(MIRNAS)),
        "disease_names": save("d.txt", "\n".join(DISEASES)),
    }
    data = load(save("a.csv", content, header=header), **plain | lists)
    assert np.array_equal(data.known, ONES)
    return data


HEADINGS = ["RNA name", "C1", "Drug", "lncRNA", "0", "V1", "x", "Molecule", "名称", "List of ours"]
MIRNA_LISTS = [
    *(f"{heading}\n" + lines("{name}", MIRNAS) for heading in HEADINGS),
    "ID,Name,Sequence\n" + lines("{n},{name},ACGU", MIRNAS),
    "Num.,Name\n" + lines("{n},{name}", MIRNAS, 1),
    "0,1\n" + lines("{n},{name}", MIRNAS, 1),
    ",0\n" + lines("{n},{name}", MIRNAS),
    lines("{name}\tGGCUA", MIRNAS),
    "Accession,ID\n" + lines("MI000006{n},{name}", MIRNAS),
    "mir-a,mir-b,mir-c\n",
    "mir-a mir-b mir-c",
    str(list(MIRNAS)),
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("content", MIRNA_LISTS)
def test_a_heading_never_shifts_the_mirnas(content, layout):
    assert read(layout, mirna_names=save("list.csv", content)).mirnas == MIRNAS


DISEASE_LISTS = [
    lines("{n},{name}", DISEASES, 1),
    lines('{n}, "{name}"', DISEASES),
    lines("{name},{n}", DISEASES),
    lines("{n} {name}", DISEASES, 1),
    lines("{n}. {name}", DISEASES, 1),
    lines("{name} {n}", DISEASES),
    '"x"\n' + lines('"{n}" "{name}"', DISEASES, 1),
    "序号;疾病名称\n" + lines("{n};{name};", DISEASES, 1) + ";;\n",
    "Disease\tDOID\n" + lines("{name}\tDOID:100{n}", DISEASES),
    "Our report\n\nDisease\n" + lines('"{name}"', DISEASES),
    "# Exported: today\nIllness\n" + lines("{name}\r", DISEASES),
    "Table S2\nNo.,Disease\n" + lines('{n},"{name}"', DISEASES, 1) + "Total,\n",
    "Gout\n\n" + lines("{name}", DISEASES[1:]),
    "id,name\n3,Acne\n" + lines('{n},"{name}"', DISEASES[:3]),
]


@pytest.mark.parametrize("layout", ["matrix", "indices from 0"])
@pytest.mark.parametrize("content", DISEASE_LISTS)
def test_a_list_as_people_save_it_gives_the_clean_names(content, layout):
    assert read(layout, disease_names=save("list.txt", content)).diseases == DISEASES


def test_workbooks_arrays_and_similarities_are_lists_too():
    save("m.xlsx", {"Num.": [1, 2, 3], "Name": MIRNAS}, header=True, startrow=2, startcol=1)
    save("d.npy", np.array([DISEASES]))
    data = read("matrix", mirna_names="m.xlsx", disease_names="d.npy")
    assert (data.mirnas, data.diseases) == (MIRNAS, DISEASES)
    save("s.csv", pd.DataFrame(np.eye(4), DISEASES, DISEASES), index=True, header=True)
    assert read("matrix", disease_names="s.csv").diseases == DISEASES


def test_a_count_settles_what_the_indices_cannot():
    save("list.txt", "Malady\n" + lines("{name}", DISEASES))
    assert read("matrix", disease_names="list.txt").diseases == DISEASES
    with pytest.raises(InputError, match=r"'Malady' may be a heading.*header: true"):
        read("indices from 0", disease_names="list.txt")
    told = {"path": "list.txt", "header": True}
    assert read("indices from 0", disease_names=told).diseases == DISEASES
    kept = load("a.csv", mirna_names="m.txt", disease_names=told | {"header": False})
    assert kept.diseases == ("Malady", *DISEASES)


@pytest.mark.parametrize("first", ["bantam", "EBV-BART1"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_odd_first_name_stays_where_it_is_needed(layout, first):
    listed = save("list.txt", f"{first}\nmir-b\nmir-c")
    assert read(layout, mirna_names=listed).mirnas == (first, "mir-b", "mir-c")


def test_cancer_and_numbered_diseases_are_names():
    for names in (("Cancer", *DISEASES[1:]), tuple(f"Disease {n}" for n in (1, 2, 3, 4))):
        assert read("matrix", disease_names=save("l.txt", "\n".join(names))).diseases == names


def test_a_plain_name_is_not_dropped_to_fit_a_count():
    with pytest.raises(InputError, match="have 5 and 4 names"):
        read("matrix", mirna_names=save("list.txt", lines("mir-{name}", "abcde")))
    with pytest.raises(InputError, match="have 3 and 5 names"):
        read("matrix", disease_names=save("list.txt", lines("{name}", ("Glioma", *DISEASES))))


def test_two_columns_of_names_need_a_choice():
    table = {"ours": DISEASES, "theirs": [f"{name}!" for name in DISEASES]}
    save("list.csv", table, header=True)
    with pytest.raises(InputError, match="column: HEADING"):
        read("matrix", disease_names="list.csv")
    assert read("matrix", disease_names={"path": "list.csv", "column": "ours"}).diseases == DISEASES


def test_indices_may_be_a_lists_own_numbers():
    save("m.csv", "id,name\n10,mir-a\n30,mir-b\n20,mir-c\n")
    save("d.csv", "id,name\n7,Gout\n5,Acne\n")
    lists = {"mirna_names": "m.csv", "disease_names": "d.csv"}
    data = load(save("p.csv", "5,20\n7,30\n"), **lists)
    assert {(data.mirnas[i], data.diseases[j]) for i, j in data.pairs} == {
        ("mir-c", "Acne"),
        ("mir-b", "Gout"),
    }
    with pytest.raises(InputError, match="index 11 is not among the numbers"):
        load(save("p.csv", "miRNA,disease\n11,7\n"), **lists)


WORDS = st.from_regex(r"[A-Z][a-z]{2,5}oma(, [A-Z][a-z]{2,4})?", fullmatch=True)


@given(
    st.lists(WORDS, min_size=3, max_size=12, unique=True),
    st.sampled_from(",;\t"),
    st.sampled_from([None, 0, 1]),
    st.sampled_from([None, "Name", "Disease", "V1"]),
)
def test_whatever_list_csv_writes_is_read_back(tmp_path_factory, names, separator, base, heading):
    rows = [[name] if base is None else [base + n, name] for n, name in enumerate(names)]
    if heading:
        rows.insert(0, [heading] if base is None else ["ID", heading])
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows(rows)
    listed = read_names(save(tmp_path_factory.mktemp("list") / "n.csv", written.getvalue()))
    assert (listed.names, listed.base) == (tuple(names), base)
