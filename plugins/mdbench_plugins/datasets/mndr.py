"""A published extract of MNDR."""

from mdbench import Data
from mdbench_plugins.datasets.human import FixedMatrix
from mdbench_plugins.datasets.resources.public_files import read_rows
from mdbench_plugins.names.rename import from_reports


class MndrSubset(FixedMatrix):
    """An extract of MNDR, as distributed with LDASAGE: 263 miRNAs, 465 diseases, 22,013 pairs.

    It is not the MNDR v2.0 set of the PMFMDA paper (3,954 x 887, 60,576 pairs) and is ten times
    as dense, so that paper's figures do not apply. The miRNAs are mature ones.
    """

    name = "mndr-subset"
    title = "LDASAGE's extract of MNDR"
    citation = """@article{cui2018mndr,
  author = {Cui, Tianyu and others},
  title = {{MNDR} v2.0: an updated resource of {ncRNA}-disease associations in mammals},
  journal = {Nucleic Acids Research}, volume = {46}, year = {2018}
}"""
    tables = ("mndr-subset/mirna-disease.csv",)

    def read(self) -> Data:
        return from_reports(read_rows(self.tables[0])[1:])
