"""The headings of MeSH 2024 join the 2019 tree, and take nothing from it."""

import pytest

import mdbench
from mdbench.exchange.index import pairs_digest
from mdbench_plugins.datasets.dbdemc import Dbdemc
from mdbench_plugins.datasets.file import File
from mdbench_plugins.datasets.hmdd2_clean import Hmdd2Clean
from mdbench_plugins.datasets.hmdd4 import Hmdd4Subset
from mdbench_plugins.datasets.merged import Merged
from mdbench_plugins.datasets.mndr import MndrSubset
from mdbench_plugins.datasets.resources.mesh import load_mesh, load_mesh_2024
from mdbench_plugins.datasets.resources.side import standard_side_data
from mdbench_plugins.names.disease import ontology_headings
from mdbench_plugins.names.rename import from_reports

pytestmark = pytest.mark.real_data


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("covid 19", "COVID-19"),
        ("MESH:D000086382", "COVID-19"),
        ("pulmonary arterial hypertension", "Pulmonary Arterial Hypertension"),
        ("aortic dissection", "Aneurysm, Dissecting"),
    ],
)
def test_a_recent_name_has_a_heading(name, heading):
    assert (load_mesh(recent=False).heading(name), load_mesh().heading(name)) == ("", heading)


def test_what_had_a_heading_keeps_it_and_its_places():
    before, after, newer = load_mesh(recent=False), load_mesh(), load_mesh_2024()
    assert before.tree_numbers.items() <= after.tree_numbers.items()
    assert before.descriptors.items() <= after.descriptors.items()
    for name in (*newer.by_identifier, *newer.by_identifier.values()):
        heading = after.heading(name)
        assert before.heading(name) in ("", heading)
        assert after.tree_numbers[heading] and after.heading(heading) == heading


def test_a_recent_disease_lies_below_its_parents_although_their_branch_was_renumbered():
    diseases = ["COVID-19", "Coronavirus Infections", "Virus Diseases", "Bacterial Infections"]
    data = from_reports(("mir-21", name) for name in diseases)
    _, parent, ancestor, other = standard_side_data()["semantic"].read(data)[0]
    assert parent > ancestor > other == 0
    assert "SARS-CoV-2" in standard_side_data()["disease-text"].read(data)[0]


def test_each_ontology_name_leads_to_a_heading_that_no_rule_finds():
    for name, heading in ontology_headings().items():
        assert heading in load_mesh().tree_numbers and not load_mesh().heading(name)


# How the digests start in the splits.json that version 0.1 wrote.
@pytest.mark.parametrize(
    ("dataset", "start"),
    [
        (Hmdd2Clean(), "0498b3a3b77a2014"),
        (Merged(), "0110d3c8f29b52cc"),
        (Dbdemc(), "596e4b095c0e7312"),
        (Hmdd4Subset(), "7313acdb801cc565"),
        (Hmdd4Subset(normalise=True), "dc74a8c739591b02"),
        (MndrSubset(normalise=True), "a4a0e15b116ea9e2"),
    ],
)
def test_the_names_of_exported_splits_are_among_the_earlier_forms(dataset, start):
    forms = map(mdbench.load, (dataset, *dataset.earlier_forms()))
    assert any(pairs_digest(f.mirnas, f.diseases, f.known).startswith(start) for f in forms)


def test_a_files_earlier_form_keeps_recent_names_apart(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("mirna,disease\nmir-21,covid-19\nmir-16,D000086382\n")
    dataset = File(path=path, names="standard")
    assert mdbench.load(dataset).diseases == ("COVID-19",)
    assert mdbench.load(dataset.earlier_forms()[-1]).diseases == ("covid-19", "D000086382")
