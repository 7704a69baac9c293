"""A published extract of HMDD v4.0."""

import numpy as np

from mdbench import Data
from mdbench_plugins.datasets.human import FixedMatrix
from mdbench_plugins.datasets.resources.normalise import standard_diseases
from mdbench_plugins.datasets.resources.sources import source
from mdbench_plugins.names.rename import from_reports, rename


class Hmdd4Subset(FixedMatrix):
    """HMDD v4.0 as distributed with SynergyMD: 1,119 miRNAs, 1,456 diseases, 21,213 pairs.

    It is not the whole release, has no PMIDs, and lacks many pairs of v2.0, so it is no later
    state of `hmdd2`. MeSH identifiers that the 2015 release does not name stay identifiers.
    """

    name = "hmdd4-subset"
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
