"""miRTarBase: the target genes of human miRNAs, each with the paper that found it."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from mdbench import Data
from mdbench_plugins.datasets.resources import pubmed
from mdbench_plugins.datasets.resources.mirbase import find_records
from mdbench_plugins.datasets.resources.public_files import read_rows

TABLE = "mirtarbase/strong-evidence-pmid.csv"
FILES = (TABLE, pubmed.HMDD_32, pubmed.HMDD_RECENT)


class Target(NamedTuple):
    gene: str
    pmid: int


def targets_of(data: Data) -> list[list[Target]]:
    """For each miRNA, the distinct reports of a human gene that it targets.

    The host takes held-out papers from each view, but only those that the dataset names. Where
    a pair has no PMID, any paper that HMDD cites may be behind it, so all of those are left out.
    """
    unsafe = frozenset() if _every_pair_has_a_pmid(data) else pubmed.cited_by_hmdd()
    return reported_targets(data.mirnas, unsafe)


def reported_targets(mirnas: Sequence[str], unsafe: Container[int] = ()) -> list[list[Target]]:
    """The same, from all papers but those that are `unsafe`."""
    names, targets = [], []
    for _, mirna, mirna_species, gene, _, gene_species, *_, paper in read_rows(TABLE)[1:]:
        pmid = pubmed.plausible_pmid(paper)
        if mirna_species == gene_species == "hsa" and pmid not in unsafe:
            names.append(mirna)
            targets.append(Target(gene, pmid))
    return [sorted({targets[row] for row in rows}) for rows in find_records(mirnas, names)]


def _every_pair_has_a_pmid(data: Data) -> bool:
    if "pmid" not in data.evidence:
        return False
    dated = data.evidence["pair"][data.evidence["pmid"] > 0]
    return len(np.unique(dated)) == len(data.pairs)
