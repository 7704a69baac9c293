"""miR2Disease, curated from the literature."""

from mdbench import Data, NameNote
from mdbench_plugins.datasets.human import WholeDatabase
from mdbench_plugins.datasets.resources.direction import direction_in
from mdbench_plugins.datasets.resources.public_files import read_rows
from mdbench_plugins.names.rename import from_reports, with_notes


class Mir2disease(WholeDatabase):
    """All the entries of miR2Disease under standard names: 319 miRNAs, 139 diseases, 2,264 pairs.

    It gives titles and no PMIDs.
    """

    name = "mir2disease"
    title = "miR2Disease"
    citation = """@article{jiang2009mir2disease,
  author = {Jiang, Qinghua and others},
  title = {{miR2Disease}: a manually curated database for {microRNA} deregulation in human disease},
  journal = {Nucleic Acids Research}, volume = {37}, year = {2009}
}"""
    tables = ("mir2disease/all-entries.txt",)

    def read(self) -> Data:
        rows = read_rows(self.tables[0], quoted=False)
        entries = [row for row in rows if len(row) > 1]
        skipped = f"{len(rows) - len(entries)} lines hold no entry, only the end of a title"
        data = from_reports(
            entries,
            method=[row[3] for row in entries],
            title=[row[5] for row in entries],
            direction=[direction_in(row[2]) for row in entries],
        )
        return with_notes(data, [NameNote("pair", "dropped", skipped)])
