"""HMDD v3.2: the whole table, and two benchmarks cut from it."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from mdbench import Data, Floats, NameNote, Side
from mdbench_plugins.datasets.hmdd2 import read_index_pairs
from mdbench_plugins.datasets.human import FixedMatrix, WholeDatabase
from mdbench_plugins.datasets.resources.direction import direction_in
from mdbench_plugins.datasets.resources.mesh import load_mesh_2019
from mdbench_plugins.datasets.resources.public_files import read_lines, read_rows, source, sources
from mdbench_plugins.names.rename import from_reports

MMGCN_SEMANTIC = "hmdd3.2-853x591/disease-semantic.csv"
CITATION = """@article{huang2019hmdd,
  author = {Huang, Zhou and Shi, Jiangcheng and Gao, Yuanxu and Cui, Chunmei and Zhang, Shan and
            Li, Jianwei and Zhou, Yuan and Cui, Qinghua},
  title = {{HMDD} v3.0: a database for experimentally supported human {microRNA}-disease
           associations},
  journal = {Nucleic Acids Research}, volume = {47}, year = {2019}
}"""


class Hmdd32(WholeDatabase):
    """The whole of HMDD v3.2 under standard names: 1,002 miRNAs, 821 diseases, 15,698 pairs.

    Each report keeps its PMID, category, causality and MeSH heading. Papers usually cut a smaller
    matrix from this table, such as `hmdd3.2-788x374`.
    """

    name = "hmdd3.2"
    title = "HMDD v3.2"
    reports_until = 2018
    citation = CITATION
    tables = ("hmdd3.2/alldata.xlsx", "hmdd3.2/causal-info.csv")

    def read(self) -> Data:
        # The two files list the same reports in the same order.
        reports, annotations = (read_rows(file)[1:] for file in self.tables)
        headings = map(
            _corrected, (row[3] for row in annotations), (row[2] for row in reports), strict=False
        )
        return from_reports(
            (row[1:3] for row in reports),
            pmid=[int(row[4]) for row in annotations],
            category=[row[0] for row in annotations],
            direction=[direction_in(row[0]) for row in annotations],
            causal=[row[5] == "yes" for row in annotations],
            mesh=list(headings),
        )


@cache
def _corrected(heading: str, disease: str) -> str:
    """The source files Heart Failure under Heart Diseases, and Vascular Disease under Aneurysm.
    A disease's own name overrules such a heading."""
    mesh = load_mesh_2019()  # A heading that came later does not contradict the source.
    given, own = mesh.heading(heading), mesh.heading(disease)
    return own if given and own and given != own else heading


class Hmdd32Benchmark(FixedMatrix):
    """HMDD v3.2 as distributed with MINIMDA: 788 miRNAs, 374 diseases, 8,968 pairs.

    93 miRNAs and 4 diseases have no pair. One disease is listed twice, and its second column is
    marked "[repeat]". Similarities are built from MeSH, not taken from that paper.
    """

    name = "hmdd3.2-788x374"
    title = "MINIMDA's extract of HMDD v3.2"
    citation = CITATION
    tables = (
        "hmdd3.2-788x374/mirna-names.txt",
        "hmdd3.2-788x374/disease-names.txt",
        "hmdd3.2-788x374/associations-index.txt",
    )

    def read(self) -> Data:
        mirnas, diseases = map(read_lines, self.tables[:2])
        notes = []
        for column, name in enumerate(diseases):
            if name in diseases[:column]:
                diseases[column] += " [repeat]"
                notes.append(NameNote("disease", "renamed", name, diseases[column]))
        pairs = read_index_pairs(self.tables[2])
        return Data(tuple(mirnas), tuple(diseases), pairs, notes=tuple(notes))


class Hmdd32Mmgcn(FixedMatrix):
    """HMDD v3.2 as distributed with MMGCN: 853 miRNAs, 591 diseases, 12,446 pairs.

    The loci of a miRNA are separate rows. The semantic similarity is the supplied one, unless
    names are normalised.
    """

    name = "hmdd3.2-853x591"
    title = "MMGCN's extract of HMDD v3.2"
    citation = CITATION
    tables = (
        "hmdd3.2-853x591/mirna-names.csv",
        "hmdd3.2-853x591/disease-names.csv",
        "hmdd3.2-853x591/associations.csv",
    )

    def read(self) -> Data:
        mirnas, diseases = ([name for (name,) in read_rows(file)[1:]] for file in self.tables[:2])
        return Data(tuple(mirnas), tuple(diseases), np.argwhere(_bare_matrix(self.tables[2])))

    def side_data(self) -> Mapping[str, Side]:
        if self.normalise:
            return super().side_data()
        semantic = Side(
            lambda _: _bare_matrix(MMGCN_SEMANTIC),
            independent=True,
            files=sources(MMGCN_SEMANTIC),
            axes=("disease", "disease"),
        )
        return {**super().side_data(), "semantic": semantic}


def _bare_matrix(file: str) -> Floats:
    return np.loadtxt(source(file).fetch(), delimiter=",")
