"""A user's own file of associations."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Self

import numpy as np

from mdbench import Array, Axis, Data, Side, Source
from mdbench.tables import is_pair_list, name_key, read_table
from mdbench_plugins.datasets.resources.normalise import NAME_FILES, MeshNames, normalise
from mdbench_plugins.datasets.resources.side import disease_side_data, spellings, standard_side_data
from mdbench_plugins.datasets.user_matrix import read_association_matrix
from mdbench_plugins.datasets.user_options import FileOptions, Reading
from mdbench_plugins.datasets.user_pairs import read_pair_list
from mdbench_plugins.names.rename import commonest_names, rename
from mdbench_plugins.names.rules import Rules

_PAIR_OPTIONS = ("header", "mirna_column", "disease_column", "label_column", "where", "index_base")


class File(MeshNames, FileOptions):
    """Your own pair list or matrix, such as a download of HMDD v4, MNDR or RNADisease."""

    name = "file"

    names: Literal["as-written", "standard", "stems"] = "as-written"
    """`standard` takes miRBase and MeSH names. `stems` also merges a miRNA's arms and loci."""
    merge_spellings: bool = True
    """Whether `hsa-mir-21` and `miR-21` become one row. Left apart, they are treated as twins."""
    side: bool = False
    """Whether to look up side data by name: MeSH semantic similarity, sequences, families."""

    def files(self) -> Sequence[Path | Source]:
        own = filter(None, (self.path, self.mirna_names, self.disease_names))
        return [*own, *(() if self.names == "as-written" else NAME_FILES)]

    def load(self) -> Data:
        data = self._listed()
        if self.names != "as-written":
            return normalise(data, stems=self.names == "stems", recent=self.recent_headings)
        if not self.merge_spellings:
            return data
        mirnas = commonest_names(data, "mirna", lambda name: Rules().key(name, "mirna"))
        return rename(data, mirnas, data.diseases)

    def unmerged(self) -> Self:
        if self.names != "as-written":
            return self
        return self.model_copy(update={"merge_spellings": False})

    def side_data(self) -> Mapping[str, Side]:
        sides = standard_side_data() if self.side else spellings()
        if self.names == "as-written":
            # A similarity matrix without names may have a row for each spelling in the file.
            sides["listed-mirnas"] = Side(
                self._listed_mirnas, independent=True, files=self.files(), axes=(None,)
            )
        return sides

    def side_data_by_name(self) -> Mapping[str, Side]:
        return disease_side_data() if self.side else {}

    def understood(self) -> Sequence[str]:
        """How the file was read, for `mdbench inspect`."""
        return self._read().understood

    def _listed(self) -> Data:
        """The file's names, merged only where case, spacing or commas alone tell them apart."""
        data = self._read().data
        return rename(data, _one_spelling(data, "mirna"), _one_spelling(data, "disease"))

    def _listed_mirnas(self, _: Data) -> Array:
        return np.array(self._listed().mirnas)

    def _read(self) -> Reading:
        table = read_table(self.path, self.sheet)
        for_pairs = [name for name in _PAIR_OPTIONS if getattr(self, name) not in (None, {})]
        if self.layout:
            is_matrix = self.layout == "matrix"
        else:
            is_matrix = bool(self.rows) or not (for_pairs or is_pair_list(table))
        if is_matrix:
            if for_pairs:
                raise table.error(f"`{for_pairs[0]}` is for pair lists, not matrices. Remove it.")
            return read_association_matrix(table, self)
        if self.rows:
            raise table.error("`rows` is for matrices. For a pair list, set `mirna_column`.")
        if not table.rows:
            raise table.error(
                "an array of pairs has two columns, or three with labels. Transpose it or, "
                "if it is a matrix, remove the options for pair lists."
            )
        return read_pair_list(table, self)


def _one_spelling(data: Data, axis: Axis) -> list[str]:
    return [" ".join(name.split()) for name in commonest_names(data, axis, name_key)]
