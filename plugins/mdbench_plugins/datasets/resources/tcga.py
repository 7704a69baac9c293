"""miRNA expression in TCGA tumours."""

from collections.abc import Iterable, Sequence

import numpy as np

from mdbench import Floats, InputError
from mdbench_plugins.datasets.resources.mirbase import find_records
from mdbench_plugins.datasets.resources.public_files import read_matrix, source

BRCA = "tcga-brca/mirna-log2.csv"
CLINICAL = "tcga-brca/clinical.csv"

COHORTS = {
    "tcga-mirnaseq/brca.rda": ("Breast Neoplasms", "Carcinoma, Ductal, Breast"),
    "tcga-mirnaseq/coad.rda": ("Colonic Neoplasms", "Colorectal Neoplasms"),
    "tcga-mirnaseq/esca.rda": ("Esophageal Neoplasms", "Esophageal Squamous Cell Carcinoma"),
    "tcga-mirnaseq/kirc.rda": ("Kidney Neoplasms", "Carcinoma, Renal Cell"),
    "tcga-mirnaseq/lihc.rda": ("Liver Neoplasms", "Carcinoma, Hepatocellular"),
    "tcga-mirnaseq/luad.rda": (
        "Lung Neoplasms",
        "Carcinoma, Non-Small-Cell Lung",
        "Adenocarcinoma of Lung",
    ),
    "tcga-mirnaseq/ov.rda": ("Ovarian Neoplasms", "Carcinoma, Ovarian Epithelial"),
    "tcga-mirnaseq/paad.rda": ("Pancreatic Neoplasms", "Carcinoma, Pancreatic Ductal"),
    "tcga-mirnaseq/prad.rda": ("Prostatic Neoplasms",),
    "tcga-mirnaseq/stad.rda": ("Stomach Neoplasms",),
}
"""The MeSH headings that each cohort stands for (model-labelled)."""
PRIMARY_TUMOUR = "01"


def breast_expression(mirnas: Sequence[str]) -> tuple[list[str], Floats]:
    """The TCGA-BRCA patients, and log2 expression as miRNAs x patients."""
    precursors, patients, levels = read_matrix(BRCA)
    return patients, _mean_over_loci(mirnas, precursors, levels)


def cohort_expression(mirnas: Sequence[str], headings: Sequence[str]) -> Floats:
    """Each miRNA's level in the cohort of each disease, given by its MeSH heading, or NaN."""
    levels = np.full((len(mirnas), len(headings)), np.nan)
    for file, diseases in COHORTS.items():
        if columns := [column for column, name in enumerate(headings) if name in diseases]:
            precursors, tumours = read_cohort(file)
            levels[:, columns] = _mean_over_loci(mirnas, precursors, tumours.mean(axis=1)[:, None])
    return levels


def read_cohort(file: str) -> tuple[list[str], Floats]:
    """The precursors, and log2(reads per million + 1) as precursors x primary tumours."""
    try:
        import pyreadr
    except ImportError as error:
        raise InputError(
            "Expression by cohort needs the tcga extra: pip install 'mdbench-mirna[tcga]'"
        ) from error

    (table,) = pyreadr.read_r(source(file).fetch()).values()
    per_million = table["miRNA_ID"] == "reads_per_million_miRNA_mapped"
    tumours = table[per_million & (table.index.str[13:15] == PRIMARY_TUMOUR)].iloc[:, 2:]
    return list(tumours.columns), np.log2(tumours.to_numpy().astype(float).T + 1)


def _mean_over_loci(mirnas: Sequence[str], precursors: Iterable[str], levels: Floats) -> Floats:
    result = np.full((len(mirnas), levels.shape[1]), np.nan)
    for row, loci in zip(result, find_records(mirnas, precursors), strict=True):
        if loci:
            row[:] = levels[loci].mean(axis=0)
    return result
