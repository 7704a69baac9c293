"""Timely-MDA, a benchmark with a split by year."""

from collections.abc import Mapping, Sequence

import numpy as np

from mdbench import Array, Data, Dataset, HeldOut, Ints, OwnSplit, Side, Source
from mdbench_plugins.datasets.resources import mesh
from mdbench_plugins.datasets.resources.pickled import read_pickled
from mdbench_plugins.datasets.resources.public_files import read_rows, source, sources
from mdbench_plugins.datasets.resources.side import (
    disease_side_data,
    mesh_side_data,
    standard_side_data,
)

SPLIT = "timely/split.npy"
MIRNAS = "timely/mirnas.tsv"
# PubMed passed 33,000,000 in 2020 and 30,000,000 in 2018. But the benchmark's own tables give many
# a paper a later year than that in which it got its PMID, so both limits are set early.
LAST_PMID_OF_2020 = 31_000_000
LAST_PMID_OF_2018 = 29_000_000


class Timely(Dataset):
    """Timely-MDA: all 1,917 human precursors, 5,032 diseases of MeSH 2024 and 69,602 pairs.

    The pairs come from HMDD v3.2, HMDD v4.0 and RNADisease. The protocol `official` uses its own
    split, which tests on the pairs first reported after 2020.
    """

    name = "timely"
    title = "Timely-MDA"
    citation = """@misc{timely2024,
  title = {{Timely-MDA}: A Benchmark for Generalizable {MiRNA}-Disease Association Prediction},
  howpublished = {https://github.com/EchoChou990919/Timely-MDA}, year = {2024}
}"""

    def files(self) -> Sequence[Source]:
        return sources(SPLIT, MIRNAS, *mesh.FILES_2024)

    def load(self) -> Data:
        mirnas = {accession: name for accession, name, *_ in read_rows(MIRNAS)[1:]}
        diseases = mesh.load_mesh_2024().by_identifier
        rows = {accession: row for row, accession in enumerate(mirnas)}
        columns = {identifier: column for column, identifier in enumerate(diseases)}
        lists = read_pickled(source(SPLIT).fetch())

        def pairs(part: str, label: str) -> Ints:
            listed = lists[part][label]
            return np.array([(rows[mirna], columns[disease]) for mirna, disease in listed])

        test = HeldOut(pairs("test", "posi"), pairs("test", "nega"), LAST_PMID_OF_2020)
        validation = HeldOut(pairs("val", "posi"), pairs("val", "nega"), LAST_PMID_OF_2018)
        return Data(
            tuple(mirnas.values()),
            tuple(diseases.values()),
            np.concatenate([pairs("train", "posi"), validation.pairs, test.pairs]),
            own_split=OwnSplit(test, validation),
        )

    def side_data(self) -> Mapping[str, Side]:
        sequence = Side(_sequences, independent=True, files=sources(MIRNAS), axes=("mirna",))
        return {**standard_side_data(), **self.side_data_by_name(), "sequence": sequence}

    def side_data_by_name(self) -> Mapping[str, Side]:
        return {**disease_side_data(), **mesh_side_data(mesh.load_mesh_2024, mesh.FILES_2024)}


def _sequences(data: Data) -> Array:
    header, *rows = read_rows(MIRNAS)
    columns = [header.index(heading) for heading in ("Mature1_Seq", "Mature2_Seq")]
    mature = {row[1]: {row[column] for column in columns} - {""} for row in rows}
    return np.array([";".join(sorted(mature[name])) for name in data.mirnas])
