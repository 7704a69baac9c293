"""What a biologist gets: pairs that no source reports, and facts to follow them up with."""

import numpy as np
import pandas as pd
import pytest

import mdbench
from mdbench import Evidence, InputError, Source, Support
from mdbench_plugins.analyses.followup.evidence import SOURCES
from mdbench_plugins.analyses.followup.mirna_facts import cluster_titles
from mdbench_plugins.datasets.all_sources import PARTS
from mdbench_plugins.datasets.resources.public_files import source
from mdbench_plugins.names.align import place_pairs
from tests.prediction.tiny import Backwards, Papers, Tiny, offer

real = pytest.mark.real_data
QUICK = {"model": "degree", "back_test": False}
EVERYONE = np.ones(6, bool), np.ones(5, bool)


def test_unreported_leaves_out_what_any_source_lists(monkeypatch):
    offer(
        monkeypatch,
        Evidence("new", {(5, 0): [7]}, *EVERYONE),
        Evidence("old", {}, *EVERYONE, repeats={(3, 0)}, trained_on=True),
    )
    for sources in (None, "new", ()):
        table = mdbench.predict(
            Tiny(), "degree", "Lung Neoplasms", unreported=True, sources=sources
        )
        assert sorted(table["mirna"]) == ["m2", "m4"]
    with pytest.raises(InputError, match="contradict"):
        mdbench.predict(Tiny(), "degree", "Flu", unreported=True, include_known=True)


def test_a_paper_counts_once_however_the_sources_name_it(monkeypatch):
    by_title = {
        (5, 0): [Support("expression", title="Up")],
        (4, 0): [Support("screen", title="Up")],
    }
    offer(
        monkeypatch,
        Evidence("titles", by_title, *EVERYONE),
        Evidence("shouted", {(4, 0): [Support("expression", title="UP.")]}, *EVERYONE),
        Evidence("pmids", {(5, 0): [Support("paper", 7)]}, *EVERYONE),
        Evidence("curated", {(5, 0): [Support("causal", 7)]}, *EVERYONE),
    )
    papers = mdbench.rank_candidates(Tiny(), "degree", "Lung Neoplasms").papers
    assert papers.set_index("mirna")["weight"].to_dict() == {"m5": "causal", "m4": "expression"}
    assert len(papers) == 2


def test_an_arm_that_the_data_lacks_is_not_dropped_in_silence(in_this_process):
    data = Papers(rows=[(1, "hsa-mir-21", "A"), (1, "hsa-mir-1-3p", "B"), (1, "hsa-mir-1-5p", "A")])
    found = mdbench.rank_candidates(data, Backwards(), mirna=["miR-21-5p", "miR-1-3p"], sources=())
    (warning,) = found.warnings
    assert "miR-21-5p was taken as hsa-mir-21" in warning and warning.encode() in found.html()


def test_a_cluster_is_called_by_its_members():
    names = ("hsa-mir-106a", "hsa-mir-17", "hsa-mir-18a", "hsa-let-7e", "hsa-mir-99b")
    data = mdbench.Data(names, ("A",), np.array([[0, 0]]))
    assert cluster_titles(data, list("xxxyy")) == {"x": "mir-17/18a/106a", "y": "let-7e/mir-99b"}


@real
def test_all_sources_has_the_pairs_and_papers_of_every_source():
    whole = mdbench.load("all-sources")
    breast, lung = (whole.diseases.index(f"{organ} Neoplasms") for organ in ("Breast", "Lung"))
    for name in PARTS:
        part = mdbench.load(name)
        origins, cells = place_pairs(part, whole)
        assert len(set(origins)) > 0.93 * len(part.pairs), name
        assert whole.known[*cells[np.isin(cells[:, 1], (breast, lung))].T].mean() > 0.995, name
        assert np.isin(part.pmids, whole.pmids).sum() >= 0.97 * len(part.pmids)


