"""`predict` reads names by the rules that loading uses."""

import numpy as np
import pytest

import mdbench
from mdbench import InputError, Side
from mdbench.prediction.new_diseases import WithNewDiseases
from mdbench.runner.loading import LoadedDataset
from tests.prediction.tiny import Backwards, Tiny

PAIRS = """miRNA,disease
hsa-mir-21,Gout
miR-21,Asthma
mir-9-1,Colon Neoplasms
mir-9-2,Gout
mir-5,Colonic Neoplasms
mir-6,Colonic Neoplasms
mir-7,Asthma
"""


@pytest.fixture
def rank(tmp_path):
    (tmp_path / "pairs.csv").write_text(PAIRS)

    def rank(**options):
        return mdbench.rank_candidates(tmp_path / "pairs.csv", Backwards(), sources=(), **options)

    return rank


def test_a_known_pair_is_not_offered_under_another_name(rank):
    assert set(rank(disease="Gout").candidates["mirna"]) == {"mir-5", "mir-6", "mir-7"}
    colon = rank(disease="colon cancer").candidates
    assert set(colon["mirna"]) == {"hsa-mir-21", "mir-7"}
    assert set(colon["disease"]) == {"Colon Neoplasms"}
    assert rank(mirna="miR21").candidates["disease"].tolist() == ["Colonic Neoplasms"]
    assert rank(mirna="mir-9-2").candidates["disease"].tolist() == ["Asthma"]


def test_loci_are_listed_apart(rank):
    assert {"mir-9-1", "mir-9-2"} <= set(rank(disease="Asthma").candidates["mirna"])


@pytest.mark.parametrize(
    ("hidden", "left"),
    [
        ({"hide_mirna": "mir-9-1"}, 5),
        ({"hide_mirna": "miR9"}, 5),
        ({"hide_disease": "colon cancer"}, 4),
    ],
)
def test_hiding_a_name_hides_its_synonyms_and_loci(rank, hidden, left):
    found = rank(disease="Colonic Neoplasms", **hidden)
    assert f"trained on {left} pairs" in found.notes[0]
    statuses = dict(found.candidates[["mirna", "status"]].to_numpy())
    assert statuses["mir-9-1"] == "hidden" and "mir-9-2" not in statuses


def test_a_synonym_is_no_new_disease(rank):
    with pytest.raises(InputError, match="has 'Colon Neoplasms' already"):
        rank(new_disease="cancer of the colon")


class WithSides(Tiny):
    def side_data(self):
        def side(shape, axes=None):
            return Side(lambda _: np.ones(shape, dtype=int), independent=True, axes=axes)

        return {
            "symptoms": side((5, 5), ("disease", None)),
            "features": side((6, 5), ("mirna", None)),
            "undeclared": side((5, 5)),
        }


def test_side_data_gets_room_for_a_new_disease_along_its_own_axes():
    loaded = LoadedDataset(WithNewDiseases(dataset=WithSides(), diseases=["New"], by_name={}))
    shapes = {name: loaded.side(name).shape for name in loaded.available}
    assert shapes == {"symptoms": (6, 5), "features": (6, 5), "undeclared": (6, 6)}
    assert np.isnan(loaded.side("symptoms")[-1]).all()
    assert loaded.data.disease_groups.tolist() == [0, 1, 1, 3, 4, 5]


@pytest.mark.real_data
def test_equivalent_names_are_found_on_the_public_datasets():
    def query(dataset, **asked):
        return mdbench.predict(dataset, "degree", sources=(), **asked)["query"].iloc[0]

    assert query("hmdd2", mirna="miR21") == "hsa-mir-21"
    assert query("hmdd2", disease="breast cancer") == "Breast Neoplasms"
    assert query("hmdd3.2", disease="Chronic Heart Failure") == "Heart Failure"
    assert query("hmdd3.2", mirna="hsa-mir-92-1") == "hsa-mir-92a"
    with pytest.raises(InputError, match="has 'Breast Neoplasms' already"):
        query("hmdd2", new_disease="breast cancer")
