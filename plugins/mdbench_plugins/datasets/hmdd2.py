"""HMDD v2.0, the field's 495 x 383 benchmark."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mdbench import Data, Floats, Ints, Side, Source
from mdbench.names import mirna_stem, regrouped
from mdbench_plugins.datasets.resources.public_files import read_rows, source, sources
from mdbench_plugins.datasets.resources.side import HumanNames, standard_side_data

MIRNAS = "hmdd2/mirna-names.xlsx"
DISEASES = "hmdd2/disease-names.xlsx"
PAIRS = "hmdd2/associations-index.txt"
REPORTS = "hmdd2-raw/alldata.xlsx"
SEMANTIC = (
    "hmdd2/disease-semantic-1-weight.txt",
    "hmdd2/disease-semantic-1.txt",
    "hmdd2/disease-semantic-2.txt",
)
FUNCTIONAL = ("hmdd2/mirna-functional-weight.txt", "hmdd2/mirna-functional.txt")
CURRENT_NAMES = {
    "hsa-mir-92": "hsa-mir-92a",
    "hsa-mir-124a": "hsa-mir-124",
    "hsa-mir-151": "hsa-mir-151a",
    "hsa-mir-371": "hsa-mir-371a",
    "hsa-mir-451": "hsa-mir-451a",
    "hsa-mir-663": "hsa-mir-663a",
}
"""The miRNAs that have a row under a former name too. Listing them saves a download."""


class Hmdd2(HumanNames):
    """HMDD v2.0 exactly as distributed with PMFMDA: 495 miRNAs, 383 diseases, 5,430 pairs.

    Three diseases appear twice, once with a trailing space, and several synonyms are separate
    columns; `hmdd2-clean` merges them. The semantic similarity is the mean of the two supplied
    matrices. The supplied functional similarity derives from associations, so it leaks.
    """

    name = "hmdd2"
    title = "HMDD v2.0"
    reports_until = 2013
    citation = """@article{li2014hmdd,
  author = {Li, Yang and Qiu, Chengxiang and Tu, Jian and Geng, Bin and Yang, Jichun and
            Jiang, Tianzi and Cui, Qinghua},
  title = {{HMDD} v2.0: a database for experimentally supported human {microRNA} and disease
           associations},
  journal = {Nucleic Acids Research}, volume = {42}, year = {2014}
}"""

    def files(self) -> Sequence[Source]:
        return sources(MIRNAS, DISEASES, PAIRS, REPORTS)

    def load(self) -> Data:
        data = Data(read_names(MIRNAS), read_names(DISEASES), read_index_pairs(PAIRS))
        return with_former_names_grouped(replace(data, evidence=_publications(data)))

    def side_data(self) -> Mapping[str, Side]:
        semantic = Side(
            lambda _: supplied_matrix(*SEMANTIC),
            independent=True,
            files=sources(*SEMANTIC),
            axes=("disease", "disease"),
        )
        functional = Side(
            lambda _: supplied_matrix(*FUNCTIONAL),
            independent=False,
            files=sources(*FUNCTIONAL),
            axes=("mirna", "mirna"),
        )
        return {**standard_side_data(), "semantic": semantic, "functional": functional}


def with_former_names_grouped(data: Data) -> Data:
    return regrouped(data, [CURRENT_NAMES.get(name, name) for name in data.mirnas], data.diseases)


def read_names(file: str) -> tuple[str, ...]:
    return tuple(name for _, name in read_rows(file))


def read_index_pairs(file: str) -> Ints:
    return np.loadtxt(source(file).fetch(), dtype=np.int64) - 1


def _publications(data: Data) -> dict[str, Ints]:
    """The PMIDs of the raw table, which keeps the loci that the benchmark drops."""

    def key(mirna: str, disease: str) -> tuple[str, str]:
        # Not trimmed: the raw table tells the duplicate columns apart by their spaces too.
        return mirna_stem(mirna), disease.replace(",", "").lower()

    named = (key(data.mirnas[i], data.diseases[j]) for i, j in data.pairs.tolist())
    pair_of = {names: pair for pair, names in enumerate(named)}
    reports = read_rows(REPORTS)
    return {
        "pair": np.array([pair_of[key(row[1], row[2])] for row in reports]),
        "pmid": np.array([int(row[3]) for row in reports]),
    }


def supplied_matrix(mask: str, *matrices: str) -> Floats:
    """The mean of `matrices`, NaN where `mask` says that it is undefined."""
    mean = np.mean([np.loadtxt(source(file).fetch()) for file in matrices], axis=0)
    return np.where(np.loadtxt(source(mask).fetch()) == 1, mean, np.nan)