@real
def test_by_default_no_source_reports_a_candidate():
    diseases = ["breast cancer", "asthma", "gastric cancer", "Alzheimer's disease"]
    found = mdbench.rank_candidates(model="degree", disease=diseases)
    whole = mdbench.load("all-sources")
    listed = {
        (whole.mirnas.index(mirna), whole.diseases.index(disease))
        for mirna, disease in found.candidates[["mirna", "disease"]].to_numpy()
    }
    assert len(listed) == 80 and found.candidates["reported later"].notna().all()
    for each in (each() for each in SOURCES if each.confirms):
        evidence = each.look_up(Tiny(), whole)
        assert listed.isdisjoint([*evidence.reports, *evidence.repeats]), each.name
    assert "reports up to 2025" in next(found.lists()).opening


@real
def test_unreported_holds_on_an_old_dataset_too():
    found = mdbench.rank_candidates("hmdd2", disease="asthma", unreported=True, **QUICK)
    whole = mdbench.load("all-sources")
    reported = {
        whole.mirnas[row] for row in np.flatnonzero(whole.known[:, whole.diseases.index("Asthma")])
    }
    assert len(found.candidates) == 20 and reported.isdisjoint(found.candidates["mirna"])
    assert "reports up to 2013" in next(found.lists()).opening


@real
def test_a_source_that_cannot_be_had_is_named(monkeypatch):
    usual = Source.fetch

    def fetch(own):
        if own.file.startswith("mndr"):
            raise InputError(f"Could not download {own.file}.")
        return usual(own)

    monkeypatch.setattr(Source, "fetch", fetch)
    with pytest.raises(InputError, match="mndr"):
        mdbench.load("all-sources")
    assert "MNDR" in mdbench.rank_candidates(disease="gout", sources=(), **QUICK).warnings[0]


@real
def test_facts_agree_with_the_raw_tables():
    found = mdbench.rank_candidates("hmdd2", mirna="miR-21", top=400, **QUICK)
    table = found.candidates
    raw = pd.read_csv(source("mirtarbase/strong-evidence-pmid.csv").fetch())
    raw = raw[
        raw["miRNA"].str.fullmatch(r"hsa-miR-21(-[35]p)?") & (raw["Species (Target Gene)"] == "hsa")
    ]
    counts = raw.groupby("Target Gene")["References (PMID)"].nunique()
    assert table["targets"][0].startswith(f"{counts.idxmax()} ({counts.max()})")
    assert table["miRBase"][0] == "https://mirbase.org/hairpin/MI0000077"
    assert not {"HIV", "Myocardium", "Toxoplasma", "SARS Virus"} & set(table["disease"])
    assert (table["hmdd4-recent"] == "confirmed").sum() >= 13
    assert set(found.related["remark"]) == {"", "up", "down", "up and down"}
    assert found.related["relation"].str.contains("cluster chr").sum() == 0


@real
def test_a_direction_is_the_one_that_the_source_records():
    data = mdbench.load("mircancer")
    (annotator,) = mdbench.host.registry.Registry().one_of_each("annotator")
    asked = [("hsa-mir-21", "Esophageal Neoplasms"), ("hsa-mir-466", "Colorectal Neoplasms")]
    pairs = np.array([(data.mirnas.index(m), data.diseases.index(d)) for m, d in asked])
    up, down = annotator.remarks(PARTS["mircancer"](), data, pairs)
    assert up.startswith("up") and down == "down"


@real
@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"disease": "Bronchiectasis"}, "give it as --new-disease"),
        ({"disease": "brest cancer"}, "Did you mean 'Breast Neoplasms'"),
        ({"new_disease": "Bronchiectassis"}, "Did you mean 'Bronchiectasis'"),
    ],
)
def test_a_name_that_is_not_there_gets_a_way_on(question, message):
    with pytest.raises(InputError, match=message):
        mdbench.rank_candidates("hmdd2", dry_run=True, **question)
