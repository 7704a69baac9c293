"""A view lists only the target genes of the papers that it may see."""

import csv
from collections import defaultdict

import pytest

from mdbench import mask_of
from mdbench.runner.packed_splits import splits_of
from mdbench_plugins.datasets.resources import mirtarbase
from mdbench_plugins.datasets.resources.public_files import source
from mdbench_plugins.datasets.resources.pubmed import plausible_pmid
from mdbench_plugins.datasets.resources.side import standard_side_data
from mdbench_plugins.names.rename import from_reports
from mdbench_plugins.protocols.by_paper import ByPaper
from mdbench_plugins.protocols.temporal import Temporal
from tests.data.public import load
from tests.data.spy import views

MIRNA = "hsa-mir-21"


def papers_by_gene():
    """Read apart from the product's reader, for one miRNA."""
    spellings = {MIRNA, f"{MIRNA}-5p", f"{MIRNA}-3p"}
    spellings |= {each.removeprefix("hsa-") for each in spellings}
    papers = defaultdict(set)
    with source(mirtarbase.TABLE).fetch().open(encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            is_human = row["Species (miRNA)"] == row["Species (Target Gene)"] == "hsa"
            if is_human and row["miRNA"].lower() in spellings:
                papers[row["Target Gene"]].add(int(row["References (PMID)"]))
    return papers


@pytest.mark.real_data
@pytest.mark.parametrize("protocol", [ByPaper(folds=2, repeats=1), Temporal(cuts=(0.3, 0.75))])
def test_a_view_lacks_the_genes_of_held_out_and_later_papers(protocol, tmp_path):
    data, papers = load("hmdd3.2"), papers_by_gene()
    seen = {train.known.tobytes(): train for train in views("hmdd3.2", protocol, tmp_path)}
    for split in splits_of(protocol, data, 0):
        train = seen[mask_of(split.train, data.shape).tobytes()]
        held_out = set(data.pmids) - set(split.papers.training)
        last = split.papers.training.max()
        in_time = {gene for gene, own in papers.items() if min(own) <= last}
        allowed = {gene for gene, own in papers.items() if min(own - held_out, default=1e9) <= last}
        shown = set(train.side["targets"][data.mirnas.index(MIRNA)].split(";"))
        assert shown == allowed
        assert 10 < len(shown) <= len(in_time) < len(papers)
        assert (shown < in_time) == (protocol.name == "by-paper")


@pytest.mark.real_data
def test_a_dataset_without_pmids_gets_no_gene_from_a_paper_that_hmdd_cites():
    cited = {*load("hmdd3.2").pmids, *load("hmdd4-recent").pmids}
    papers = papers_by_gene()
    listed = standard_side_data()["targets"].read(from_reports([(MIRNA, "Asthma")]))
    shown = set(listed[0].split(";"))
    assert shown == {gene for gene, own in papers.items() if own - cited}
    assert 10 < len(shown) < len(papers)


@pytest.mark.parametrize(
    ("text", "pmid"),
    [("17179747", 17179747), (" 17179747.0", 17179747), ("1", 0), ("171797470", 0), ("", 0)],
)
def test_an_impossible_pmid_is_unknown(text, pmid):
    assert plausible_pmid(text) == pmid
