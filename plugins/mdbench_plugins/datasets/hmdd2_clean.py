"""HMDD v2.0 without its duplicate diseases."""

from collections.abc import Mapping, Sequence

import numpy as np

from mdbench import Data, Floats, Side, Source
from mdbench_plugins.datasets.hmdd2 import (
    DISEASES,
    SEMANTIC,
    Hmdd2,
    read_names,
    supplied_matrix,
    with_former_names_grouped,
)
from mdbench_plugins.datasets.resources import mesh
from mdbench_plugins.datasets.resources.normalise import note_unmatched_diseases, standard_diseases
from mdbench_plugins.datasets.resources.public_files import sources
from mdbench_plugins.names.rename import rename


class Hmdd2Clean(Hmdd2):
    """HMDD v2.0 with duplicate and synonymous diseases merged under their MeSH headings.

    No paper uses this matrix. The miRNAs and the supplied similarities are those of `hmdd2`; a
    merged disease keeps the similarities of the first of its columns that has any.
    """

    name = "hmdd2-clean"
    title = "HMDD v2.0 with synonyms merged"

    def files(self) -> Sequence[Source]:
        return (*super().files(), *sources(*mesh.FILES))

    def load(self) -> Data:
        data = super().load()
        data = rename(data, data.mirnas, standard_diseases(data))
        return with_former_names_grouped(note_unmatched_diseases(data))

    def side_data(self) -> Mapping[str, Side]:
        semantic = Side(
            _merged_semantic,
            independent=True,
            files=sources(*SEMANTIC, DISEASES),
            axes=("disease", "disease"),
        )
        return {**super().side_data(), "semantic": semantic}


def _merged_semantic(data: Data) -> Floats:
    supplied = supplied_matrix(*SEMANTIC)
    changed = {n.name: n.detail for n in data.notes if n.action in ("merged", "renamed")}
    names = [changed.get(name, name) for name in read_names(DISEASES)]
    column_of: dict[str, int] = {}
    for column in np.argsort(np.isnan(supplied).sum(axis=1), kind="stable").tolist():
        column_of.setdefault(names[column], column)
    columns = [column_of[name] for name in data.diseases]
    return supplied[np.ix_(columns, columns)]
