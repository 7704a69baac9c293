"""The headings of MeSH 2024 join the 2019 tree, and take nothing from it."""

import pytest

from mdbench.names.disease import ontology_headings
from mdbench_plugins.datasets.resources.mesh import (
    load_mesh,
    load_mesh_2019,
    load_mesh_2024,
)
from mdbench_plugins.datasets.resources.side import standard_side_data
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
    assert (load_mesh_2019().heading(name), load_mesh().heading(name)) == ("", heading)


def test_what_had_a_heading_keeps_it_and_its_places():
    before, after, newer = load_mesh_2019(), load_mesh(), load_mesh_2024()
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
