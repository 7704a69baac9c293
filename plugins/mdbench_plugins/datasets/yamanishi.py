"""A sister task: drugs and their protein targets."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from mdbench import Axis, Data, Dataset, Floats, Side, Source
from mdbench_plugins.datasets.resources.public_files import read_matrix, sources


class YamanishiNr(Dataset):
    """Yamanishi's nuclear receptors: 26 targets, 54 drugs, 90 interactions.

    Targets are the rows, and drugs the columns. The similarity `supplied` gives
    the paper's sequence and chemical similarities; the built-in recipes use the kernels alone.
    """

    name = "yamanishi-nr"
    title = "Yamanishi's nuclear receptors"
    entities = ("target", "drug")
    citation = """@article{yamanishi2008prediction,
  author = {Yamanishi, Yoshihiro and Araki, Michihiro and Gutteridge, Alex and Honda, Wataru and
            Kanehisa, Minoru},
  title = {Prediction of drug-target interaction networks from the integration of chemical and
           genomic spaces},
  journal = {Bioinformatics}, volume = {24}, year = {2008}
}"""
    prefix: ClassVar[str] = "yamanishi/nr"

    def files(self) -> Sequence[Source]:
        return sources(f"{self.prefix}-interactions.txt")

    def load(self) -> Data:
        targets, drugs, interactions = read_matrix(f"{self.prefix}-interactions.txt")
        return Data(tuple(targets), tuple(drugs), np.argwhere(interactions))

    def side_data(self) -> Mapping[str, Side]:
        return {
            "mirna-similarity": _similarity(f"{self.prefix}-target-similarity.txt", "mirna"),
            "disease-similarity": _similarity(f"{self.prefix}-drug-similarity.txt", "disease"),
        }


class YamanishiGpcr(YamanishiNr):
    """Yamanishi's GPCRs: 95 targets, 223 drugs, 635 interactions, laid out as `yamanishi-nr`."""

    name = "yamanishi-gpcr"
    title = "Yamanishi's GPCRs"
    prefix = "yamanishi/gpcr"


def _similarity(file: str, axis: Axis) -> Side:
    def read(data: Data) -> Floats:
        rows, columns, values = read_matrix(file)
        names = data.names(axis)
        return values[np.ix_([rows.index(n) for n in names], [columns.index(n) for n in names])]

    return Side(read, independent=True, files=sources(file), axes=(axis, axis))
