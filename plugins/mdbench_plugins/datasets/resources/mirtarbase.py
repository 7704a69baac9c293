"""miRTarBase: the target genes of human miRNAs, each with the paper that found it."""

from collections.abc import Iterable
from typing import NamedTuple

from mdbench_plugins.datasets.resources.mirbase import find_records
from mdbench_plugins.datasets.resources.pubmed import plausible_pmid
from mdbench_plugins.datasets.resources.sources import read_rows

FILE = "mirtarbase/strong-evidence-pmid.csv"


class Target(NamedTuple):
    gene: str
    pmid: int


def targets_of(mirnas: Iterable[str]) -> list[list[Target]]:
    """For each miRNA, the distinct reports of a human gene that it targets."""
    names, targets = [], []
    for _, mirna, mirna_species, gene, _, gene_species, *_, pmid in read_rows(FILE)[1:]:
        if mirna_species == gene_species == "hsa":
            names.append(mirna)
            targets.append(Target(gene, plausible_pmid(pmid)))
    return [sorted({targets[row] for row in rows}) for rows in find_records(mirnas, names)]
