"""A sister task: long non-coding RNAs and diseases."""

from collections.abc import Sequence

import numpy as np

from mdbench import Data, Dataset, Source
from mdbench_plugins.datasets.resources.public_files import read_lines, source, sources

LNCRNAS = "lncrna-disease/lncrna-names.txt"
DISEASES = "lncrna-disease/disease-doids.txt"
MATRIX = "lncrna-disease/associations-matrix.txt"


class LncrnaDisease(Dataset):
    """The lncRNA-disease benchmark of Fu et al.: 240 lncRNAs, 412 diseases, 2,697 pairs.

    Of the lncRNAs, 59 have no pair. Diseases are Disease Ontology
    identifiers. The paper's other networks are not loaded, so it runs on the kernels alone.
    """

    name = "lncrna-disease"
    title = "Fu's lncRNA-disease benchmark"
    entities = ("lncRNA", "disease")
    citation = """@article{fu2018mflda,
  author = {Fu, Guangyuan and Wang, Jun and Domeniconi, Carlotta and Yu, Guoxian},
  title = {Matrix factorization-based data fusion for the prediction of {lncRNA}-disease
           associations},
  journal = {Bioinformatics}, volume = {34}, year = {2018}
}"""

    def files(self) -> Sequence[Source]:
        return sources(LNCRNAS, DISEASES, MATRIX)

    def load(self) -> Data:
        diseases = tuple(f"DOID:{number}" for number in read_lines(DISEASES, "utf-16"))
        pairs = np.argwhere(np.loadtxt(source(MATRIX).fetch()))
        return Data(tuple(read_lines(LNCRNAS)), diseases, pairs)
