import numpy as np
import pytest

import mdbench
from mdbench import InputError, Source
from mdbench_plugins.analyses.followup.evidence import evidence_of
from mdbench_plugins.analyses.followup.weights import weighed_reports
from mdbench_plugins.names.rename import from_reports
from tests.prediction.tiny import write_pairs


def reports(*rows):
    return from_reports(((f"hsa-mir-{m}", d) for m, d, _ in rows), pmid=[row[2] for row in rows])


def pmids(evidence):
    return {pair: [each.pmid for each in own] for pair, own in evidence.reports.items()}


OURS = reports(
    (1, "Colon Neoplasms", 11), (2, "Colonic Neoplasms", 12), (3, "Gout", 13), (4, "Flu", 14)
)
COLON, COLONIC, GOUT = range(3)


def test_reports_that_the_dataset_has_already_are_repeats():
    theirs = reports(
        (1, "Colonic Neoplasms", 21),  # Known under a synonym.
        (2, "Gout", 12),  # The paper behind mir-2's known pair.
        (1, "Gout", 11),
        (1, "Gout", 22),
        (3, "Colonic Neoplasms", 0),
    )
    found = evidence_of("other", theirs, OURS)
    assert found.repeats == {(0, COLONIC), (1, GOUT)}
    assert pmids(found) == {(0, COLON): [21], (0, GOUT): [22], (2, COLON): [0], (2, COLONIC): [0]}
    assert found.mirnas.tolist() == found.diseases.tolist() == [True, True, True, False]


def test_a_later_hmdd_confirms_a_hidden_pair_only_with_a_new_paper():
    later = reports((3, "Gout", 13), (3, "Gout", 31), (4, "Flu", 0))
    found = evidence_of("hmdd3.2", later, OURS)
    assert pmids(found) == {(2, GOUT): [31]} and found.repeats == {(3, 3)}
    without_pmids = mdbench.Data(OURS.mirnas, OURS.diseases, OURS.pairs)
    assert not evidence_of("hmdd3.2", later, without_pmids).reports


def weights_of(source, only_expression=False):
    found = weighed_reports(source, only_expression=only_expression)
    return [each.weight for pair in sorted(found) for each in found[pair]]


def test_a_paper_is_a_screen_from_its_sixth_mirna():
    five = [(name, "Gout", 1) for name in ("1-1", "1-2", "2-3p", "2-5p", 3, 4, 5)]
    six = [(number, "Flu", 2) for number in range(6)]
    source = reports(*five, *six, (9, "Flu", 0))
    assert weights_of(source) == ["paper"] * 7 + ["screen"] * 6 + ["listed"]
    assert weights_of(source, only_expression=True) == ["expression"] * 7 + ["screen"] * 7


def test_a_sources_own_columns_weigh_a_report():
    pairs = [(f"hsa-mir-{number}", "Gout") for number in range(4)]
    categories = ["target gene", "target gene", "tissue_expression_up", "circulation_biomarker_x"]
    curated = from_reports(pairs, pmid=[1, 2, 3, 4], causal=[1, 0, 0, 0], category=categories)
    assert weights_of(curated) == ["causal", "focused", "expression", "expression"]
    titled = from_reports(pairs[:2], title=["A", "B"], method=["Microarray ", "qRT-PCR"])
    assert weights_of(titled, only_expression=True) == ["screen", "expression"]


@pytest.mark.real_data
def test_weights_agree_with_the_raw_hmdd_table():
    import pandas as pd

    from mdbench_plugins.datasets.resources.public_files import source

    raw = pd.read_csv(source("hmdd3.2/causal-info.csv").fetch())
    causal = raw[(raw["causality"] == "yes") & (raw["disease"] == "Alzheimer Disease")]
    found = mdbench.rank_candidates(
        "hmdd2", "degree", "Alzheimer Disease", top=500, sources="hmdd3.2", back_test=False
    )
    ours = found.papers[found.papers["weight"] == "causal"]
    assert len(ours) > 10 and set(ours["pmid"]) <= set(causal["pmid"])
    others = found.papers[found.papers["weight"] != "causal"]
    assert not set(zip(others["mirna"], others["pmid"], strict=True)) & set(
        zip(causal["mir"], causal["pmid"], strict=True)
    )


