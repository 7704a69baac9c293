"""Two published tables from HMDD v4."""

import numpy as np

from mdbench import Data
from mdbench.names import ontology_headings
from mdbench_plugins.datasets.human import FixedMatrix, WholeDatabase
from mdbench_plugins.datasets.mircancer import Mircancer
from mdbench_plugins.datasets.resources.normalise import standard_diseases
from mdbench_plugins.datasets.resources.public_files import read_rows, source
from mdbench_plugins.datasets.resources.pubmed import HMDD_RECENT, listed_pmids
from mdbench_plugins.names.rename import from_reports, rename


class Hmdd4Subset(FixedMatrix):
    """HMDD v4.0 as distributed with SynergyMD: 1,119 miRNAs, 1,456 diseases, 21,213 pairs.

    It is not the whole release, has no PMIDs, and lacks many pairs of v2.0, so it is no later
    state of `hmdd2`. MeSH identifiers that no pinned release names stay identifiers.
    """

    name = "hmdd4-subset"
    title = "SynergyMD's extract of HMDD v4.0"
    citation = """@article{cui2024hmdd,
  author = {Cui, Chunmei and Zhong, Bitao and Fan, Rui and Cui, Qinghua},
  title = {{HMDD} v4.0: a database for experimentally supported human {microRNA}-disease
           associations},
  journal = {Nucleic Acids Research}, volume = {52}, year = {2024}
}"""
    tables = ("hmdd4/pairs-mesh-id.npy",)

    def read(self) -> Data:
        data = from_reports(np.load(source(self.tables[0]).fetch()).tolist())
        return rename(data, data.mirnas, standard_diseases(data))


class Hmdd4Recent(WholeDatabase):
    """HMDD v4 and miRCancer as merged for miRExplorer, under standard names, with PMIDs to 2025.

    Its rows do not say which database they came from. Diseases have Disease Ontology names, and
    five that the file leaves unnamed keep their identifiers.
    """

    name = "hmdd4-recent"
    title = "HMDD v4 with miRCancer"
    reports_until = 2025
    citation = f"{Hmdd4Subset.citation}\n\n{Mircancer.citation}"
    tables = (HMDD_RECENT,)

    def read(self) -> Data:
        reports = [
            (mirna, disease or identifier, pmid)
            for mirnas, identifier, disease, _, pmids in read_rows(HMDD_RECENT)[1:]
            for mirna in mirnas.split("&")
            for pmid in listed_pmids(pmids)
        ]
        headings = ontology_headings()
        return from_reports(
            (report[:2] for report in reports),
            pmid=[pmid for *_, pmid in reports],
            mesh=[headings.get(disease, "") for _, disease, _ in reports],
        )
