"""miRCancer, mined from the literature."""

from mdbench import Data
from mdbench_plugins.datasets.human import WholeDatabase
from mdbench_plugins.datasets.resources.direction import direction_in
from mdbench_plugins.datasets.resources.public_files import read_rows
from mdbench_plugins.names.rename import from_reports


class Mircancer(WholeDatabase):
    """miRCancer of June 2020 under standard names: 590 miRNAs, 107 cancers, 4,742 pairs.

    It is later than the releases that papers of 2019 checked their candidates against. It gives
    titles and no PMIDs, and two of its miRNAs are a mouse's.
    """

    name = "mircancer"
    title = "miRCancer"
    reports_until = 2020
    citation = """@article{xie2013mircancer,
  author = {Xie, Boya and Ding, Qin and Han, Hongjin and Wu, Di},
  title = {{miRCancer}: a {microRNA}-cancer association database constructed by text mining on
           literature},
  journal = {Bioinformatics}, volume = {29}, year = {2013}
}"""
    tables = ("mircancer/mircancer-june2020.txt",)

    def read(self) -> Data:
        rows = read_rows(self.tables[0], "cp1252", quoted=False)[1:]
        return from_reports(
            rows, title=[row[3] for row in rows], direction=[direction_in(row[2]) for row in rows]
        )
