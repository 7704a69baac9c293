"""Which names loading calls the same."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdbench
from mdbench import Data, Dataset
from mdbench.names.rules import grouped
from mdbench_plugins.datasets.resources.normalise import group_by_standard_names
from mdbench_plugins.names.rename import from_reports, rename
from tests.data.public import load


class Named(Dataset):
    name = "named"
    mirnas: tuple[str, ...] = ("a",)
    diseases: tuple[str, ...] = ("x",)
    own: tuple[int, ...] = ()

    def load(self):
        return Data(self.mirnas, self.diseases, np.array([[0, 0]]), disease_groups=self.own)


@pytest.mark.parametrize(
    ("names", "groups"),
    [
        (["hsa-mir-21", "miR21", "microRNA-21", "hsa miR 21", "mir-210"], [0, 0, 0, 0, 4]),
        (["mir-9-1", "mir-9-2", "mmu-mir-9-1", "mir-9a", "let-9"], [0, 0, 2, 3, 4]),
        (["miR-21-5p", "miR-21-3p", "hsa-mir-21-5p"], [0, 1, 0]),
        (["miR-21-5p", "miR-21-3p", "mir-21"], [0, 0, 0]),
        (["miR-21-3p", "miR-21*"], [0, 0]),
        (["HOTAIR", "hotair ", "hsa2099", "hsa2100", "sim-mir-1"], [0, 0, 2, 3, 4]),
    ],
)
def test_mirnas(names, groups):
    assert mdbench.load(Named(mirnas=names)).mirna_groups.tolist() == groups


@pytest.mark.parametrize(
    ("names", "groups"),
    [
        (["Breast Neoplasms", "breast cancer", "Carcinoma, Breast", "Neoplasms"], [0, 0, 0, 3]),
        (["Hepatitis", "Hepatitis A", "Hepatitis B", "HBV Infection"], [0, 1, 2, 2]),
        (["Diabetes Mellitus, Type 1", "type 2 diabetes", "type 1 diabetes"], [0, 1, 0]),
        (["Disease 1-2", "Disease 2-1", "Disease 12", "D00040", "D00400"], [0, 1, 2, 3, 4]),
    ],
)
def test_diseases(names, groups):
    assert mdbench.load(Named(diseases=names)).disease_groups.tolist() == groups


def test_a_datasets_own_groups_are_joined_with_the_rules():
    dataset = Named(diseases=["Flu", "Gout", "Influenza", "influenza"], own=[7, 8, 7, 9])
    assert mdbench.load(dataset).disease_groups.tolist() == [0, 1, 0, 0]


def test_a_sources_headings_group_its_diseases():
    rows = [("a", "Glial Growth"), ("a", "Gout"), ("a", "Glioma")]
    data = grouped(from_reports(rows, mesh=["Glioma", "", ""]))
    assert data.disease_groups.tolist() == [0, 1, 0]


def test_groups_do_not_outlive_their_names():
    data = mdbench.load(Named(diseases=["Gout", "gout"]))
    assert replace(data, diseases=("x", "y", "z")).disease_groups.tolist() == [0, 1, 2]


@given(st.permutations(["mir-1", "miR-1-3p", "mir-1-5p", "mir-2-3p", "mir-2-5p", "mir-2-1-5p"]))
def test_groups_do_not_depend_on_order(names):
    groups = mdbench.load(Named(mirnas=names)).mirna_groups
    assert sorted(np.unique(groups, return_counts=True)[1]) == [1, 2, 3]


def test_a_name_that_was_replaced_twice_is_still_found():
    data = from_reports([("a", "old"), ("a", "other")])
    data = rename(rename(data, ["a"], ["middle", "other"]), ["a"], ["new", "other"])
    assert data.former_names("disease") == {"old": 0, "middle": 0}
    assert mdbench.find_entity("OLD", data, "disease", "here") == 0


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["hmdd2", "hmdd2-clean"])
def test_hmdd2s_groups_are_those_of_mirbase_and_mesh(name):
    data = load(name)
    standard = group_by_standard_names(Data(data.mirnas, data.diseases, data.pairs))
    assert np.array_equal(data.mirna_groups, standard.mirna_groups)
    assert np.array_equal(data.disease_groups, standard.disease_groups)
    assert len(set(data.mirna_groups)) == 489


@pytest.mark.real_data
@pytest.mark.parametrize(
    "name",
    [
        "hmdd3.2",
        "mircancer",
        "mir2disease",
        "dbdemc",
        "lncrna-disease",
        "yamanishi-gpcr",
        "simulated",
    ],
)
def test_these_have_no_two_names_for_one_thing(name):
    data = load(name)
    assert (len(set(data.mirna_groups)), len(set(data.disease_groups))) == data.shape


@pytest.mark.real_data
def test_a_diseases_own_heading_overrules_hmdds():
    data = load("hmdd3.2")
    assert data.degrees("disease")[data.diseases.index("Heart Failure")] > 100
    assert {"Aneurysm", "Vascular Diseases", "Hepatitis", "Hepatitis, Chronic"} <= {*data.diseases}
