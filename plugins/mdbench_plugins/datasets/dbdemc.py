"""Published extracts of dbDEMC, the database of differentially expressed miRNAs in cancer."""

from typing import Literal

from mdbench import Data
from mdbench_plugins.datasets.human import HumanDataset
from mdbench_plugins.datasets.resources.direction import direction_in
from mdbench_plugins.datasets.resources.public_files import read_rows
from mdbench_plugins.names.rename import from_reports

LOW_THROUGHPUT = "dbdemc/v2-low-throughput.txt"
DOID = "dbdemc/pairs-doid.xlsx"
HMDD2_NAMES = "dbdemc/pairs-hmdd2-names.csv"

Report = tuple[str, str, int, str]
"""The miRNA, the disease, the PMID and the direction."""


class Dbdemc(HumanDataset):
    """Three extracts of dbDEMC, joined under standard names.

    The database's full high-throughput table is not among them, so a pair that is absent here
    may still be in dbDEMC. Its evidence is differential expression, not causation.
    """

    name = "dbdemc"
    title = "dbDEMC"
    citation = """@article{yang2017dbdemc,
  author = {Yang, Zhen and others},
  title = {{dbDEMC} 2.0: updated database of differentially expressed {miRNAs} in human cancers},
  journal = {Nucleic Acids Research}, volume = {45}, year = {2017}
}"""
    tables = (LOW_THROUGHPUT, DOID, HMDD2_NAMES)

    extract: Literal["all", "low-throughput", "doid", "hmdd2-names"] = "all"
    """Which extract to load."""
    normalise: bool = True
    """Use standard names. Without them, the extracts' names for one disease stay apart."""

    def normalises(self) -> bool:
        return self.normalise

    def read(self) -> Data:
        readers = {
            "low-throughput": self._low_throughput,
            "doid": self._doid,
            "hmdd2-names": self._hmdd2_names,
        }
        chosen = (read for extract, read in readers.items() if self.extract in ("all", extract))
        reports = [report for read in chosen for report in read()]
        return from_reports(
            (row[:2] for row in reports),
            pmid=[row[2] for row in reports],
            direction=[row[3] for row in reports],
        )

    def _low_throughput(self) -> list[Report]:
        reported, corrected = 0, 1
        column = corrected if self.normalise else reported
        return [
            (row[column], row[2], int(row[7]), direction_in(row[6]))
            for row in read_rows(LOW_THROUGHPUT)[1:]
        ]

    def _doid(self) -> list[Report]:
        return [
            (mirna, disease, int(pmid), "")
            for mirnas, _, disease, pmids, _ in read_rows(DOID)[1:]
            for mirna in (mirnas.split("&") if self.normalise else [mirnas])
            for pmid in pmids.split(",")
        ]

    def _hmdd2_names(self) -> list[Report]:
        return [(mirna, disease, 0, "") for *_, mirna, disease in read_rows(HMDD2_NAMES)[1:]]
