"""The three test sets on which Huang et al. (2019) compared 36 predictors trained on HMDD v2.0."""

from collections import defaultdict

from mdbench import Data
from mdbench_plugins.datasets.human import FixedMatrix
from mdbench_plugins.datasets.resources.public_files import read_rows
from mdbench_plugins.names.rename import from_reports

MAPPING = "huang2019/disease-mapping2019.txt"


class Huang2019(FixedMatrix):
    """Huang's test set from HMDD v3.1: 450 miRNAs, 285 diseases, 7,178 pairs.

    Diseases have their v3 names. Tested against `hmdd2`, they go through the authors' many-to-many
    mapping, and the pairs that then land on known ones are left out.
    """

    name = "huang2019"
    title = "Huang's HMDD v3.1 test set"
    citation = """@article{huang2019benchmark,
  author = {Huang, Zhou and Liu, Leibo and Gao, Yuanxu and Shi, Jiangcheng and Cui, Qinghua and
            Li, Jianwei and Zhou, Yuan},
  title = {Benchmark of computational methods for predicting {microRNA}-disease associations},
  journal = {Genome Biology}, volume = {20}, year = {2019}
}"""
    tables = ("huang2019/benchmark2019.txt", MAPPING)

    def read(self) -> Data:
        older_names = defaultdict(list)
        for older, _, newer_names in read_rows(MAPPING)[1:]:
            for newer in newer_names.split(";"):
                older_names[newer.strip().casefold()].append(older)
        pairs = read_rows(self.tables[0])[1:]
        mapped = [";".join(older_names[disease.strip().casefold()]) for _, disease in pairs]
        return from_reports(pairs, hmdd2=mapped)


class Huang2019Causal(Huang2019):
    """The causal pairs of `huang2019`: 357 miRNAs, 194 diseases, 2,339 pairs, mapped likewise."""

    name = "huang2019-causal"
    title = "Huang's causal test set"
    tables = ("huang2019/benchmark2019-causal.txt", MAPPING)


class Huang2019Dbdemc(Huang2019):
    """Huang's test set from dbDEMC: 488 miRNAs, 35 cancers, 7,616 pairs, mapped as `huang2019`."""

    name = "huang2019-dbdemc"
    title = "Huang's dbDEMC test set"
    tables = ("huang2019/benchmark2019-dbdemc.txt", MAPPING)
