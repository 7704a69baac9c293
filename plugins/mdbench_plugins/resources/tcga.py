"""miRNA expression in TCGA tumours."""

from collections.abc import Iterable, Sequence

import numpy as np

from mdbench import Floats
from mdbench_plugins.resources.mirbase import find_records
from mdbench_plugins.resources.sources import read_rows

BRCA = "tcga-brca/mirna-log2.csv"


def breast_expression(mirnas: Sequence[str]) -> tuple[list[str], Floats]:
    """The TCGA-BRCA patients, and log2 expression as miRNAs x patients."""
    header, *rows = read_rows(BRCA)
    levels = np.array([row[1:] for row in rows], dtype=float)
    return header[1:], _mean_over_loci(mirnas, (row[0] for row in rows), levels)


def _mean_over_loci(mirnas: Sequence[str], precursors: Iterable[str], levels: Floats) -> Floats:
    result = np.full((len(mirnas), levels.shape[1]), np.nan)
    for row, loci in zip(result, find_records(mirnas, precursors), strict=True):
        if loci:
            row[:] = levels[loci].mean(axis=0)
    return result