def test_a_copy_of_a_source_is_recognised():
    rows = [(number, disease, 0) for number in range(1, 61) for disease in ("Gout", "Flu")]
    assert evidence_of("other", reports(*rows), reports(*rows[:-3])).trained_on
    assert not evidence_of("other", reports(*rows), reports(*rows[::3])).trained_on


def test_sources_that_cannot_be_had_are_left_out(tmp_path, monkeypatch):
    def offline(source):
        raise InputError(f"Could not download {source.file}.")

    monkeypatch.setattr(Source, "fetch", offline)
    mirnas = [f"hsa-mir-{number}" for number in range(1, 7)]
    pairs = write_pairs(tmp_path / "pairs.csv", mirnas, ["Gout", "Asthma", "Melanoma"])
    table = mdbench.predict(pairs, "degree", "Gout")
    assert table["evidence"].tolist() == ["not covered"] * 2
    assert any("could not be read: dbDEMC" in note for note in table.attrs["notes"])
    assert len(mdbench.predict(pairs, "ncpmda", new_disease="Psoriasis")) == 6


@pytest.mark.real_data
def test_evidence_agrees_with_the_raw_mircancer_table():
    from mdbench_plugins.datasets.resources.public_files import source

    lines = source("mircancer/mircancer-june2020.txt").fetch().read_text("cp1252").splitlines()
    listed = {line.split("\t")[0].lower() for line in lines if "\tbreast cancer\t" in line}
    table = mdbench.predict(
        "hmdd2", "degree", "Breast Neoplasms", top=500, sources="mircancer", back_test=False
    )
    assert len(table) == 495 - 202 - 5  # Five more are known pairs under a former name.
    in_file = table[table["mirna"].isin(listed)]
    assert len(in_file) > 50 and set(in_file["evidence"]) == {"confirmed"}
    assert {"unconfirmed", "not covered"} <= set(table["evidence"])


@pytest.mark.real_data
def test_the_sources_of_merged_confirm_nothing():
    table = mdbench.predict("merged", "degree", "Melanoma", top=500, hide_disease="Melanoma")
    assert set(table["dbdemc"]) == set(table["mir2disease"]) == {"trained on", "not counted"}
    assert "confirmed" in set(table["mircancer"])


@pytest.mark.real_data
def test_hiding_glioblastoma_hides_both_columns_and_hmdds_own_rows():
    data = mdbench.load("hmdd2")
    columns = [j for j, name in enumerate(data.diseases) if name.strip() == "Glioblastoma"]
    table = mdbench.predict("hmdd2", "degree", "glioblastoma", top=500, hide_disease="glioblastoma")
    hidden = table[table["status"] == "hidden"]
    assert len(columns) == 2 and len(hidden) == data.known[:, columns].any(axis=1).sum()
    assert "confirmed" not in set(hidden["hmdd4-subset"])
    mirna, disease = data.pairs[data.evidence["pair"]].T
    for name, pmids in hidden[["mirna", "pmids"]].to_numpy():
        own = (mirna == data.mirnas.index(name)) & np.isin(disease, columns)
        assert not set(data.evidence["pmid"][own]) & set(map(int, pmids.split()))


@pytest.mark.real_data
def test_a_new_disease_is_placed_by_mesh():
    def top(disease):
        return mdbench.rank_candidates("hmdd2", "rlsmda", new_disease=disease, top=10, sources=())

    lung, heart = top("Bronchiectasis"), top("Ventricular Fibrillation")
    assert "Asthma" in lung.warnings[0] and "C08" not in " ".join(lung.notes)
    assert set(lung.candidates["mirna"]) != set(heart.candidates["mirna"])
    assert "hsa-mir-1" in set(heart.candidates["mirna"])
