"""A user's own file of associations."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, Self

import numpy as np

from mdbench import Array, Axis, Data, Side, Source
from mdbench.tables import (
    FileTable,
    NameList,
    case_key,
    is_pair_list,
    lists_among,
    matrix_of,
    name_key,
    only_table,
    pairs_in_rows,
    plain_name,
    read_tables,
)
from mdbench_plugins.datasets.resources.normalise import NAME_FILES, normalise
from mdbench_plugins.datasets.resources.side import disease_side_data, spellings, standard_side_data
from mdbench_plugins.datasets.user_matrix import read_association_matrix
from mdbench_plugins.datasets.user_options import AXES, FileOptions, Reading
from mdbench_plugins.datasets.user_pairs import read_pair_list
from mdbench_plugins.names.rename import commonest_names, rename
from mdbench_plugins.names.rules import Rules

_PAIR_OPTIONS = (
    "header",
    "mirna_column",
    "disease_column",
    "label_column",
    "where",
    "index_base",
    "shape",
)


class File(FileOptions):
    """Your own pair list or matrix, such as a download of HMDD v4, MNDR or RNADisease."""

    name = "file"

    names: Literal["as-written", "standard", "stems"] = "as-written"
    """`standard` takes miRBase and MeSH names. `stems` also merges a miRNA's arms and loci."""
    merge_spellings: bool = True
    """Whether `hsa-mir-21` and `miR-21` become one row, and `Gout` and `Gout.` one column. Left
    apart, they are treated as twins."""
    side: bool = False
    """Whether to look up side data by name: MeSH semantic similarity, sequences, families."""

    def files(self) -> Sequence[Path | Source]:
        lists = (file.path for file in map(self.name_file, AXES) if file)
        own = dict.fromkeys((self.path, *lists))
        return [*own, *(() if self.names == "as-written" else NAME_FILES)]

    def load(self) -> Data:
        return self._merged(self._read().data)

    def unmerged(self) -> Self:
        if self.names != "as-written":
            return self
        return self.model_copy(update={"merge_spellings": False})

    def side_data(self) -> Mapping[str, Side]:
        sides = standard_side_data() if self.side else spellings()
        for axis in AXES:
            sides[f"listed-{axis}s"] = Side(
                partial(self._listed, axis), independent=True, files=self.files(), axes=(None, None)
            )
        return sides

    def side_data_by_name(self) -> Mapping[str, Side]:
        return disease_side_data() if self.side else {}

    def understood(self) -> Sequence[str]:
        """How the file was read, for `mdbench inspect`."""
        return self._read().understood

    def _merged(self, data: Data) -> Data:
        key = name_key if self.merge_spellings else case_key
        data = rename(data, _one_spelling(data, "mirna", key), _one_spelling(data, "disease", key))
        if self.names != "as-written":
            return normalise(data, stems=self.names == "stems")
        if not self.merge_spellings:
            return data
        mirnas = commonest_names(data, "mirna", lambda name: Rules().key(name, "mirna"))
        return rename(data, mirnas, data.diseases)

    def _listed(self, axis: Axis, _: Data) -> Array:
        """A row for each name in the file, as a similarity without names has them: the name, and
        what the dataset calls it. Of names that were merged, the one with most pairs has that."""
        written = self._read().data
        merged = self._merged(written)
        names, degrees = written.names(axis), written.degrees(axis)
        places = merged.former_names(axis) | {name: i for i, name in enumerate(merged.names(axis))}
        rows = [[name, ""] for name in names]
        most_pairs = {places[names[row]]: row for row in np.argsort(-degrees, kind="stable")[::-1]}
        for entity, row in most_pairs.items():
            rows[row][1] = merged.names(axis)[entity]
        if self.indices is False and all(map(str.isdecimal, names)):
            rows.sort(key=lambda row: int(row[0]))
        return np.array(rows)

    def _read(self) -> Reading:
        tables = read_tables(self.path, self.sheet, self.encoding)
        beside = self._lists_beside(tables)
        table = _associations_among(tables, beside)
        for_pairs = [name for name in _PAIR_OPTIONS if getattr(self, name) not in (None, {})]
        is_matrix = self.layout == "matrix" or (not self.layout and bool(self.rows))
        if not is_matrix and (upright := pairs_in_rows(table)):
            table = upright
        elif is_matrix or not (self.layout or for_pairs or is_pair_list(table)):
            if for_pairs:
                raise table.error(f"`{for_pairs[0]}` is for pair lists, not matrices. Remove it.")
            return read_association_matrix(table, self, beside)
        if self.rows:
            raise table.error("`rows` is for matrices. For a pair list, set `mirna_column`.")
        if not table.rows:
            raise table.error(
                "an array of pairs has two columns or rows, or three with labels. If it is a "
                "matrix, remove the options for pair lists."
            )
        return read_pair_list(table, self, beside)

    def _lists_beside(self, tables: Sequence[FileTable]) -> list[NameList]:
        """The lists of names that an array file holds beside its matrices."""
        if self.path.suffix.lower() not in (".mat", ".npz"):
            return []
        return lists_among(read_tables(self.path) if self.sheet else tables)


def _associations_among(tables: Sequence[FileTable], lists: Sequence[NameList]) -> FileTable:
    """Of a bundle's tables, the one that is neither a similarity nor a list of names."""
    if len(tables) == 1:
        return tables[0]
    listing = {each.table.sheet for each in lists}
    rest = [each for each in tables if each.sheet not in listing or not _is_list(each)]
    return only_table([each for each in rest if not _is_similarity(each)] or rest or tables)


def _is_list(table: FileTable) -> bool:
    return table.width == 1 or table.shape[0] == 1 or table.rows[-1][0].isdigit()


def _is_similarity(table: FileTable) -> bool:
    if table.numbers is None or table.shape[0] != table.shape[1]:
        return False
    return matrix_of(table).is_symmetric()


def _one_spelling(data: Data, axis: Axis, key: Callable[[str], str]) -> list[str]:
    """The commonest spelling of each name, unless it has a stray full stop that another lacks."""
    chosen = [" ".join(name.split()) for name in commonest_names(data, axis, key)]
    plain = {key(name): name for name in reversed(data.names(axis)) if name == plain_name(name)}
    return [name if name == plain_name(name) else plain.get(key(name), name) for name in chosen]
